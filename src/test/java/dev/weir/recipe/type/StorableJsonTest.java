package dev.weir.recipe.type;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A row holds no JSON that PostgreSQL's jsonb refuses, since one such row would stop a sink. */
class StorableJsonTest {
  private static JsonNode row(String json) {
    RowType rows = new RowType(ResultType.ANY);
    return rows.toJson(
        rows.row(Json.read("{\"value\": %1$s, \"keep\": {\"k\": %1$s}}".formatted(json))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[\"\\u0000\"]", "{\"\\u0000\": 1}", "\"\\ud800\"", "[[1e131072]]", "1e-16384"})
  void whatJsonbRefusesIsAProblemThatKeepsTheValue(String json) {
    JsonNode row = row(json);

    assertThat(row.get("value").isNull()).isTrue();
    assertThat(row.get("k").isNull()).isTrue();
    assertThat(row.get("problems").findValuesAsText("path")).containsExactly("value", "keep.k");
    assertThat(Json.read(row.at("/problems/0/value").textValue())).isEqualTo(Json.read(json));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\": [\"\\ud83e\\ude91\", null]}", "1e131071", "1e-16383"})
  void allElseStays(String json) {
    JsonNode row = row(json);

    assertThat(row.get("value")).isEqualTo(Json.read(json)).isEqualTo(row.get("k"));
    assertThat(row.get("problems")).isEmpty();
  }
}
