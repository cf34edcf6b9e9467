package dev.weir.learn.list;

import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * The CSS selectors that describe all items of a list, by their own names and by those of their
 * ancestors. Each may match other elements too. Their number does not grow with the page.
 */
final class ItemPaths {
  private static final int OWN_STEPS = 4;
  private static final int LEVELS = 14;
  private static final int LONGEST_CHAIN = 4;
  private static final double POSITION = 2;

  /** These tags say that an element is an item, so they need no parent beside them. */
  private static final Set<String> ITEM_TAGS = Set.of("li", "dt", "tr", "article");

  /** A selector with its cost, and with its last step. */
  record Path(String css, double cost, Step own) {}

  /** A way to name the ancestors that are so many levels above the items. */
  private record Anchor(String css, double cost, int level) {}

  private final List<Path> paths = new ArrayList<>();
  private final List<Anchor> anchors = new ArrayList<>();

  /** The tag of the ancestors at each level, from the parents upward. */
  private final List<String> tags = new ArrayList<>();

  private ItemPaths(List<Element> items, Element scope) {
    List<Element> line = parentsOf(items);
    while (!line.isEmpty() && tags.size() < LEVELS && !(line.get(0) instanceof Document)) {
      int level = tags.size() + 1;
      if (line.contains(scope)) {
        anchors.add(new Anchor("", 1.5, level));
        break;
      }
      Element first = line.get(0);
      boolean oneTag = line.stream().allMatch(other -> other.nameIs(first.normalName()));
      tags.add(oneTag ? CssSteps.tag(first).css() : "*");
      addAnchors(line, level);
      line = parentsOf(line);
    }
  }

  /** Cheapest first. */
  static List<Path> to(List<Element> items, Element scope) {
    ItemPaths all = new ItemPaths(items, scope);
    ownSteps(items).forEach(all::addPaths);
    all.paths.sort(Comparator.comparingDouble(Path::cost));
    return all.paths;
  }

  private static List<Step> ownSteps(List<Element> items) {
    List<Step> shared = SharedSteps.of(items);
    Set<Step> steps = new LinkedHashSet<>(shared.subList(0, Math.min(OWN_STEPS, shared.size())));
    Step tag = CssSteps.tag(items.get(0));
    steps.add(shared.contains(tag) ? tag : new Step("*", "*", 4));
    shared.stream().filter(step -> step.cost() > tag.cost()).limit(2).forEach(steps::add);
    return List.copyOf(steps);
  }

  private static List<Element> parentsOf(List<Element> elements) {
    Set<Element> parents = new LinkedHashSet<>();
    for (Element element : elements) {
      Deadline.current().tick();
      if (element.parent() != null) {
        parents.add(element.parent());
      }
    }
    return List.copyOf(parents);
  }

  private void addAnchors(List<Element> line, int level) {
    Element first = line.get(0);
    // The classes of the body describe one page.
    if (first.nameIs("body") || first.nameIs("html")) {
      anchors.add(new Anchor(first.normalName(), 3.5, level));
      return;
    }
    String tag = tags.get(level - 1);
    List<Step> steps =
        SharedSteps.of(line).stream()
            // "table.prices" reads better than ".prices", and "div.prices" does not.
            .filter(
                step ->
                    tag.equals("table")
                        ? !step.css().startsWith(".")
                        : !step.css().startsWith(tag + "."))
            .filter(step -> !step.css().equals("div") && !step.css().equals("span"))
            .limit(3)
            .toList();
    steps.forEach(step -> anchors.add(new Anchor(step.css(), step.cost(), level)));
    if (line.size() == 1) {
      addAnchorsByPlace(first, steps.isEmpty() ? CssSteps.tag(first) : steps.get(0), level);
    }
  }

  /** For one of several like containers: by the element before it, or else by its position. */
  private void addAnchorsByPlace(Element container, Step step, int level) {
    Element before = container.previousElementSibling();
    if (before != null) {
      Step mark = CssSteps.of(before).get(0);
      if (mark.cost() <= CssSteps.TELLING) {
        anchors.add(
            new Anchor(
                mark.css() + " + " + step.css(), 1.5 + (mark.cost() + step.cost()) / 2, level));
      }
    }
    int earlier = 0;
    for (; before != null; before = before.previousElementSibling()) {
      Deadline.current().tick();
      earlier += before.tagName().equals(container.tagName()) ? 1 : 0;
    }
    String position = earlier == 0 ? ":first-of-type" : ":nth-of-type(" + (earlier + 1) + ")";
    anchors.add(new Anchor(step.css() + position, step.cost() + 2 * POSITION, level));
  }

  private void addPaths(Step own) {
    boolean telling = own.cost() <= CssSteps.TELLING;
    // A bare tag matches too much on some other page, even if it is exact on this one.
    paths.add(new Path(own.css(), own.cost() + (telling ? 0 : 1), own));
    for (Anchor near : anchors) {
      List<Path> below = new ArrayList<>();
      double cost = 0.4 + (near.cost() + own.cost()) / 2 + 0.04 * near.level();
      if (!near.css().isEmpty()) {
        double loose = telling ? 0 : ITEM_TAGS.contains(own.css()) ? 0.2 : 0.7;
        below.add(new Path(near.css() + " " + own.css(), cost + loose, own));
      }
      if (near.level() <= LONGEST_CHAIN) {
        double steps =
            near.level() == 2 && own.css().equals("tr") ? 0.1 : 0.01 + 0.3 * (near.level() - 1);
        below.add(new Path(chain(near, own), cost + steps, own));
      }
      paths.addAll(below);
      for (Anchor far : anchors) {
        if (far.level() > near.level() && near.level() <= LONGEST_CHAIN && !far.css().isEmpty()) {
          for (Path path : below) {
            double more = 0.2 + far.cost() / 3 + 0.02 * far.level();
            String between =
                far.level() == near.level() + 1 && near.cost() > CssSteps.TELLING ? " > " : " ";
            paths.add(new Path(far.css() + between + path.css(), path.cost() + more, own));
          }
        }
      }
    }
  }

  private String chain(Anchor anchor, Step own) {
    StringBuilder css = new StringBuilder(anchor.css());
    for (int level = anchor.level() - 1; level > 0; level--) {
      css.append(" > ").append(tags.get(level - 1));
    }
    return css.append(" > ").append(own.css()).toString().strip();
  }
}
