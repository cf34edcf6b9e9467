package dev.weir.learn.selector;

import dev.weir.event.Json;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * The CSS selectors that match an element. Each may match other elements too, so the caller has to
 * try them. Their number does not grow with the page.
 */
public final class CssPaths {
  private static final double POSITION = 2;
  private static final int OWN_STEPS = 5;
  private static final int ANCHORS = 5;
  private static final int LEVELS = 16;

  /** A longer chain of children is the kind of path that a browser's "Copy selector" gives. */
  private static final int LONGEST_CHAIN = 5;

  private static final Step SCOPE = new Step("", ".", 1);

  /** An ancestor with a name, or the scope, so many levels above the target. */
  private record Anchor(Step step, int level) {
    double costWith(double own) {
      return 0.5 + (step.cost() + own) / 2 + 0.04 * level;
    }
  }

  private final Map<String, Step> paths = new LinkedHashMap<>();

  /** The target and its ancestors within the scope, from the target upward. */
  private final List<Element> line = new ArrayList<>();

  private final List<Position> positions;
  private final List<Step> own;
  private final List<Anchor> anchors = new ArrayList<>();
  private final boolean inItem;

  private CssPaths(Element target, Element scope) {
    inItem = !(scope instanceof Document);
    own = CssSteps.of(target).stream().limit(OWN_STEPS).toList();
    Element at = target;
    for (; at != null && !at.equals(scope) && line.size() < LEVELS; at = at.parent()) {
      line.add(at);
    }
    positions = line.stream().limit(LONGEST_CHAIN).map(Position::of).toList();
    for (int level = 1, named = 0; level < line.size() && named < ANCHORS; level++) {
      List<Step> steps = names(line.get(level));
      for (Step step : steps) {
        anchors.add(new Anchor(step, level));
      }
      named += steps.isEmpty() || steps.get(0).cost() > CssSteps.TELLING ? 0 : 1;
    }
    addByNames();
    addBySibling();
    anchors.forEach(this::addChains);
    if (inItem && scope.equals(at)) {
      addChains(new Anchor(SCOPE, line.size()));
    }
    addByOnePosition();
  }

  /** Cheapest first. For the scope itself, that is the query with no selector. */
  public static List<Candidate> to(Element target, Element scope) {
    return target.equals(scope)
        ? List.of(new Candidate(Json.object(), 1))
        : both(target, scope).stream()
            .map(path -> Candidate.of("css", path.css(), path.cost()))
            .toList();
  }

  /** The same selectors, each also as an XPath, which can go on to a text or join another XPath. */
  public static List<Step> both(Element target, Element scope) {
    return target.equals(scope)
        ? List.of(new Step("", ".", 1))
        : new CssPaths(target, scope)
            .paths.values().stream()
                .sorted(
                    Comparator.comparingDouble(Step::cost)
                        .thenComparingInt(path -> path.css().length()))
                .toList();
  }

  /** The best two ways to name an element. A class on the body tells nothing about a place. */
  public static List<Step> names(Element element) {
    return element.nameIs("html") || element.nameIs("body") || element instanceof Document
        ? List.of()
        : CssSteps.of(element).stream()
            .filter(step -> step.cost() < 2.5 && !step.css().matches("[\\w|-]+\\..*"))
            .limit(2)
            .toList();
  }

  private void add(Step path, double cost) {
    String start = path.xpath().startsWith(".") ? "" : inItem ? ".//" : "//";
    paths.merge(
        path.css(),
        new Step(path.css(), start + path.xpath(), cost),
        (one, other) -> one.cost() <= other.cost() ? one : other);
  }

  private void addByNames() {
    for (Step step : own) {
      // An item is small, so a tag alone says more there.
      boolean discount = inItem && step.cost() <= CssSteps.BARE_TAG;
      add(step, discount ? Math.min(step.cost(), 1 + step.cost() / 2) : step.cost());
      for (Anchor anchor : anchors) {
        add(anchor.step().then(' ', step), anchor.costWith(step.cost()));
      }
    }
    Step best = own.get(0);
    for (Anchor near : anchors.subList(0, Math.min(2, anchors.size()))) {
      for (Anchor far : anchors) {
        if (far.level() > near.level()) {
          add(
              far.step().then(' ', near.step()).then(' ', best),
              near.costWith(best.cost()) + 0.3 + far.step().cost() / 5);
        }
      }
    }
    if (line.size() > 1) {
      add(CssSteps.tag(line.get(1)).then('>', best), best.cost() + 0.5);
    }
  }

