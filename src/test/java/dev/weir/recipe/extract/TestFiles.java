package dev.weir.recipe.extract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes ZIP files, workbooks and PDFs by hand, so that a test says every byte that matters. */
public final class TestFiles {
  private static final String MAIN = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

  private TestFiles() {}

  /** Names and contents by turns. A content is a text or bytes. */
  public static byte[] zip(Object... entries) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < entries.length; i += 2) {
        zip.putNextEntry(new ZipEntry((String) entries[i]));
        zip.write(
            entries[i + 1] instanceof byte[] raw ? raw : entries[i + 1].toString().getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** A row of texts and numbers. A text that starts with a bracket is a cell's own XML. */
  public static String row(Object... cells) {
    return Stream.of(cells)
        .map(
            cell ->
                cell instanceof String text
                    ? text.startsWith("<")
                        ? text
                        : "<c t='inlineStr'><is><t>" + text + "</t></is></c>"
                    : "<c><v>" + cell + "</v></c>")
        .collect(Collectors.joining("", "<row>", "</row>"));
  }

  /**
   * A hidden sheet, the sheet Main with these rows, and the sheet 2024. Style 1 has the number
   * format.
   */
  public static byte[] workbook(String properties, String format, String rows) {
    String sheets =
        "<sheet name='Old' state='hidden' r:id='r1'/><sheet name='Main' r:id='r2'/><sheet name='2024' r:id='r3'/>";
    String style =
        format.startsWith("#id")
            ? "<cellXfs><xf numFmtId='0'/><xf numFmtId='%s'/></cellXfs>"
                .formatted(format.substring(3))
            : "<numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='164'/></cellXfs>"
                .formatted(format);
    return zip(
        "[Content_Types].xml",
        "<Types><Override PartName='/xl/styles.xml' ContentType='%sstyles+xml'/><Override PartName='/xl/sharedStrings.xml' ContentType='%ssharedStrings+xml'/></Types>"
            .formatted(MAIN, MAIN),
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'>%s<sheets>%s</sheets></workbook>"
            .formatted(properties, sheets),
        "xl/_rels/workbook.xml.rels",
        IntStream.rangeClosed(1, 3)
            .mapToObj(
                n -> "<Relationship Id='r%d' Target='worksheets/sheet%d.xml'/>".formatted(n, n))
            .collect(Collectors.joining("", "<Relationships>", "</Relationships>")),
        "xl/styles.xml",
        "<styleSheet>" + style + "</styleSheet>",
        "xl/sharedStrings.xml",
        "<sst><si><r><t>Sha</t></r><r><t>red_x000D_text</t></r><rPh sb='0' eb='1'><t>guide</t></rPh></si></sst>",
        "xl/worksheets/sheet1.xml",
        sheet(row("hidden") + row("x")),
        "xl/worksheets/sheet2.xml",
        sheet(rows),
        "xl/worksheets/sheet3.xml",
        sheet(row("year") + row("last")));
  }

  private static String sheet(String rows) {
    return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  }

  /** Draws lines of 12 points, from the top of a page. An empty one leaves a gap. */
  public static String lines(String... lines) {
    return Stream.of(lines)
        .map(line -> "(" + line + ") '")
        .collect(Collectors.joining(" ", "BT /F 12 Tf 14 TL 50 750 Td ", " ET"));
  }

  /** One page for each content stream. They can draw the image /I, and the forms /X0 and so on. */
  public static byte[] pdf(List<String> forms, String... pages) {
    int firstPage = 5 + forms.size();
    List<String> objects = new ArrayList<>();
    objects.add("<</Type/Catalog/Pages 2 0 R>>");
    objects.add(
        "<</Type/Pages/Count %d/MediaBox[0 0 600 800]/Resources 3 0 R/Kids[%s]>>"
            .formatted(
                pages.length,
                IntStream.range(0, pages.length)
                    .mapToObj(i -> firstPage + 2 * i + " 0 R")
                    .collect(Collectors.joining(" "))));
    objects.add(
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>/XObject<</I 4 0 R%s>>>>"
            .formatted(
                IntStream.range(0, forms.size())
                    .mapToObj(i -> "/X%d %d 0 R".formatted(i, 5 + i))
                    .collect(Collectors.joining())));
    objects.add(
        stream("/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", "x"));
    forms.forEach(
        form -> objects.add(stream("/Subtype/Form/BBox[0 0 600 800]/Resources 3 0 R", form)));
    for (String page : pages) {
      objects.add("<</Type/Page/Parent 2 0 R/Contents %d 0 R>>".formatted(objects.size() + 2));
      objects.add(stream("", page));
    }
    StringBuilder file = new StringBuilder("%PDF-1.4\n");
    StringBuilder table =
        new StringBuilder("xref\n0 " + (objects.size() + 1) + "\n0000000000 65535 f \n");
    for (int i = 0; i < objects.size(); i++) {
      table.append("%010d 00000 n \n".formatted(file.length()));
      file.append(i + 1).append(" 0 obj\n").append(objects.get(i)).append("\nendobj\n");
    }
    String trailer =
        "trailer\n<</Root 1 0 R/Size %d/Info<</Title(Report)>>>>\nstartxref\n%d\n%%%%EOF\n"
            .formatted(objects.size() + 1, file.length());
    return file.append(table).append(trailer).toString().getBytes(ISO_8859_1);
  }

  public static byte[] pdf(String... pages) {
    return pdf(List.of(), pages);
  }

  private static String stream(String entries, String content) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(content.getBytes(ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream"
        .formatted(entries, packed.size(), packed.toString(ISO_8859_1));
  }
}
