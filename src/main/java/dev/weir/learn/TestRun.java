package dev.weir.learn;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.notice.AppShell;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Flag;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.Wanted;
import dev.weir.learn.page.Sample;
import dev.weir.recipe.value.Drafts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs a new recipe on its pages as {@code weir try} would, and says what it gives. */
final class TestRun {
  private final JsonNode recipe;
  private final Map<Sample, List<JsonNode>> results = new LinkedHashMap<>();

  TestRun(JsonNode query, List<Sample> pages) {
    recipe = pages.get(0).withFormat(query);
    pages.forEach(page -> results.put(page, page.results(recipe)));
  }

  static Learned nothing(Sample page) {
    boolean shell =
        page.format() == PageFormat.HTML
            && page.page().loaded() == null
            && AppShell.isShell(page.tree());
    String advice =
        shell
            ? "it is nearly empty, and its scripts may fill it, so try " + Flag.RENDER
            : "name a value on it, as in --example name=Lamp";
    return new Learned(
        null,
        Map.of(),
        List.of("the page has no list, schema.org item or article; " + advice),
        false);
  }

  /**
   * Whether a result of the example's page has its values, as far as the recipe has their fields.
   */
  boolean gives(Example example) {
    return results.getOrDefault(example.scope().page(), List.of()).stream()
        .anyMatch(example.wanted()::isIn);
  }

  Learned learned(List<String> before, boolean complete) {
    List<JsonNode> all = results.values().stream().flatMap(List::stream).toList();
    List<String> notes = new ArrayList<>(before);
    Map<JsonPointer, String> comments = new LinkedHashMap<>();
    notes.add(
        "The recipe gives %s on %s%s"
            .formatted(
                count(all.size(), "result"),
                results.size() == 1 ? "this page" : "these " + results.size() + " pages",
                recipe.has("next") ? ", and goes on to the next page" : ""));
    for (Map.Entry<String, JsonNode> field : recipe.path("fields").properties()) {
      List<JsonNode> values =
          all.stream()
              .map(result -> result.path(field.getKey()))
              .filter(value -> !Drafts.isEmpty(value))
              .toList();
      if (!values.isEmpty()) {
        comments.put(
            JsonPointer.compile("/fields").appendProperty(field.getKey()),
            Wanted.show(values.get(0)));
      }
      if (values.size() < all.size()) {
        notes.add("%s has a value in %d of them".formatted(field.getKey(), values.size()));
      }
    }
    return new Learned(recipe, comments, notes, complete && !all.isEmpty());
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
