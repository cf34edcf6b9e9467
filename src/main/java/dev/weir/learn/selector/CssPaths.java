package dev.weir.learn.selector;

import dev.weir.event.Json;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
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

  /** An ancestor with a name, so many levels above the target. The scope itself has no text. */
  private record Anchor(String css, double cost, int level) {}

  private final Map<String, Double> costs = new LinkedHashMap<>();

  /** The target and its ancestors within the scope, from the target upward. */
  private final List<Element> line = new ArrayList<>();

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
    for (int level = 1, named = 0; level < line.size() && named < ANCHORS; level++) {
      List<Step> steps = names(line.get(level));
      for (Step step : steps) {
        anchors.add(new Anchor(step.css() + " ", step.cost(), level));
      }
      named += steps.isEmpty() || steps.get(0).cost() > CssSteps.TELLING ? 0 : 1;
    }
    if (inItem && scope.equals(at)) {
      anchors.add(new Anchor("", 0.6, line.size()));
    }
  }

  /** Cheapest first. For the scope itself, that is the query with no selector. */
  public static List<Candidate> to(Element target, Element scope) {
    if (target.equals(scope)) {
      return List.of(new Candidate(Json.object(), 1));
    }
    CssPaths paths = new CssPaths(target, scope);
    paths.addByNames();
    paths.addBySibling();
    paths.anchors.forEach(paths::addChains);
    paths.addByOnePosition();
    return paths.costs.entrySet().stream()
        .map(entry -> Candidate.of("css", entry.getKey(), entry.getValue()))
        .sorted(Candidate.CHEAPEST_FIRST)
        .toList();
  }

  /** The best two ways to name an ancestor. A class on the body tells nothing about a place. */
  private static List<Step> names(Element element) {
    return element.nameIs("html") || element.nameIs("body")
        ? List.of()
        : CssSteps.of(element).stream()
            .filter(step -> step.cost() < 2.5 && !step.css().matches("[\\w|-]+\\..*"))
            .limit(2)
            .toList();
  }

  private void add(String css, double cost) {
    costs.merge(css, cost, Math::min);
  }

  private static double joined(Anchor anchor, double own) {
    return 0.5 + (anchor.cost() + own) / 2 + 0.04 * anchor.level();
  }

  private void addByNames() {
    for (Step step : own) {
      // An item is small, so a tag alone says more there.
      add(
          step.css(),
          inItem && step.cost() <= 3 ? Math.min(step.cost(), 1 + step.cost() / 2) : step.cost());
      for (Anchor anchor : anchors) {
        if (!anchor.css().isEmpty()) {
          add(anchor.css() + step.css(), joined(anchor, step.cost()));
        }
      }
    }
    Step best = own.get(0);
    for (Anchor near : anchors.subList(0, Math.min(2, anchors.size()))) {
      for (Anchor far : anchors) {
        if (far.level() > near.level() && !far.css().isEmpty()) {
          add(
              far.css() + near.css() + best.css(),
              joined(near, best.cost()) + 0.3 + far.cost() / 5);
        }
      }
    }
    if (line.size() > 1 && CssSteps.tag(line.get(1)).cost() > CssSteps.TELLING) {
      add(CssSteps.tag(line.get(1)).css() + " > " + best.css(), best.cost() + 0.5);
    }
  }

  /**
   * By the element before the target or before one of its near ancestors, as an icon or a heading.
   */
  private void addBySibling() {
    for (int level = 0; level < Math.min(3, line.size()); level++) {
      Element before = line.get(level).previousElementSibling();
      if (before != null) {
        String rest =
            level == 0
                ? own.get(0).css()
                : CssSteps.tag(line.get(level)).css() + " " + own.get(0).css();
        for (Step step : names(before)) {
          add(step.css() + " + " + rest, 0.9 + (step.cost() + own.get(0).cost()) / 2 + 0.3 * level);
        }
      }
    }
  }

  /** From an anchor down, child by child: by tags alone, and with the positions that are needed. */
  private void addChains(Anchor anchor) {
    if (anchor.level() > LONGEST_CHAIN) {
      return;
    }
    StringBuilder plain = new StringBuilder(anchor.css());
    StringBuilder placed = new StringBuilder(anchor.css());
    double positions = 0;
    for (int level = anchor.level() - 1; level >= 0; level--) {
      Element element = line.get(level);
      String step = "> " + (level == 0 ? own.get(0) : CssSteps.tag(element)).css();
      String position = position(element);
      plain.append(step).append(' ');
      placed.append(step).append(position).append(' ');
      positions += costOf(position);
    }
    double cost = joined(anchor, own.get(0).cost()) + 0.15 * anchor.level();
    add(plain.toString().strip(), cost);
    add(placed.toString().strip(), cost + positions);
  }

  /** With one position, on the target or on a near ancestor, and any depth around it. */
  private void addByOnePosition() {
    for (int level = 0; level < Math.min(LONGEST_CHAIN, line.size()); level++) {
      Element element = line.get(level);
      String position = position(element);
      if (position.isEmpty()) {
        continue;
      }
      Step step = CssSteps.of(element).get(0);
      String below = level == 0 ? "" : " " + own.get(0).css();
      double cost = level == 0 ? step.cost() : 0.3 + (step.cost() + own.get(0).cost()) / 2;
      List<String> positions =
          element.nextElementSibling() == null
              ? List.of(position, ":last-child")
              : List.of(position);
      for (String one : positions) {
        String rest = step.css() + one + below;
        double extra = costOf(one) + (one.equals(position) ? 0 : 0.1);
        add(rest, (inItem ? cost / 2 : cost + 0.5) + extra);
        for (Anchor anchor : anchors) {
          if (anchor.level() > level && !anchor.css().isEmpty()) {
            add(anchor.css() + rest, joined(anchor, cost) + extra);
          }
        }
      }
    }
  }

  private static double costOf(String position) {
    return position.isEmpty() ? 0 : position.startsWith(":first") ? POSITION / 3 : POSITION;
  }

  /** Empty if no sibling has the element's tag. Cells count as columns, whatever their tags. */
  private static String position(Element element) {
    boolean isCell = element.nameIs("td") || element.nameIs("th");
    int before = 0;
    boolean alone = true;
    for (Element at = element.firstElementSibling(); at != null; at = at.nextElementSibling()) {
      Deadline.current().tick();
      if (at.equals(element)) {
        if (!alone) {
          break;
        }
        before = -1;
      } else if (isCell || at.tagName().equals(element.tagName())) {
        alone = false;
        if (before < 0) {
          break;
        }
        before++;
      }
    }
    String kind = isCell ? "child" : "of-type";
    return alone ? "" : before <= 0 ? ":first-" + kind : ":nth-%s(%d)".formatted(kind, before + 1);
  }
}
