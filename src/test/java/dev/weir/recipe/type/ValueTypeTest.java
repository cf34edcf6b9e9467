package dev.weir.recipe.type;

import static dev.weir.pipeline.Scraper.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTypeTest {
  private static ValueType type(String yaml) {
    return ValueType.of(yaml(yaml));
  }

  private static ResultType results(String yaml) {
    return ResultType.of(yaml(yaml));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      day ¦ day ¦ day
      integer ¦ number ¦ number
      integer ¦ double ¦ number
      day ¦ timestamp ¦ text
      text ¦ number ¦ json
      boolean ¦ integer ¦ json
      [text] ¦ text ¦ json
      [integer] ¦ [number] ¦ [number]
      {a: text} ¦ json ¦ json
      {a: day, b: [text]} ¦ {a: text, b: [day]} ¦ {a: text, b: [text]}
      """)
  void twoTypesShareTheNarrowestThatLosesNothing(String one, String two, String both) {
    assertThat(type(one).or(type(two))).isEqualTo(type(both));
    assertThat(type(two).or(type(one))).isEqualTo(type(both));
  }

  @Test
  void theOrderOfFieldsAndKeptValuesCounts() {
    assertThat(type("{a: text, b: day}")).isNotEqualTo(type("{b: day, a: text}"));
    assertThat(type("{b: day}").or(type("{a: text, b: day}"))).isEqualTo(type("{b: day, a: text}"));
    assertThat(results("{value: text, keep: {a: text, b: day}}"))
        .isNotEqualTo(results("{value: text, keep: {b: day, a: text}}"));
  }

  @Test
  void theStoredFormStaysAsItIs() {
    String stored =
        "{value: {a: [[number]], b: {c: double, d: integer, e: boolean}, f: json}, keep: {g: text, h: day, i: timestamp}}";
    assertThat(results(stored).toJson()).hasToString(yaml(stored).toString());
    assertThat(results(stored).keep().values())
        .containsExactly(ValueType.Scalar.TEXT, ValueType.Scalar.DAY, ValueType.Scalar.TIMESTAMP);
  }

  @Test
  void aJoinAddsAListForEachFileAndDropsItsKeep() {
    Map<String, ResultType> files = Map.of("b", results("{value: {c: day}, keep: {no: text}}"));
    assertThat(results("{value: {a: text}}").joined(files))
        .isEqualTo(results("{value: {a: text, b: [{c: day}]}}"));
    assertThat(ResultType.ANY.joined(files)).isEqualTo(ResultType.ANY);
  }
}
