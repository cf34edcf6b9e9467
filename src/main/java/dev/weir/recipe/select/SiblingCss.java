package dev.weir.recipe.select;

import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
final class SiblingCss {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<combinator>\\s*+[>+~,]\\s*+|\\s++)"
              + "|:nth-(?<last>last-)?(?<kind>child|of-type)\\(\\s*+"
              + "(?:(?<parity>odd|even)|(?:(?<a>[+-]?\\d{0,9})n)?\\s*+(?<b>[+-]?\\s*+\\d{1,9})?)\\s*+\\)"
              + "|.",
          Pattern.DOTALL);

  private final List<Step> selectors;

  /** A compound selector, and how it relates to the one on its left. A leading > means the root. */
  private record Step(Evaluator rest, List<Nth> places, char combinator, @Nullable Step left) {}

  private record Nth(boolean fromEnd, boolean ofType, int a, int b) {
    static Nth of(Matcher token) {
      boolean fromEnd = token.group("last") != null;
      boolean ofType = token.group("kind").equals("of-type");
      if (token.group("parity") != null) {
        return new Nth(fromEnd, ofType, 2, token.group("parity").equals("odd") ? 1 : 0);
      }
      return new Nth(fromEnd, ofType, number(token.group("a")), number(token.group("b")));
    }

    private static int number(@Nullable String text) {
      return text == null
          ? 0
          : Integer.parseInt(text.matches("[+-]?") ? text + "1" : text.replaceAll("\\s", ""));
    }

    boolean holds(int place) {
      return a == 0 ? place == b : (place - b) % a == 0 && (place - b) / a >= 0;
    }
  }

  private SiblingCss(List<Step> selectors) {
    this.selectors = selectors;
  }

  /**
   * Splits a selector that jsoup has accepted. Null if jsoup is better left to run it.
   *
   * @param masked the text with a filler for each character of its strings and escapes
   */
  static @Nullable SiblingCss of(String text, String masked) {
    if (masked.matches("(?is).*(:scope|:root|/\\*|&).*|(.*,)?\\s*[+~].*")) {
      return null;
    }
    List<Step> selectors = new ArrayList<>();
    List<Nth> places = new ArrayList<>();
    StringBuilder rest = new StringBuilder();
    Step left = null;
    char before = ' ';
    int depth = 0;
    boolean counts = false;
    for (Matcher token = TOKEN.matcher(masked + ","); token.find(); ) {
      char first = token.group().isBlank() ? ' ' : token.group().strip().charAt(0);
      if (depth == 0 && token.group("kind") != null) {
        places.add(Nth.of(token));
        counts = true;
      } else if (depth == 0 && token.group("combinator") != null) {
        if (!rest.isEmpty() || !places.isEmpty()) {
          Evaluator plain = Selector.evaluatorOf(rest.isEmpty() ? "*" : rest.toString());
          left = new Step(plain, List.copyOf(places), before, left);
        }
        rest.setLength(0);
        places.clear();
        counts |= first == '~';
        before = first == ',' ? ' ' : first;
        if (first == ',' && left != null) {
          selectors.add(left);
          left = null;
        }
      } else if (token.end() <= text.length()) {
        depth += first == '(' || first == '[' ? 1 : first == ')' || first == ']' ? -1 : 0;
        rest.append(text, token.start(), token.end());
      }
    }
    return counts && depth == 0 ? new SiblingCss(selectors) : null;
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
