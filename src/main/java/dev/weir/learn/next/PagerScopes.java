package dev.weir.learn.next;

import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.learn.selector.Literals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** Puts the selector of a link inside the selectors of the elements around it. */
final class PagerScopes {
  /** What a selector costs more when it could also match outside the pager, on another page. */
  private static final double UNSCOPED = 0.5;

  /** Names of a single cell, and names that another page of the list may not have. */
  private static final Pattern UNFIT =
      Pattern.compile("(?i)\\d|item|next|prev|older|last|first|active|current");

  private static final int MOST = 4;

  private final List<Step> scopes = new ArrayList<>();

  private final double unscoped;

  /** The scopes for a selector that says "next" by itself, and so may also stand alone. */
  static PagerScopes optional(Element part) {
    return new PagerScopes(part, UNSCOPED);
  }

  /** The scopes for a selector such as {@code .active + a}, which could match in any menu. */
  static PagerScopes needed(Element part) {
    return new PagerScopes(part, 4 * UNSCOPED);
  }

  private PagerScopes(Element part, double unscoped) {
    this.unscoped = unscoped;
    double distance = 0;
    for (Element ancestor : Surroundings.above(part)) {
      boolean holdsPager = distance == 0 && !ancestor.id().isEmpty();
      for (Step step : CssSteps.of(ancestor)) {
        if (step.cost() <= CssSteps.TELLING && !UNFIT.matcher(step.css()).find()) {
          boolean pager = NameHint.in(step.css()).contains(NameHint.PAGER);
          double cost =
              (pager ? 0 : holdsPager ? UNSCOPED / 2 : UNSCOPED * 1.5) + step.cost() / 100;
          scopes.add(new Step(step.css(), step.xpath(), cost + distance));
        }
      }
      if (Surroundings.isLabelledPager(ancestor)) {
        String label = ancestor.attr("aria-label");
        scopes.add(
            new Step(
                "[aria-label=" + Literals.css(label) + "]",
                "*[@aria-label=" + Literals.xpath(label) + "]",
                UNSCOPED / 2));
      }
      distance += 0.02;
    }
    scopes.sort(Comparator.comparingDouble(Step::cost));
  }

  /** The CSS selector in each scope, and alone. */
  Stream<Candidate> css(String selector, double cost) {
    return Stream.concat(
        scopes.stream()
            .limit(MOST)
            .map(scope -> Candidate.of("css", scope.css() + " " + selector, cost + scope.cost())),
        Stream.of(Candidate.of("css", selector, cost + unscoped)));
  }

  /** The same for an XPath, which {@code path} makes from a start such as {@code //nav//}. */
  Stream<Candidate> xpath(UnaryOperator<String> path, double cost) {
    return Stream.concat(
        scopes.stream()
            .limit(MOST)
            .map(
                scope ->
                    Candidate.of(
                        "xpath", path.apply("//" + scope.xpath() + "//"), cost + scope.cost())),
        Stream.of(Candidate.of("xpath", path.apply("//"), cost + unscoped)));
  }
}
