package dev.weir.learn.list;

import dev.weir.learn.outline.Spread;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.learn.selector.Names;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jsoup.nodes.Element;

/** The simple selectors that several elements have in common, judged by a sample of them. */
final class SharedSteps {
  private static final int SAMPLE = 12;
  private static final int MOST_INNER_ELEMENTS = 60;

  /** Of several classes that all items have, one with such a word is the least likely to vary. */
  private static final Set<String> ITEM_WORDS =
      Set.of(
          "item", "product", "result", "post", "card", "entry", "tile", "listing", "row",
          "article");

  private SharedSteps() {}

  /** Those that match each of the elements, cheapest first. */
  static List<Step> of(List<Element> elements) {
    List<String> classes = List.copyOf(elements.get(0).classNames());
    return shared(elements, CssSteps::of).stream()
        .map(step -> ranked(step, classes))
        .sorted(Comparator.comparingDouble(Step::cost))
        .toList();
  }

  /** Those that match something within each of the elements, cheapest first. */
  static List<Step> within(List<Element> elements) {
    return shared(
            elements,
            outer ->
                outer.stream()
                    .skip(1)
                    .limit(MOST_INNER_ELEMENTS)
                    .flatMap(inner -> CssSteps.of(inner).stream())
                    .toList())
        .stream()
        .sorted(Comparator.comparingDouble(Step::cost))
        .toList();
  }

  private static Set<Step> shared(List<Element> elements, Function<Element, List<Step>> steps) {
    Set<Step> shared = new LinkedHashSet<>(steps.apply(elements.get(0)));
    for (Element element : Spread.of(elements, SAMPLE)) {
      shared.retainAll(new HashSet<>(steps.apply(element)));
    }
    return shared;
  }

  /** The class that says what an element is usually comes before those that say how it is. */
  private static Step ranked(Step step, List<String> classes) {
    String name = step.css().substring(step.css().lastIndexOf('.') + 1);
    List<String> words = Names.words(name);
    if (!classes.contains(name) || words.isEmpty()) {
      return step;
    }
    double late = 0.03 * Math.min(3, classes.indexOf(name));
    double apt = ITEM_WORDS.contains(words.get(words.size() - 1)) ? 0.08 : 0;
    return new Step(step.css(), step.xpath(), step.cost() + late - apt);
  }
}
