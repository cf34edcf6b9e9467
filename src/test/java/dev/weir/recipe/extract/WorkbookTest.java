package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.fuzz;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.read;
import static dev.weir.recipe.extract.Pages.shown;
import static dev.weir.recipe.extract.TestFiles.row;
import static dev.weir.recipe.extract.TestFiles.workbook;
import static dev.weir.recipe.extract.TestFiles.zip;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.text.PageFormat;
import dev.weir.event.Reason;
import dev.weir.recipe.value.Page;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pages that are xlsx workbooks. */
class WorkbookTest {
  private static final String TYPE = "application/octet-stream";
  private static final String EACH = "{each: true}";

  private static String cell(String properties, String format, String cell) {
    return read(
        "{jsonpath: '$[0].v'}", TYPE, workbook(properties, format, row("k", "v") + row("x", cell)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      value = {
        "General | 19.989999999999998 | 19.99",
        "General | 1.2345678901234568E+17 | 123456789012345680",
        "0.00% | 0.25 | 0.25",
        "#,##0.00\\ &quot;days&quot;;[Red]0 | 45356 | 45356",
        "[$USD]\\ 0.0E+00 | 3 | 3",
        "00000 | 501 | '00501'",
        "00000\\-0000 | 5011234 | '00501-1234'",
        "mm:ss.00 | 0.000965856481481481 | '00:01:23.45'",
        "#id14 | 45356 | '2024-03-05'",
        "#id31 | 45356 | '2024-03-05'",
        "[$-407]dd\\.mm\\.yyyy | 45356.5 | '2024-03-05T12:00:00'",
        "mmmm | 45356 | '2024-03-05'",
        "yyyy-mm-dd hh:mm | 45356 | '2024-03-05T00:00:00'",
        "#id22 | 45356.4166666667 | '2024-03-05T10:00:00'",
        "h:mm AM/PM | 0.75 | '18:00:00'",
        "[h]:mm:ss | 1.5 | '36:00:00'",
        "yyyy-mm-dd | -1 | '1899-12-29'"
      })
  void aNumberMeansWhatItsFormatShows(String format, String stored, String expected) {
    assertThat(cell("", format, "<c s='1'><v>" + stored + "</v></c>")).isEqualTo(expected);
  }

  @Test
  void cellsOfEveryOtherKindKeepTheirMeaning() {
    assertThat(cell("<workbookPr date1904='1'/>", "#id14", "<c s='1'><v>43894</v></c>"))
        .isEqualTo("'2024-03-05'");
    assertThat(cell("", "0", "<c t='b'><v>1</v></c>")).isEqualTo("true");
    assertThat(cell("", "0", "<c t='s'><v>0</v></c>")).isEqualTo("'Shared\\rtext'");
    assertThat(cell("", "0", "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>")).isEqualTo("'#DIV/0!'");
    assertThat(cell("", "0", "<c><f>1+1</f><v>2</v></c>")).isEqualTo("2");
    assertThat(cell("", "0", "<c t='str'><f>IF(1,\"\",2)</f><v></v></c>")).isEqualTo("null");
    for (String value : List.of("", "<v></v>", "<v>0</v>")) {
      assertThat(
              cell(
                  "<calcPr fullCalcOnLoad='1'/>",
                  "0",
                  "<c><f>IF(A2=\"\",1,2)</f>" + value + "</c>"))
          .contains("null!", "a formula whose value the workbook does not hold");
    }
  }

  @Test
  void theTableMayStandAnywhereBelowItsTitle(@TempDir Path folder) throws IOException {
    String text = "<c r='%s' t='inlineStr'><is><t>%s</t></is></c>";
    byte[] file =
        workbook(
            "",
            "0",
            "<row r='1'>"
                + text.formatted("A1", "Prices")
                + "</row><row r='4'>"
                + text.formatted("B4", "Name")
                + text.formatted("C4", "Price")
                + "</row><row r='5'>"
                + text.formatted("B5", "Lamp")
                + "<c r='C5'><v>7</v></c></row><row r='6'>"
                + text.formatted("B6", "Desk")
                + "</row>");
    Page page = page(EACH, TYPE);
    List<Found> streamed = new ArrayList<>();

    assertThat(Extractor.streamedAs(page, file)).isEqualTo(PageFormat.XLSX);
    Pages.EXTRACTOR.stream(
        page,
        PageFormat.XLSX,
        new ByteArrayInputStream(file),
        in -> Files.write(folder.resolve("copy"), in.readAllBytes()),
        streamed::add);

    assertThat(read(EACH, TYPE, file))
        .isEqualTo(shown(streamed))
        .isEqualTo("{'Name':'Lamp','Price':7} {'Name':'Desk','Price':null}");
  }

  @Test
  void sheetsAreChosenByName() {
    byte[] file = workbook("", "0", row("a") + row("first"));

    assertThat(
            read(
                "{fields: {a: {parse: xlsx}, b: {sheet: 2024}, c: {sheet: old}}}",
                "text/html",
                file))
        .isEqualTo("{'a':[{'a':'first'}],'b':[{'year':'last'}],'c':[{'hidden':'x'}]}");
    assertFault(
        Reason.BAD_DOCUMENT,
        "no such sheet; it has 'Old', 'Main', '2024'",
        () -> read("{sheet: New}", TYPE, file));
    assertThat(Pages.EXTRACTOR.explain(page("{all: true}", TYPE), file))
        .singleElement()
        .asString()
        .contains("'Main', '2024'");
  }

  @Test
  void aPhoneticGuideIsNeverPartOfTheText() {
    String guided = "<c t='inlineStr'><is><t>東京</t><rPh sb='0' eb='2'><t>トウキョウ</t></rPh></is></c>";

    assertFault(Reason.BAD_DOCUMENT, "phonetic guides", () -> cell("", "0", guided));
    assertThat(cell("", "0", "<c t='s'><v>0</v></c>")).doesNotContain("guide");
    assertThat(cell("", "0", "MorPh>")).isEqualTo("'MorPh>'");
  }

  @Test
  void whatIsNoSoundWorkbookFails() {
    byte[] file = workbook("", "0", row("a") + row("b"));
    byte[] office = HexFormat.of().parseHex("d0cf11e0a1b11ae10000");

    assertFault(
        Reason.BAD_DOCUMENT,
        "damaged or cut short",
        () -> read(EACH, TYPE, Arrays.copyOf(file, file.length - 30)));
    assertFault(
        Reason.BAD_DOCUMENT,
        "encrypted or in an old format",
        () -> read("{parse: xlsx}", TYPE, office));
    assertFault(
        Reason.BAD_DOCUMENT,
        "with entry. It has 'a.csv'",
        () -> read(EACH, TYPE, zip("a.csv", "a")));
    assertFault(
        Reason.BAD_DOCUMENT,
        "cannot be read",
        () -> read(EACH, TYPE, workbook("", "0", "<row><c></row>")));
    assertFault(
        Reason.TOO_LARGE,
        "unpacks to more than",
        () -> read(EACH, TYPE, workbook("", "0", " ".repeat(90 << 20))));
  }

  @Test
  void damagedFilesNeverCrash() {
    fuzz(EACH, TYPE, workbook("", "0", row("a", "b") + row("c", 1)), "", 300);
  }
}
