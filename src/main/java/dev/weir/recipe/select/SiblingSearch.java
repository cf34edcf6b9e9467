package dev.weir.recipe.select;

import static java.util.stream.Collectors.joining;

import dev.weir.limit.Deadline;
import dev.weir.recipe.select.CssSyntax.Compound;
import dev.weir.recipe.select.CssSyntax.Part;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.select.Evaluator;
import org.jsoup.select.EvaluatorInternals;
import org.jsoup.select.Selector;
import org.jspecify.annotations.Nullable;

/**
 * A selector with {@code :nth-…} or {@code ~}, for which jsoup would walk an element's siblings
 * once per element. Here they are walked once per parent, and jsoup tests the rest. Immutable.
 */
final class SiblingSearch {
  private final List<Step> selectors;

  /** A {@link Compound}, with its {@code :nth-…} parts apart from the rest. */
  private record Step(Evaluator rest, List<Nth> places, char combinator, @Nullable Step left) {
    static Step of(Compound compound) {
      String rest =
          compound.parts().stream().filter(part -> !isNth(part)).map(Part::text).collect(joining());
      return new Step(
          Selector.evaluatorOf(rest.isEmpty() ? "*" : rest),
          compound.parts().stream().filter(SiblingSearch::isNth).map(Nth::of).toList(),
          compound.combinator(),
          compound.left() == null ? null : of(compound.left()));
    }
  }

  /** The places {@code an + b}. */
  private record Nth(boolean fromEnd, boolean ofType, long a, long b) {
    static Nth of(Part part) {
      String written = part.value().strip().toLowerCase(Locale.ROOT);
      String formula = written.replace("odd", "2n+1").replace("even", "2n");
      int n = formula.indexOf('n');
      String a = n < 0 ? "0" : formula.substring(0, n);
      String b = formula.substring(n + 1);
      return new Nth(
          part.name().contains("last"),
          part.name().endsWith("of-type"),
          Long.parseLong(a.matches("[+-]?") ? a + "1" : a),
          b.isEmpty() ? 0 : Long.parseLong(b));
    }

    boolean holds(int place) {
      return a == 0 ? place == b : (place - b) % a == 0 && (place - b) / a >= 0;
    }
  }

  private SiblingSearch(List<Step> selectors) {
    this.selectors = selectors;
  }

  /** For a selector that jsoup has accepted. Null if jsoup is better left to run it. */
  static @Nullable SiblingSearch of(CssSyntax selector) {
    List<Compound> alternatives = selector.alternatives();
    // These depend on where a search starts, which jsoup's test of a single element does not know.
    boolean needsStart =
        selector.pseudoClasses().contains("scope")
            || selector.pseudoClasses().contains("root")
            || alternatives.stream().anyMatch(last -> last.leftmost().followsSibling());
    return !needsStart && alternatives.stream().anyMatch(SiblingSearch::walksSiblings)
        ? new SiblingSearch(alternatives.stream().map(Step::of).toList())
        : null;
  }

  private static boolean walksSiblings(@Nullable Compound compound) {
    return compound != null
        && (compound.combinator() == '~'
            || compound.parts().stream().anyMatch(SiblingSearch::isNth)
            || walksSiblings(compound.left()));
  }

  private static boolean isNth(Part part) {
    return part.kind() == CssSyntax.Kind.PLACE && part.name().startsWith("nth-");
  }

  /** The test for one search below an element, whose tree must not change meanwhile. */
  @SuppressWarnings("ReferenceEquality")
  Predicate<Element> below(Element root) {
    Search search = new Search(root);
    return element ->
        element != root && selectors.stream().anyMatch(last -> search.matches(last, element));
  }

  private static final class Search {
    private final Element root;
    private final Deadline deadline = Deadline.current();
    private final IdentityHashMap<Step, Map<Element, Boolean>> inside = new IdentityHashMap<>();
    private final IdentityHashMap<Step, Map<Element, Integer>> firstMatch = new IdentityHashMap<>();
    private final Map<Nth, Map<Element, int[]>> places = new HashMap<>();

    Search(Element root) {
      this.root = root;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean matches(Step step, @Nullable Element element) {
      deadline.tick();
      if (element == null
          || element instanceof Document
          || !EvaluatorInternals.matches(step.rest(), element)) {
        return false;
      }
      Element parent = element.parent();
      if (parent == null) {
        return false;
      }
      for (Nth nth : step.places()) {
        int[] all = memo(places, nth).computeIfAbsent(parent, p -> count(nth, p));
        if (!nth.holds(all[element.siblingIndex()])) {
          return false;
        }
      }
      Step left = step.left();
      if (left == null) {
        return step.combinator() != '>' || parent == root;
      }
      return switch (step.combinator()) {
        case '>' -> matches(left, parent);
        case '+' -> matches(left, element.previousElementSibling());
        case '~' ->
            memo(firstMatch, left).computeIfAbsent(parent, p -> firstMatch(left, p))
                < element.siblingIndex();
        default -> matchesAtOrAbove(left, parent);
      };
    }

    private boolean matchesAtOrAbove(Step step, @Nullable Element element) {
      if (element == null) {
        return false;
      }
      Boolean known = memo(inside, step).get(element);
      if (known == null) {
        known = matches(step, element) || matchesAtOrAbove(step, element.parent());
        memo(inside, step).put(element, known);
      }
      return known;
    }

    private int firstMatch(Step step, Element parent) {
      Element child = parent.firstElementChild();
      while (child != null && !matches(step, child)) {
        child = child.nextElementSibling();
      }
      return child == null ? Integer.MAX_VALUE : child.siblingIndex();
    }

    /** The place of each child element, at its index among all the child nodes. */
    private static int[] count(Nth nth, Element parent) {
      int[] found = new int[parent.childNodeSize()];
      Map<String, int[]> counters = new HashMap<>();
      for (int i = 0; i < found.length; i++) {
        int index = nth.fromEnd() ? found.length - 1 - i : i;
        if (parent.childNode(index) instanceof Element child) {
          String type = nth.ofType() ? child.tagName() : "";
          found[index] = ++counters.computeIfAbsent(type, t -> new int[1])[0];
        }
      }
      return found;
    }

    private static <K, V> Map<Element, V> memo(Map<K, Map<Element, V>> memos, K key) {
      return memos.computeIfAbsent(key, k -> new HashMap<>());
    }
  }
}
