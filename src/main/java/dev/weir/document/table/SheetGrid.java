package dev.weir.document.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.text.PageFormat;
import dev.weir.document.zip.Archive;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.limit.HeapShare;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of an xlsx workbook. Only the texts that its sheets share are held in memory. */
public final class SheetGrid implements Grid, AutoCloseable {
  private static final String MAIN_PART = "(?i)xl/workbook[^/]*\\.xml";
  private static final Pattern COMPUTE_ON_LOAD = Pattern.compile("fullCalcOnLoad=.(1|true)");

  private final ReadableWorkbook workbook;
  private final Iterator<Row> rows;
  private final CellValues values;
  private @Nullable Row afterGap;
  private long number;

  private SheetGrid(
      Archive parts,
      IOFunction<ReadingOptions, ReadableWorkbook> library,
      @Nullable String sheet,
      HeapShare heap) {
    boolean styled;
    try (parts) {
      styled = check(parts, heap);
      values = new CellValues(guarded(() -> awaitsComputing(parts)));
    }
    workbook = guarded(() -> library.apply(new ReadingOptions(styled, false)));
    try {
      Sheet chosen = choose(sheet);
      rows = guarded(() -> chosen.openStream().iterator());
    } catch (Fault fault) {
      close();
      throw fault;
    }
  }

  /** With no name, it reads the first sheet that is not hidden. */
  public static SheetGrid of(byte[] bytes, @Nullable String sheet, HeapShare heap) {
    PageFormat.XLSX.require(bytes);
    return new SheetGrid(
        Archive.of(bytes),
        options -> new ReadableWorkbook(new ByteArrayInputStream(bytes), options),
        sheet,
        heap);
  }

  public static SheetGrid of(Path file, @Nullable String sheet, HeapShare heap) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      PageFormat.XLSX.require(in.readNBytes(PageFormat.HEAD));
    }
    return new SheetGrid(
        Archive.of(file), options -> new ReadableWorkbook(file.toFile(), options), sheet, heap);
  }

  /** The library checks neither sizes nor checksums. Returns whether the workbook has styles. */
  private static boolean check(Archive parts, HeapShare heap) {
    List<String> names = parts.names();
    if (names.stream().noneMatch(name -> name.matches(MAIN_PART))) {
      throw new Fault(
          Reason.BAD_DOCUMENT,
          "the page is a ZIP file, and no xlsx workbook; name what to read with entry. It has "
              + Archive.list(names));
    }
    long held = 0;
    for (String name : names) {
      boolean isHeld =
          name.matches("(?i)(xl/)?[^/]*\\.xml|xl/_rels/.*") && !name.endsWith("calcChain.xml");
      boolean isSheet = name.matches("(?i)xl/worksheets/.*\\.xml");
      long size = isSheet ? parts.verify(name, new PhoneticGuard()) : parts.verify(name);
      held += isHeld ? size : 0;
    }
    heap.reserve("the table of the workbook's texts", 2 * held);
    return names.stream().anyMatch(name -> name.matches("(?i)xl/styles[^/]*\\.xml"));
  }

  private static boolean awaitsComputing(Archive parts) throws IOException {
    String main =
        parts.names().stream().filter(name -> name.matches(MAIN_PART)).findFirst().orElseThrow();
    try (InputStream in = parts.open(main)) {
      return COMPUTE_ON_LOAD.matcher(new String(in.readAllBytes(), ISO_8859_1)).find();
    }
  }

  private Sheet choose(@Nullable String name) {
    List<Sheet> sheets = workbook.getSheets().toList();
    return sheets.stream()
        .filter(
            sheet ->
                name == null
                    ? sheet.getVisibility() == SheetVisibility.VISIBLE
                    : name.strip().equalsIgnoreCase(Objects.toString(sheet.getName(), "").strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new Fault(
                    Reason.BAD_DOCUMENT,
                    "the workbook has no such sheet; it has " + Archive.list(sheetNames())));
  }

  public List<String> sheetNames() {
    return workbook.getSheets().map(sheet -> String.valueOf(sheet.getName())).toList();
  }

  @Override
  public @Nullable Line next() {
    Row row = afterGap != null ? afterGap : guarded(() -> rows.hasNext()) ? rows.next() : null;
    if (row == null) {
      return null;
    } else if (afterGap == null && row.getRowNum() > number + 1) {
      afterGap = row;
      return new Line(++number, List.of());
    } else if (row.getCellCount() > MOST_COLUMNS) {
      throw broken("a row has more than 16,384 cells");
    }
    afterGap = null;
    number = row.getRowNum();
    List<JsonNode> cells = new ArrayList<>(row.getCellCount());
    guarded(() -> cells.addAll(row.stream().map(values::of).toList()));
    return new Line(number, cells);
  }

  @Override
  public boolean countsCells() {
    return false;
  }

  /** The library throws whatever it meets in a damaged part, and believes any address or index. */
  private static <T> T guarded(IOSupplier<T> reading) {
    try {
      return reading.get();
    } catch (IOException | RuntimeException e) {
      throw broken(
          UserObject.shorten(String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
    } catch (OutOfMemoryError e) {
      throw new Fault(Reason.TOO_LARGE, "a row or a text of the workbook does not fit in memory");
    }
  }

  private static Fault broken(String why) {
    return new Fault(Reason.BAD_DOCUMENT, "the workbook cannot be read: " + why);
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(workbook);
  }
}
