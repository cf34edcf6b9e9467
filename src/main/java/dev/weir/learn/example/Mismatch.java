package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.document.notice.AppShell;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Flag;
import dev.weir.learn.page.Sample;
import dev.weir.learn.spot.Spot;
import dev.weir.learn.spot.Spots;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.Drafts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says why no query gives all the examples of a field. */
final class Mismatch {
  private static final int NEAREST = 3;
  private static final int MOST_NAMED = 5;
  private static final double ALIKE = 0.3;

  private Mismatch() {}

  static List<String> explain(String name, List<Example> examples) {
    List<String> lines = new ArrayList<>();
    for (Example example : examples) {
      for (Wanted member : example.wanted().members()) {
        if (lines.size() < MOST_NAMED && isAbsent(example.with(member))) {
          lines.add(
              "%s is left out: %s is not in %s%s"
                  .formatted(name, member, example.origin(), advice(example.with(member))));
        }
      }
    }
    return lines.isEmpty() ? List.of(name + " is left out: " + contradiction(examples)) : lines;
  }

  /** Whether a value of the example is nowhere in its scope. */
  static boolean isAbsent(Example example) {
    return example.wanted().members().stream()
        .anyMatch(member -> Find.all(example.with(member)).isEmpty());
  }

  /** Names the examples that the best query for another one gets wrong. */
  private static String contradiction(List<Example> examples) {
    String best =
        "no selector gives just " + examples.get(0).wanted() + " in " + examples.get(0).origin();
    int fewest = Integer.MAX_VALUE;
    for (Example source :
        examples.size() < 2
            ? List.<Example>of()
            : examples.subList(0, Math.min(3, examples.size()))) {
      JsonNode query =
          source.wanted().isEmpty() ? null : FieldLearner.learn("", List.of(source)).query();
      if (query == null) {
        continue;
      }
      List<String> wrong = new ArrayList<>();
      for (Example other : examples) {
        if (!other.isGivenBy(query)) {
          JsonNode value = other.scope().value(query);
          String gives = value == null || Drafts.isEmpty(value) ? "nothing" : Wanted.show(value);
          wrong.add("%s has %s there, and not %s".formatted(other.origin(), gives, other.wanted()));
        }
      }
      if (!wrong.isEmpty() && wrong.size() < fewest) {
        fewest = wrong.size();
        best =
            "its examples contradict each other. %s gives %s in %s, but %s"
                .formatted(
                    query,
                    source.wanted(),
                    source.origin(),
                    String.join("; ", wrong.subList(0, Math.min(MOST_NAMED, fewest))));
      }
    }
    return best;
  }

  private static String advice(Example example) {
    String wanted = example.wanted().text();
    if (wanted.matches("-?\\d+,\\d+")) {
      return "; if it is a number, write it with a point and no other mark, as in 1299.5";
    }
    List<String> near = nearest(example);
    String advice = near.isEmpty() ? "" : "; the nearest texts are " + String.join(", ", near);
    return mayNeedBrowser(example.scope().page(), near.isEmpty())
        ? advice + "; the page's scripts may add it, so try " + Flag.RENDER
        : advice;
  }

  private static boolean mayNeedBrowser(Sample page, boolean nothingNear) {
    return page.format() == PageFormat.HTML
        && page.page().loaded() == null
        && (nothingNear ? AppShell.hasScripts(page.tree()) : AppShell.isShell(page.tree()));
  }

  private static List<String> nearest(Example example) {
    String wanted = example.wanted().text();
    Set<String> pairs = pairs(wanted);
    Map<String, Double> likeness = new LinkedHashMap<>();
    for (Spot spot : Spots.in(example.scope())) {
      Deadline.current().tick();
      boolean shown =
          !(spot.match() instanceof Match.Attr attribute) || attribute.name().equals("content");
      if (shown
          && spot.length() <= 3 * wanted.length() + 20
          && spot.length() * 3 >= wanted.length()) {
        likeness.computeIfAbsent(
            spot.text(),
            text ->
                dice(pairs, pairs(text))
                    + (shape(text).equals(shape(wanted)) && wanted.matches(".*\\d.*") ? ALIKE : 0));
      }
    }
    List<String> near = new ArrayList<>();
    likeness.entrySet().stream()
        .filter(text -> text.getValue() >= ALIKE)
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .filter(text -> near.stream().noneMatch(text::contains))
        .limit(NEAREST)
        .forEachOrdered(near::add);
    return near.stream().map(text -> Wanted.show(TextNode.valueOf(text))).toList();
  }

  /** A price that has changed shares no digits with the old one, but has its shape. */
  private static String shape(String text) {
    return text.replaceAll("[\\p{Sc}\\s]", "")
        .replace(',', '.')
        .replaceAll("\\d+", "0")
        .replaceAll("\\p{L}+", "a");
  }

  private static Set<String> pairs(String text) {
    String padded = " " + text.toLowerCase(Locale.ROOT) + " ";
    return IntStream.range(1, padded.length())
        .mapToObj(i -> padded.substring(i - 1, i + 1))
        .collect(Collectors.toSet());
  }

  private static double dice(Set<String> one, Set<String> other) {
    return 2.0 * one.stream().filter(other::contains).count() / (one.size() + other.size());
  }
}
