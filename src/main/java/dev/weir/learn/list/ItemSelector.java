package dev.weir.learn.list;

import dev.weir.document.Match;
import dev.weir.event.Fault;
import dev.weir.learn.list.ItemPaths.Path;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.limit.Deadline;
import dev.weir.recipe.select.CssSelector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Writes the selector for the items of a list.
 *
 * <p>It tries the {@link ItemPaths paths} to the items, cheapest first. A path that also matches
 * other elements, its <em>strays</em>, may get a filter such as {@code :has(> td)}. Running a
 * selector reads the whole page, so a path is first tested on the few strays that are known.
 */
public final class ItemSelector {
  private static final int MOST_PATHS = 1500;
  private static final int MOST_RUNS = 40;
  private static final int MOST_FILTERS = 40;
  private static final int STRAYS_OF_A_RUN = 6;
  private static final int SAMPLE = 30;
  private static final double FEW = 0.2;

  /** A pseudo-class that all items pass. */
  private record Filter(String css, double cost, CssSelector test) {}

  private final List<Element> items;
  private final Set<Element> wanted;
  private final Scope scope;
  private final Element root;
  private final List<Element> strays = new ArrayList<>();
  private final Map<String, Filter> filters = new LinkedHashMap<>();
  private final Map<Element, Map<String, Boolean>> passed = new HashMap<>();
  private final Set<String> proposed = new HashSet<>();
  private int runs;
  private @Nullable Candidate nearest;
  private int fewestStrays = Integer.MAX_VALUE;

  private ItemSelector(List<Element> items, Scope scope, Element root) {
    this.items = items;
    this.wanted = new HashSet<>(items);
    this.scope = scope;
    this.root = root;
  }

  /** The best query that matches these elements and no others, or null if none was found. */
  public static @Nullable Candidate of(List<Element> items, Scope scope) {
    Element root = scope.element();
    return items.isEmpty() || root == null ? null : new ItemSelector(items, scope, root).search();
  }

  /** As {@link #of}, or else the query that matches the fewest other elements, if those are few. */
  static @Nullable Candidate orNearly(List<Element> items, Scope page) {
    ItemSelector selector = new ItemSelector(items, page, Objects.requireNonNull(page.element()));
    Candidate exact = selector.search();
    return exact != null ? exact : selector.nearest;
  }

  private @Nullable Candidate search() {
    List<Path> paths = ItemPaths.to(items, root);
    Candidate best = null;
    for (Path path : paths.subList(0, Math.min(MOST_PATHS, paths.size()))) {
      if (runs >= MOST_RUNS || (best != null && best.cost() <= path.cost())) {
        break;
      }
      Candidate exact = exact(path, best == null ? Double.MAX_VALUE : best.cost());
      best = exact == null ? best : exact;
    }
    return best;
  }

  /** The path, with filters if it needs them, unless that costs as much as the limit. */
  private @Nullable Candidate exact(Path path, double limit) {
    CssSelector test = compile(path.css());
    while (test != null && runs < MOST_RUNS) {
      List<Element> matched = test.among(strays.stream(), root, false);
      List<Filter> needed = filtersAgainst(matched);
      if (needed == null) {
        return null;
      }
      Candidate candidate =
          Candidate.of(
              "css",
              path.css() + needed.stream().map(Filter::css).collect(Collectors.joining()),
              path.cost() + needed.stream().mapToDouble(Filter::cost).sum());
      if (candidate.cost() >= limit) {
        return null;
      }
      runs++;
      List<Element> found = scope.matches(candidate.query()).stream().map(Match::holder).toList();
      List<Element> others = found.stream().filter(one -> !wanted.contains(one)).toList();
      if (found.size() - others.size() < wanted.size()) {
        // A filter was judged on a sample of the items.
        needed.forEach(filter -> filters.remove(filter.css()));
        return null;
      } else if (others.isEmpty()) {
        return candidate;
      } else if (others.size() < fewestStrays && areTolerable(others.size(), path)) {
        nearest = candidate;
        fewestStrays = others.size();
      }
      if (!addStrays(Spread.of(others, STRAYS_OF_A_RUN))) {
        return null;
      }
    }
    return null;
  }

  /** Strays that have the items' own class are more of their kind, so there may be more of them. */
  private boolean areTolerable(int count, Path path) {
    return count <= (path.own().cost() <= CssSteps.TELLING ? 1 : FEW) * items.size();
  }

  /** False if none is new. Each suggests filters that set it apart from the items. */
  private boolean addStrays(List<Element> found) {
    if (strays.isEmpty()) {
      addFilter(":has(> td)", 0.3);
      addFilter(":not(:has(> th))", 0.6);
      addFilter(":has(> td + td)", 0.7);
      addFilter(":not([class])", 1.3);
      addFilter(":not([hidden])", 0.8);
      addFilter(":not(:first-child)", 1.6);
      addFilter(":not(:last-child)", 2);
      SharedSteps.within(items).stream()
          .filter(step -> !step.css().matches("\\w+\\..*"))
          .limit(MOST_FILTERS)
          .forEach(step -> addFilter(":has(" + step.css() + ")", costOfHas(step)));
      items.get(0).children().stream()
          .limit(SAMPLE)
          .map(CssSteps::tag)
          .forEach(step -> addFilter(":has(> " + step.css() + ")", costOfHas(step) + 0.05));
    }
    List<Element> fresh = found.stream().filter(stray -> !strays.contains(stray)).toList();
    for (Element stray : fresh) {
      CssSteps.of(stray).stream()
          .filter(step -> step.css().startsWith(".") || step.css().startsWith("["))
          .forEach(step -> addFilter(":not(" + step.css() + ")", 0.6 + step.cost() / 4));
    }
    return strays.addAll(fresh);
  }

  /** All items of any page have a link, but a line break or a picture only by chance. */
  private static double costOfHas(Step step) {
    boolean byChance = step.cost() > CssSteps.TELLING && !step.css().matches("a|h[1-6]");
    return 0.6 + step.cost() / 3 + (byChance ? 0.6 : 0);
  }

  private void addFilter(String css, double cost) {
    CssSelector test = proposed.add(css) ? compile("*" + css) : null;
    if (test != null && Spread.of(items, SAMPLE).stream().allMatch(item -> matches(test, item))) {
      filters.put(css, new Filter(css, cost, test));
    }
  }

  /** The cheapest filter, or else two filters, that none of these elements passes; or null. */
  private @Nullable List<Filter> filtersAgainst(List<Element> matched) {
    List<Filter> chosen = new ArrayList<>();
    List<Element> left = matched;
    while (!left.isEmpty()) {
      List<Element> before = left;
      Filter best = null;
      for (Filter filter : filters.values()) {
        Deadline.current().tick();
        List<Element> passing = before.stream().filter(stray -> passes(stray, filter)).toList();
        boolean better =
            passing.size() < left.size()
                || (best != null && passing.size() == left.size() && filter.cost() < best.cost());
        if (better) {
          best = filter;
          left = passing;
        }
      }
      if (best == null || chosen.size() == 2) {
        return null;
      }
      chosen.add(best);
    }
    return chosen;
  }

  private boolean passes(Element stray, Filter filter) {
    return passed
        .computeIfAbsent(stray, unknown -> new HashMap<>())
        .computeIfAbsent(filter.css(), css -> matches(filter.test(), stray));
  }

  private boolean matches(CssSelector test, Element element) {
    return !test.among(Stream.of(element), root, true).isEmpty();
  }

  private static @Nullable CssSelector compile(String css) {
    try {
      return CssSelector.compile(css, "");
    } catch (Fault e) {
      return null;
    }
  }
}
