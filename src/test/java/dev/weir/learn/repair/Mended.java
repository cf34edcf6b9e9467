package dev.weir.learn.repair;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.event.Json;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** A repair, with the recipe that it makes and the page that it was made for. */
record Mended(Repair repair, JsonNode recipe, Sample page) {
  static Mended fromCopy(String recipe, String before, String now) {
    return of(recipe, page(now), new Before.Copy(page(before)));
  }

  /** From what the recipe gave on the old page. */
  static Mended fromResults(String recipe, String before, String now) {
    Sample old = page(before);
    List<Before.Result> results =
        old.results(json(recipe)).stream()
            .map(value -> new Before.Result(old.url().toString(), value))
            .toList();
    return of(recipe, page(now), new Before.Results(results, true));
  }

  /** The repairs from a copy and from results. */
  static List<Mended> bothWays(String recipe, String before, String now) {
    return List.of(fromCopy(recipe, before, now), fromResults(recipe, before, now));
  }

  static Mended of(String recipe, Sample page, Before before) {
    JsonNode mended = json(recipe);
    Repair repair = Repairer.repair(mended, page, before);
    for (Map.Entry<JsonPointer, JsonNode> change : repair.changes().entrySet()) {
      mended = Queries.replace(mended, change.getKey(), change.getValue());
    }
    return new Mended(repair, mended, page);
  }

  static Sample page(String text) {
    return text.startsWith("{")
        ? Samples.of("https://example.org/shop/", "application/json", Json.bytes(json(text)))
        : Samples.html(text);
  }

  /** Reads YAML, which spares the tests their quotes. */
  static JsonNode json(String yaml) {
    return Uncheck.get(() -> new YAMLMapper().readTree(yaml));
  }

  void hasRecipe(String expected) {
    assertThat(recipe).as(notes()).isEqualTo(json(expected));
    assertThat(repair.complete()).as(notes()).isTrue();
  }

  void gives(String... results) {
    assertThat(page.results(recipe).stream().map(Json::canonical))
        .as(notes())
        .containsExactlyElementsOf(
            Stream.of(results).map(one -> Json.canonical(json(one))).toList());
    assertThat(repair.complete()).as(notes()).isTrue();
  }

  void isUnchanged(boolean complete) {
    assertThat(repair.changes()).as(notes()).isEmpty();
    assertThat(repair.complete()).as(notes()).isEqualTo(complete);
  }

  private String notes() {
    return String.join("\n", repair.notes()).replace("%", "%%");
  }
}
