package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.fuzz;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.read;
import static dev.weir.recipe.extract.Pages.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.text.PageFormat;
import dev.weir.event.Reason;
import dev.weir.recipe.value.Page;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that are CSV. */
class CsvPageTest {
  private static final String EACH = "{parse: csv, each: true}";
  private static final String ROWS =
      "{'Name':'Café, crème','Price':'1.5'} {'Name':'Größe','Price':'20'}";

  /** It must read the same whole and as a stream. */
  private static String rows(String query, byte[] file) throws IOException {
    String whole = read(query, "text/csv", file);
    List<Found> streamed = new ArrayList<>();
    Page page = page(query, "text/csv");
    assertThat(Extractor.streamedAs(page, file)).isEqualTo(PageFormat.CSV);
    Pages.EXTRACTOR.stream(
        page, PageFormat.CSV, new ByteArrayInputStream(file), Pages.NO_COPIES, streamed::add);
    assertThat(shown(streamed)).isEqualTo(whole);
    return whole;
  }

  private static String rows(String file) throws IOException {
    return rows(EACH, file.getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Name,Price\n\"Café, crème\",1.5\nGröße,20\n",
        "Name;Price\r\nCafé, crème;1.5\r\nGröße;20",
        "Name\tPrice\rCafé, crème\t1.5\rGröße\t20\r",
        "Name|Price\nCafé, crème|1.5\nGröße|20\n\n\n",
        "sep=;\nName;Price\nCafé, crème;1.5\nGröße;20\n",
        "\uFEFF Name , Price \n \"Café, crème\" , 1.5\nGröße ,20\u00A0\n",
        "Prices of 2024\nName,Price\n\"Café, crème\",1.5\nGröße,20\n",
        "Prices;\n;\nName;Price\nCafé, crème;1.5\n;\nGröße;20\n",
        "Source,Shop\nUpdated,2024-03-05\n\nName,Price\n\"Café, crème\",1.5\nGröße,20\n",
        "Updated:,2024-03-05\nName,Price\n\"Café, crème\",1.5\nGröße,20\n",
        "# Made by hand, with care, in March\nName,Price\n\"Café, crème\",1.5\nGröße,20\n",
        "```csv\nName,Price\n\"Café, crème\",1.5\nGröße,20\n```\n",
        "Name,Price,\n\"Café, crème\",1.5,\nGröße,20,\n",
        ",Name,Price\n,\"Café, crème\",1.5\n,Größe,20\n",
        "Name,Price\n\n\"Café, crème\",1.5\n\uFEFFName,Price\nGröße,20\n"
      })
  void separatorsTitlesAndStraySpacesGiveTheSameRows(String file) throws IOException {
    assertThat(rows(file)).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void soDoCharsets(String charset) throws IOException {
    assertThat(rows(EACH, "Name;Price\nCafé, crème;1.5\nGröße;20\n".getBytes(charset)))
        .isEqualTo(ROWS);
    assertThat(rows(EACH, "a;b\ngrößer;ação\n".getBytes(charset)))
        .isEqualTo("{'a':'größer','b':'ação'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "Land,2020,2021/Peru,1.5,2 => {'Land':'Peru','2020':'1.5','2021':'2'}",
        "7,Lamp,2.5/8,Desk,3 => {'1':'7','2':'Lamp','3':'2.5'} {'1':'8','2':'Desk','3':'3'}",
        "Team,1,2,3/Owls,5,7,9 => {'Team':'Owls','1':'5','2':'7','3':'9'}",
        ",value/a,x/b,y => {'1':'a','value':'x'} {'1':'b','value':'y'}",
        "a,a,/x,y,z => {'a':'x','a 2':'y','3':'z'}",
        "name/Ann/Bob => {'name':'Ann'} {'name':'Bob'}",
        "<TICKER>,<CLOSE>/ABC,7 => {'<TICKER>':'ABC','<CLOSE>':'7'}",
        "Name;Preis, netto/Lampe;1,5 => {'Name':'Lampe','Preis, netto':'1,5'}",
        "a,b/x,1/y,2//z,none/w,3/v,4 => {'a':'x','b':'1'} {'a':'y','b':'2'} {'a':'z','b':'none'} {'a':'w','b':'3'} {'a':'v','b':'4'}",
        "a,b/x,1/y,//a,b/z,3 => {'a':'x','b':'1'} {'a':'y','b':''} {'a':'z','b':'3'}",
        "a,b/x,1//y,none/z,3/w,4 => {'a':'x','b':'1'} {'a':'y','b':'none'} {'a':'z','b':'3'} {'a':'w','b':'4'}",
        "a,b,,,/p,q,r,s,t/u,v,w,x,y => {'a':'p','b':'q','3':'r','4':'s','5':'t'} {'a':'u','b':'v','3':'w','4':'x','5':'y'}",
        "p,1,,/q,2,x,y/r,3,x,y => {'1':'p','2':'1','3':'','4':''} {'1':'q','2':'2','3':'x','4':'y'} {'1':'r','2':'3','3':'x','4':'y'}",
        "a,b,c/p,q,r/s,t/u,v => {'a':'p','b':'q','c':'r'} {'a':'s','b':'t','c':''} {'a':'u','b':'v','c':''}",
        "See,the,/notes,,here/a,b,c/p,1,2/q,3,4 => {'a':'p','b':'1','c':'2'} {'a':'q','b':'3','c':'4'}",
        "a,b => ``"
      })
  void keysComeFromTheHeaderIfThereIsOne(String file, String expected) throws IOException {
    assertThat(rows(file.replace('/', '\n'))).isEqualTo(expected);
  }

  @Test
  void signsAloneAreWestern() throws IOException {
    assertThat(rows(EACH, ("Index\n" + "Microcap® Index\n".repeat(20)).getBytes("windows-1252")))
        .startsWith("{'Index':'Microcap® Index'}");
  }

  @Test
  void aRaggedRowIsAProblemWhateverSelectsTheRows() throws IOException {
    byte[] file = "a,b\nx,1\ny\nz,2,3\nx,4\n".getBytes(UTF_8);

    assertThat(rows(EACH, file))
        .isEqualTo(
            "{'a':'x','b':'1'} null!the row on line 3 is ragged: it has 1 cells, and the table has 2 columns"
                + " null!the row on line 4 is ragged: it has 3 cells, and the table has 2 columns {'a':'x','b':'4'}");
    assertThat(rows("Price\n1,5\n2,75\n")).startsWith("null!the row on line 2 is ragged");
    assertThat(read("{parse: csv, jsonpath: '$[*].b', all: true}", "text/csv", file))
        .startsWith("?may be incomplete: the row on line 3 is ragged")
        .endsWith("['1','4']");
  }

  @Test
  void rowsTakeFiltersFieldsAndTypes() throws IOException {
    String query =
        "{parse: csv, jsonpath: \"$[?(@.Land == 'Peru')]\", each: true, fields: {land: {jsonpath: $.Land}, price: {jsonpath: \"$['Unit price']\", as: number, locale: de}}}";

    assertThat(rows(query, "Land;Unit price\nPeru;1.299,50 €\nChad;2\n".getBytes(UTF_8)))
        .isEqualTo("{'land':'Peru','price':1299.5}");
    assertThat(Pages.query(query).type().value())
        .hasToString("Fields[fields={land=TEXT, price=NUMBER}]");
    assertThat(Pages.query("{parse: csv, jsonpath: '$[2:]', each: true}").whyNotStreamed())
        .contains("each row by itself");
  }

  @Test
  void aTextWithinAPageCanBeCsv() {
    assertThat(
            shown(
                "{fields: {rows: {css: p, fields: {all: {xpath: ., parse: csv}}}}}",
                HTML,
                "<p>a,b\nx,y</p>"))
        .isEqualTo("{'rows':{'all':[{'a':'x','b':'y'}]}}");
  }

  @Test
  void whatIsNoCsvOrPassesALimitFails() {
    assertFault(
        Reason.BAD_DOCUMENT,
        "not CSV; it is an HTML page",
        () -> rows("<!doctype html><p>Log in, please\n<p>or, not"));
    assertFault(
        Reason.BAD_DOCUMENT, "not CSV; it is JSON", () -> rows("{\"error\": 1,\n\"why\": 2}"));
    assertFault(Reason.BAD_DOCUMENT, "not CSV; it is empty", () -> rows(""));
    assertFault(Reason.BAD_DOCUMENT, "line 3: a quoted cell", () -> rows("a,b\nx,y\n\"z,1\n"));
    assertFault(
        Reason.TOO_LARGE, "never closed", () -> rows("a,b\n\"" + "x,y\n".repeat(1_100_000)));
    assertFault(Reason.TOO_LARGE, "16,384 cells", () -> rows("a,b\n" + ",".repeat(20_000)));
  }

  @Test
  void damagedFilesNeverCrash() {
    fuzz(
        EACH,
        "text/csv",
        "sep=,\nTitle\n\nName,2020,Price\n\"a, b\",1,2024-01-02\nc,2,3\n".getBytes(UTF_8),
        ",;\t|\"\n\r 1a#:\u00e9",
        1500);
  }
}
