package dev.weir.learn.list;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Sample;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds small pages with like items, and reads the recipes that are learned from them. */
final class Pages {
  private static final List<String> THINGS =
      List.of("Lamp", "Desk", "Chair", "Sofa", "Shelf", "Rug", "Vase");

  private Pages() {}

  /** The template so many times, with {@code {n}} counting from 1 and {@code {thing}} a word. */
  static String times(int count, String template) {
    return times(count, n -> template);
  }

  static String times(int count, IntFunction<String> template) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(
            n ->
                template
                    .apply(n)
                    .replace("{n}", "" + n)
                    .replace("{thing}", THINGS.get((n - 1) % THINGS.size())))
        .collect(Collectors.joining());
  }

  /** JSON with backticks for its double quotes. */
  static JsonNode json(String text) {
    return Json.read(text.replace('`', '"'));
  }

  /** The results of the recipe that is learned from the page, with backticks for quotes. */
  static List<String> rows(Sample page) {
    return page.results(ListRecipe.of(page, false)).stream().map(Pages::text).toList();
  }

  static String text(JsonNode json) {
    return json.toString().replace('"', '`');
  }
}