  /** By the element before the target or before a near ancestor, such as an icon or a heading. */
  private void addBySibling() {
    Step best = own.get(0);
    for (int level = 0; level < Math.min(3, line.size()); level++) {
      Element before = line.get(level).previousElementSibling();
      for (Step step : before == null ? List.<Step>of() : names(before)) {
        add(
            level == 0
                ? step.then('+', best)
                : step.then('+', CssSteps.tag(line.get(level))).then(' ', best),
            0.9 + (step.cost() + best.cost()) / 2 + 0.3 * level);
      }
    }
  }

  /** From an anchor down, child by child: by tags alone, and with the positions that are needed. */
  private void addChains(Anchor anchor) {
    if (anchor.level() > LONGEST_CHAIN) {
      return;
    }
    Step plain = anchor.step();
    Step placed = anchor.step();
    double extra = 0;
    for (int level = anchor.level() - 1; level >= 0; level--) {
      Step step = level == 0 ? own.get(0) : CssSteps.tag(line.get(level));
      plain = plain.then('>', step);
      placed = placed.then('>', positions.get(level).on(step));
      extra += positions.get(level).cost();
    }
    double cost = anchor.costWith(own.get(0).cost()) + 0.15 * anchor.level();
    add(plain, cost);
    add(placed, cost + extra);
  }

  /** With one position, on the target or on a near ancestor, and any depth around it. */
  private void addByOnePosition() {
    Step best = own.get(0);
    for (int level = 0; level < positions.size(); level++) {
      Position position = positions.get(level);
      if (position.cost() == 0) {
        continue;
      }
      Step step = CssSteps.of(line.get(level)).get(0);
      double cost = level == 0 ? step.cost() : 0.3 + (step.cost() + best.cost()) / 2;
      boolean last = line.get(level).nextElementSibling() == null;
      for (Position one : last ? List.of(position, Position.LAST) : List.of(position)) {
        Step path = level == 0 ? one.on(step) : one.on(step).then(' ', best);
        add(path, (inItem ? cost / 2 : cost + 0.5) + one.cost());
        for (Anchor anchor : anchors) {
          if (anchor.level() > level) {
            add(anchor.step().then(' ', path), anchor.costWith(cost) + one.cost());
          }
        }
      }
    }
  }

  /**
   * An element's place among its siblings.
   *
   * @param xpath a whole step, which takes the place of another step's tag
   */
  private record Position(String css, String xpath, double cost) {
    static final Position ALONE = new Position("", "", 0);
    static final Position LAST = new Position(":last-child", "*[last()]", POSITION + 0.1);

    /** It counts the siblings with the element's tag, but all the cells of a row. */
    static Position of(Element element) {
      boolean isCell = element.nameIs("td") || element.nameIs("th");
      int like = 0;
      int place = 0;
      for (Element at = element.firstElementSibling();
          at != null && (place == 0 || like == 1);
          at = at.nextElementSibling()) {
        Deadline.current().tick();
        like += isCell || at.tagName().equals(element.tagName()) ? 1 : 0;
        place = at.equals(element) ? like : place;
      }
      String kind = isCell ? "child" : "of-type";
      String xpath = (isCell ? "*" : CssSteps.tag(element).xpath()) + "[" + place + "]";
      if (place > 1) {
        return new Position(":nth-%s(%d)".formatted(kind, place), xpath, POSITION);
      }
      return like == 1 ? ALONE : new Position(":first-" + kind, xpath, POSITION / 3);
    }

    Step on(Step step) {
      return css.isEmpty()
          ? step
          : new Step(
              step.css() + css, xpath + step.xpath().replaceFirst("^[^\\[]*", ""), step.cost());
    }
  }
}
