package dev.weir.recipe.type;

import static dev.weir.pipeline.Scraper.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowTypeTest {
  private static RowType rows(String type) {
    return new RowType(ResultType.of(yaml(type)));
  }

  private static JsonNode rowWith(String type, String json) {
    return rows("{value: {a: " + type + "}}")
        .row(Json.read("{\"url\": \"u\", \"value\": {\"a\": " + json + "}}"))
        .cells();
  }

  @Test
  void aNameThatIsTakenGetsAPrefixAndFieldsPickFirst() {
    RowType rows =
        rows("{value: {URL: text, a: text, A: day, keep: text}, keep: {a: text, problems: text}}");
    assertThat(rows.columns())
        .extracting(RowType.Column::name)
        .containsExactly(
            "resultId",
            "id",
            "url",
            "fetchedAt",
            "keep.a",
            "keep.problems",
            "value.URL",
            "a",
            "value.A",
            "value.keep",
            "problems");
    assertThat(rows.column("A").name()).isEqualTo("value.A");
    assertThat(rows.column("keep.a").source()).isEqualTo(RowType.Source.KEEP);
    assertThat(rows.column("b")).isNull();
  }

  @Test
  void aValueWithoutFieldsIsOneColumnAndAnEventsKeepFollowsTheColumns() {
    RowType rows = rows("{value: [integer], keep: {k: text}}");
    Row row =
        rows.row(
            yaml(
                """
                {resultId: r, id: i, url: u, status: 200, fetchedAt: "2024-03-05T09:00:00.000Z",
                 value: [1, null], keep: {url: 1, k: x, shop: {n: 2}},
                 problems: [{path: "[1]", url: v, reason: timeout, message: m}]}"""));
    assertThat(row.otherKeep()).hasToString("{\"url\":1,\"shop\":{\"n\":2}}");
    assertThat(rows.toJson(row))
        .hasToString(
            yaml("""
                {resultId: r, id: i, url: u, fetchedAt: "2024-03-05T09:00:00.000Z", k: x,
                 value: [1, null],
                 problems: [{path: "[1]", url: v, reason: timeout, message: m, value: null}],
                 keep.url: 1, shop: {n: 2}}""")
                .toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      text ¦ "é😀" ¦ "é😀"
      number ¦ 99999999999999999999.999999999999999999 ¦ 99999999999999999999.999999999999999999
      number ¦ 1.50000000000000000000 ¦ 1.5
      number ¦ 1e3 ¦ 1000
      number ¦ 0e999999999 ¦ 0
      integer ¦ 12.0 ¦ 12
      day ¦ "0001-01-01" ¦ "0001-01-01"
      timestamp ¦ "2024-02-29T23:59:59.999Z" ¦ "2024-02-29T23:59:59.999Z"
      timestamp ¦ "2024-03-05T10:00:00+01:00" ¦ "2024-03-05T09:00:00.000Z"
      timestamp ¦ "2024-03-05T24:00:00.000Z" ¦ "2024-03-06T00:00:00.000Z"
      timestamp ¦ "9999-12-31T23:59:59.9999Z" ¦ "9999-12-31T23:59:59.999Z"
      json ¦ {"b": [1e999]} ¦ {"b":[1E+999]}
      {b: text, c: day} ¦ {"b": "x", "other": null} ¦ {"b":"x","c":null}
      """)
  void aValueThatFitsGetsItsOneForm(String type, String json, String cell) {
    JsonNode row = rowWith(type, json);
    assertThat(row.get("a")).hasToString(cell);
    assertThat(row.get("problems")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      text ¦ 1
      text ¦ "é\\u0000"
      text ¦ "😀\\uD83D"
      number ¦ 100000000000000000000
      number ¦ 1E-19
      number ¦ 1E-999999999
      number ¦ "1"
      double ¦ 1E+999
      integer ¦ 12.5
      integer ¦ 9223372036854775808
      boolean ¦ 1
      day ¦ "2023-02-29"
      day ¦ "0000-01-01"
      day ¦ 1234567890
      timestamp ¦ "2023-02-29T00:00:00.000Z"
      timestamp ¦ "2023-13-01T00:00:00.000Z"
      timestamp ¦ "2023-01-00T00:00:00.000Z"
      timestamp ¦ "0000-01-01T00:00:00.000Z"
      timestamp ¦ "2024-03-05T10:00:00"
      [text] ¦ "x"
      {b: text} ¦ ["x"]
      """)
  void aMisfitIsNullAndAProblemThatHoldsItsJson(String type, String json) {
    JsonNode row = rowWith(type, json);
    assertThat(row.get("a").isNull()).isTrue();
    assertThat(row.get("problems")).hasSize(1);
    assertThat(row.at("/problems/0/path").asText()).isEqualTo("a");
    assertThat(row.at("/problems/0/value").asText()).isEqualTo(json);
  }

  @Test
  void aMisfitDeepInsideLeavesTheRest() {
    JsonNode row = rowWith("[{b: integer}]", "[{\"b\": 1}, {\"b\": \"x\", \"c\": 2}]");
    assertThat(row.get("a")).hasToString("[{\"b\":1},{\"b\":null}]");
    assertThat(row.get("problems").findValuesAsText("path")).containsExactly("a[1].b", "a[1].c");
  }
}
