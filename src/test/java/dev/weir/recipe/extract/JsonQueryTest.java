package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.value;
import static dev.weir.recipe.extract.Pages.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.text.PageFormat;
import dev.weir.event.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonQueryTest {
  private static final String API =
      """
      {"id": 9007199254740993, "price": 1.10, "none": null, "empty": [], "label": "$1,200",
       "state": "{\\"a\\": 1}",
       "items": [{"n": 1, "tags": ["a", "b"]}, {"n": 2, "tags": []}, {"n": null}]}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      {jsonpath: $.id} ¦ 9007199254740993
      {jsonpath: $.price} ¦ 1.10
      {jsonpath: $.absent.deeper} ¦ null
      {jsonpath: $.id.deeper} ¦ null
      {jsonpath: "$.items[9]"} ¦ null
      {jsonpath: "$.items[-1].n"} ¦ null
      {jsonpath: "$.items[0].tags"} ¦ ['a', 'b']
      {jsonpath: "$.items[0].tags", all: true} ¦ ['a', 'b']
      {jsonpath: "$.items[*].n"} ¦ 1
      {jsonpath: "$.items[*].n", all: true} ¦ [1, 2, null]
      {jsonpath: "$.items[*].tags[0]", all: true} ¦ ['a']
      {jsonpath: "$..tags", all: true} ¦ [['a', 'b'], []]
      {jsonpath: "$.items[?(@.n > 1)].n", all: true} ¦ [2]
      {jsonpath: "$.items.length()"} ¦ 3
      {jsonpath: $.none, all: true} ¦ []
      {jsonpath: $.absent, all: true} ¦ []
      {jsonpath: $.label, as: number} ¦ 1200
      {jsonpath: $.id, regex: "^..."} ¦ '900'
      {jsonpath: $.state, as: json} ¦ {a: 1}
      {jsonpath: $.state, fields: {a: {jsonpath: $.a}}} ¦ {a: 1}
      {jsonpath: "$.items[0].tags", all: true, fields: {t: {jsonpath: $}, u: upper-case(.)}} ¦ [{t: 'a', u: 'A'}, {t: 'b', u: 'B'}]
      [{jsonpath: $.none}, {jsonpath: $.empty}, $url] ¦ 'http://shop.test/forum/77'
      """)
  void selectsFromJson(String query, String expected) {
    assertThat(value(query, JSON, API)).hasToString(json(expected).toString());
  }

  @Test
  void givesOneResultPerMemberOfAnArray() {
    assertThat(values(run(page("{each: true}", JSON), "\uFEFF[1, {\"a\": 2}]")))
        .isEqualTo(json("[1, {a: 2}]"));
    assertThat(
            values(
                run(
                    page("{jsonpath: $.items, each: true, fields: {n: {jsonpath: $.n}}}", JSON),
                    API)))
        .isEqualTo(json("[{n: 1}, {n: 2}, {n: null}]"));
  }

  @Test
  void readsJsonThatIsServedAsHtml() {
    assertThat(value("{jsonpath: $.a}", HTML, "{\"a\": \"<b>  x\"}")).isEqualTo(json("'<b>  x'"));
  }

  @Test
  void namesTheSpotWhereJsonIsBroken() {
    assertFault(
        Reason.BAD_DOCUMENT,
        "line 2, column 6",
        () -> value("{jsonpath: $.a}", JSON, "{\n\"a\": }"));
    assertFault(Reason.BAD_DOCUMENT, "line 1", () -> value("{jsonpath: $.a}", JSON, "{} {}"));
    assertFault(Reason.BAD_DOCUMENT, "JSON", () -> value("{jsonpath: $.a}", JSON, ""));
    assertFault(Reason.TOO_LARGE, "500", () -> value("{jsonpath: $.a}", JSON, "[".repeat(600)));
  }

  @Test
  void tellsAnXPathOnJsonToUseJsonPath() {
    assertFault(Reason.EXTRACT_ERROR, "write {jsonpath", () -> value("id", JSON, API));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      text/html ¦ <?xml version="1.0"?><!-- a > b --><rss> ¦ XML
      text/html ¦ <urlset xmlns="x"> ¦ XML
      text/html ¦ <?xml version="1.0"?><html> ¦ HTML
      Application/Atom+XML; a=b ¦ x ¦ XML
      application/ld+json ¦ 1 ¦ JSON
      text/plain ¦ [1, 2] ¦ JSON
      text/plain ¦ [2026-01-02] started ¦ TEXT
      text/plain ¦ <!DOCTYPE html><x-app> ¦ HTML
      application/gzip ¦ <artists><artist> ¦ XML
      ¦ <div>a ¦ HTML
      ¦ a\u0001b ¦ BINARY
      image/png ¦ <p> ¦ BINARY
      """)
  void tellsTheFormat(String type, String start, PageFormat expected) {
    assertThat(PageFormat.of(type, start.getBytes(UTF_8))).isEqualTo(expected);
    assertThat(Extractor.isDocument(page("//a", type), start.getBytes(UTF_8)))
        .isEqualTo(expected != PageFormat.BINARY);
  }

  @Test
  void wholeNumbersLoseTheirFractionAndOthersKeepEveryDigit() {
    String json = "[1299.00,-0.0,1e3,9007199254740993.0,1.10,1e2147483647]";
    String expected = "[1299,0,1000,9007199254740993,1.10,1E+2147483647]";
    assertThat(value("{jsonpath: $}", JSON, json)).hasToString(expected);
    assertThat(value("{css: script, as: json}", "text/html", "<script>" + json + "</script>"))
        .hasToString(expected);
  }
}
