package dev.weir.learn.spot;

import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssPaths;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.learn.selector.Literals;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/**
 * An element, a run of text or an attribute.
 *
 * @param root the scope's element, or the sibling of it that holds this spot
 * @param source its text is this range of it
 */
record NodeSpot(Scope scope, Element root, Match match, CharSequence source, int start, int end)
    implements Spot {
  private static final Pattern ASIDE =
      Pattern.compile("(?i)crumb|sidebar|related|recommend|similar|footer|(?<![a-z])nav|menu");

  private static final Set<String> ASIDE_TAGS =
      Set.of("nav", "aside", "footer", "select", "noscript", "template");
  private static final Set<String> VALUE_ATTRIBUTES =
      Set.of("content", "datetime", "href", "src", "value");

  /** A place among the matches of a selector is a last resort beyond this. */
  private static final int HIGHEST_RANK = 50;

  /** So many of the best paths are also tried as XPaths, which take far longer to run. */
  private static final int MOST_XPATHS = 4;

  @Override
  public String text() {
    return source.subSequence(start, end).toString();
  }

  @Override
  public int length() {
    return end - start;
  }

  @Override
  public Element element() {
    return Objects.requireNonNull(match.holder());
  }

  @Override
  public double cost() {
    double cost = element().nameIs("script") ? 1.5 : 0;
    if (match instanceof Match.Markup markup
        && markup.node().equals(scope.element())
        && root.firstElementChild() != null) {
      // The whole of a page or of an item holds more on another day.
      cost += root instanceof Document ? 4 : 1.6;
    } else if (match instanceof Match.Attr attribute) {
      String name = attribute.name();
      cost += VALUE_ATTRIBUTES.contains(name) ? 0.25 : name.startsWith("data-") ? 0.4 : 0.7;
    }
    for (Element at = element();
        at != null && !at.equals(root) && !at.nameIs("body");
        at = at.parent()) {
      if (ASIDE_TAGS.contains(at.normalName())
          || (at.className().length() < 200
              && ASIDE.matcher(at.className() + " " + at.id()).find())) {
        return cost + 0.5;
      }
    }
    return cost;
  }

  @Override
  public List<Candidate> selectors() {
    return selectors(false);
  }

  @Override
  public List<Candidate> listSelectors() {
    return selectors(true);
  }

  private List<Candidate> selectors(boolean many) {
    List<Candidate> found = new ArrayList<>();
    List<Step> paths = CssPaths.both(element(), root);
    Node node = node();
    if (node instanceof Element) {
      for (Step path : paths) {
        found.add(
            path.css().isEmpty()
                ? new Candidate(Json.object(), path.cost())
                : Candidate.of("css", path.css(), path.cost()));
        // Only a list joins selectors, and CSS cannot join an XPath.
        if ((many && path.cost() < 4 && found.size() < 2 * MOST_XPATHS)
            || !root.equals(scope.element())) {
          found.add(Candidate.of("xpath", path.xpath(), path.cost() + 0.1));
        }
      }
      paths.stream().limit(1).map(this::byRank).flatMap(Optional::stream).forEach(found::add);
      if (match instanceof Match.Markup && root instanceof Document) {
        found.addAll(TableColumns.to(element(), scope));
      }
    } else {
      for (Candidate step : textSteps(node)) {
        paths.stream()
            .limit(12)
            .forEach(
                path ->
                    found.add(
                        Candidate.of(
                            "xpath", path.xpath() + "/" + xpath(step), path.cost() + step.cost())));
      }
    }
    found.addAll(Labels.to(node, root, many));
    return finished(found);
  }

  @Override
  public List<Candidate> selectorsBy(String part) {
    if (!(match instanceof Match.Markup)) {
      return List.of();
    }
    boolean starts = text().startsWith(part);
    String literal = Literals.xpath(part);
    double cost = starts && Labels.endsLikeLabel(part) ? 1.4 : starts ? 2.3 : 2.7;
    String test =
        (starts ? "[starts-with(normalize-space(), %s)]" : "[contains(., %s)]").formatted(literal);
    String from = root instanceof Document ? "//" : ".//";
    List<Candidate> found = new ArrayList<>();
    if (node() instanceof Element element) {
      for (Step step : CssSteps.of(element).stream().limit(3).toList()) {
        found.add(Candidate.of("xpath", from + step.xpath() + test, cost + step.cost() / 10));
      }
    }
    if (!(node() instanceof Element element) || element.firstElementChild() == null) {
      String step = CssSteps.tag(element()).xpath() + "/text()";
      found.add(Candidate.of("xpath", from + step + test, cost + 0.4));
    }
    return finished(found);
  }

  private Node node() {
    return match instanceof Match.Markup markup ? markup.node() : element();
  }

  /** Adds the way from the item to its sibling, and from the element to its attribute. */
  private List<Candidate> finished(List<Candidate> found) {
    Stream<Candidate> all = found.stream();
    Element item = Objects.requireNonNull(scope.element());
    if (!root.equals(item)) {
      String sibling = Labels.siblingStep(item, root);
      all =
          all.filter(one -> xpath(one).startsWith("."))
              .map(
                  one ->
                      Candidate.of("xpath", sibling + xpath(one).substring(1), one.cost() + 0.8));
    }
    if (match instanceof Match.Attr attribute) {
      all = all.map(one -> one.with("attr", attribute.name()));
    }
    return all.toList();
  }

  private static String xpath(Candidate candidate) {
    return candidate.query().path("xpath").asText();
  }

  /** For a page on which nothing has a name: the element's place among all that a path matches. */
  private Optional<Candidate> byRank(Step path) {
    int rank =
        path.css().isEmpty() || !root.equals(scope.element())
            ? 0
            : scope
                    .matches(Json.object().put("css", path.css()))
                    .indexOf(new Match.Markup(element()))
                + 1;
    return rank < 1 || rank > HIGHEST_RANK
        ? Optional.empty()
        : Optional.of(
            Candidate.of(
                "xpath",
                "(%s)[%d]".formatted(path.xpath(), rank),
                path.cost() + (rank == 1 ? 1.5 : 2.6 + Math.log(rank) / 2)));
  }

  /** The steps from a run of text's element to that run. */
  private static List<Candidate> textSteps(Node run) {
    int before = 0;
    int after = 0;
    boolean passed = false;
    for (Node at = Objects.requireNonNull(run.parentNode()).firstChild();
        at != null;
        at = at.nextSibling()) {
      Deadline.current().tick();
      if (at.equals(run)) {
        passed = true;
      } else if (Labels.isFilledRun(at)) {
        after += passed ? 1 : 0;
        before += passed ? 0 : 1;
      }
    }
    String filled = "text()[normalize-space()]";
    List<Candidate> steps = new ArrayList<>();
    steps.add(Candidate.of("xpath", filled, 0.6));
    steps.add(Candidate.of("xpath", filled + "[" + (before + 1) + "]", before == 0 ? 0.75 : 1.8));
    if (after == 0 && before > 0) {
      steps.add(Candidate.of("xpath", filled + "[last()]", 1.5));
    }
    return steps;
  }
}
