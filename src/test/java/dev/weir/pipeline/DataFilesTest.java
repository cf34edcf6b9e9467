package dev.weir.pipeline;

import static dev.weir.recipe.extract.TestFiles.lines;
import static dev.weir.recipe.extract.TestFiles.pdf;
import static dev.weir.recipe.extract.TestFiles.row;
import static dev.weir.recipe.extract.TestFiles.workbook;
import static dev.weir.recipe.extract.TestFiles.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** CSV files, workbooks, PDFs and ZIP files, among the rest of the engine. */
class DataFilesTest extends Scraping {
  private static final String CSV = "id,name\n1,Bach\n2,Satie\n";
  private static final String SCAN = "q 600 0 0 800 0 0 cm /I Do Q";

  private void file(String path, byte[] bytes) {
    route(path, peer -> peer.respond(200, bytes, "Content-Type: application/octet-stream"));
  }

  private String failure(String path, String recipe) {
    weir.failures.clear();
    assertThat(crawl(path, recipe).failures).hasSize(1);
    return weir.reasons().get(0) + ": " + weir.failures.get(0).get("message").asText();
  }

  @Test
  void anEntryOfAnyFormatIsReadAndLeavesNothingOnDisk() {
    file(
        "/all.zip",
        zip(
            "data/People.CSV",
            CSV,
            "__MACOSX/data/._People.CSV",
            "x",
            "a.xml",
            "<r><i>7</i></r>",
            "a.xlsx",
            workbook("", "0", row("n") + row("x")),
            "a.pdf",
            pdf(lines("Text"))));

    crawl("/all.zip", "{entry: '*.csv', parse: csv, each: true, jsonpath: '$[*].name'}");
    crawl("/all.zip", "{entry: a.xml, xpath: //i, each: true}");
    crawl("/all.zip", "{entry: '*.xlsx', each: true}");
    crawl("/all.zip", "{entry: a.pdf, css: p}");

    assertThat(weir.values()).containsExactly("'Bach'", "'Satie'", "'7'", "{'n':'x'}", "'Text'");
    assertThat(folder.resolve("unpacking")).isEmptyDirectory();
  }

  @Test
  void aZipFileThatIsWrongInAnyWayGivesNoRow() {
    byte[] good = zip("a.csv", CSV.repeat(50), "b.csv", CSV);
    byte[] flipped = good.clone();
    flipped[45] ^= 4;
    byte[] locked = good.clone();
    locked[new String(good, ISO_8859_1).indexOf("PK\1\2") + 8] |= 1;
    Map.of(
            "/good",
            good,
            "/flipped",
            flipped,
            "/locked",
            locked,
            "/bomb",
            zip("a.csv", new byte[90 << 20]))
        .forEach(this::file);
    page("/login", "<!doctype html><h1>Log in</h1>");
    String rows = "{parse: csv, each: true, entry: '%s'}";

    assertThat(failure("/good", rows.formatted("*.csv")))
        .contains("bad_document", "choose one of 'a.csv', 'b.csv'");
    assertThat(failure("/good", rows.formatted("c.csv")))
        .contains("no entry", "it has 'a.csv', 'b.csv'");
    assertThat(failure("/flipped", rows.formatted("a.csv"))).contains("damaged");
    assertThat(failure("/locked", rows.formatted("a.csv"))).contains("encrypted");
    assertThat(failure("/bomb", rows.formatted("a.csv"))).contains("too_large", "unpacks to more");
    assertThat(failure("/login", rows.formatted("a.csv")))
        .contains("not a ZIP file; it is an HTML page");
    assertThat(weir.results).isEmpty();
  }

  @Test
  void rowsStreamPastTheLargestBodyAndNothingElseDoes() {
    weir.maxBody = 1 << 20;
    weir.checkSchemas = false;
    String big =
        "id,text\n"
            + IntStream.range(0, 3000)
                .mapToObj(i -> i + "," + "x".repeat(600) + "\n")
                .collect(Collectors.joining());
    file("/big.csv", big.getBytes(UTF_8));
    file("/big.zip", zip("big.csv", big));

    assertThat(failure("/big.csv", "{each: true}")).contains("too_large", "add parse: csv");
    assertThat(failure("/big.zip", "{entry: big.csv, parse: csv, all: true}"))
        .contains("too_large", "--max-body");
    assertThat(crawl("/big.csv", "{parse: csv, each: true}").results).hasSize(3000);
    assertThat(crawl("/big.zip", "{entry: '*', parse: csv, each: true}").results).hasSize(6000);
  }

  @Test
  void csvJoinsWithAWorkbookAndXml() {
    file("/a.csv", CSV.getBytes(UTF_8));
    file("/b.xlsx", workbook("", "0", row("by", "title") + row(2, "Gnossiennes")));
    xml("/c.xml", "<r><year by='1'>1685</year></r>");

    weir.send(
            """
            {url: '%s', extract: {parse: csv, each: true}, joinKey: id, join: {
              works: {url: '%s', extract: {parse: xlsx, each: true}, joinKey: by},
              born: {url: '%s', extract: {xpath: //year, each: true, fields: {by: '@by', in: .}}, joinKey: by}}}"""
                .formatted(site.url("/a.csv"), site.url("/b.xlsx"), site.url("/c.xml")))
        .finish();

    assertThat(weir.values())
        .containsExactly(
            "{'id':'1','name':'Bach','works':[],'born':[{'by':'1','in':'1685'}]}",
            "{'id':'2','name':'Satie','works':[{'by':2,'title':'Gnossiennes'}],'born':[]}");
  }

  @Test
  void aScanIsNeverACleanSuccess() {
    file("/scan.pdf", pdf(SCAN));
    page("/", "<a href=scan.pdf>Report</a>");

    crawl("/scan.pdf", "{css: p}");
    crawl("/", "{fields: {text: {css: a, follow: //body}}}");

    assertThat(weir.results)
        .hasSize(2)
        .allSatisfy(
            result ->
                assertThat(result.get("problems").toString())
                    .contains("bad_document", "has no text"));
    assertThat(failure("/scan.pdf", "{css: p, each: true}"))
        .contains("bad_document", "has no text");
  }

  @Test
  void aCrawlPassesOverPdfsAndASavedOneIsReadOnlyOnRequest() {
    weir.files = folder.resolve("files");
    file("/a.pdf", pdf(lines("Text")));
    page("/", "<p>Home</p><a href=a.pdf>Report</a>");

    crawl("/", "{css: p, each: true, next: {css: a, all: true}}");
    crawl("/a.pdf", "{fields: {file: {as: file}, text: {css: p}}}");
    crawl("/a.pdf", "{fields: {file: {as: file}, text: {css: p, parse: pdf}}}");

    assertThat(weir.values()).hasSize(3).startsWith("'Home'");
    assertThat(weir.values().get(1)).endsWith("'text':null}");
    assertThat(weir.values().get(2)).endsWith("'text':'Text'}");
  }
}
