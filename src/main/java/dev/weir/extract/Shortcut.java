package dev.weir.extract;

import dev.weir.extract.tree.Body;
import dev.weir.extract.tree.Descent;
import dev.weir.extract.tree.Goal;
import dev.weir.extract.xpath.XPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out whether a query's answer rests on first matches alone, so that an HTML page need only
 * be parsed until those are settled. Immutable.
 */
final class Shortcut {
  private record Aim(Selection selection, Descent descent, boolean readsRootAttributes) {}

  private final List<Aim> aims = new ArrayList<>();
  private final boolean links;
  private final boolean watched;

  Shortcut(Part root) {
    links =
        root.onPage()
            .anyMatch(
                p ->
                    p.take() instanceof Take.Follow
                        || (p.take() instanceof Take.Value value && value.as() == Take.As.LINK));
    watched = anyCss(root.onPage(), Css::mayRunAway);
    if (!collect(root)) {
      aims.clear();
    }
  }

  private static boolean anyCss(Stream<Part> parts, Predicate<Css> test) {
    return parts.map(part -> part.selection().css()).anyMatch(css -> css != null && test.test(css));
  }

  /** Adds the aims of a part that runs on the whole page. False if it may need all of the page. */
  private boolean collect(Part part) {
    Selection selection = part.selection();
    if (part.isList()) {
      return part.choices().stream().allMatch(this::collect);
    }
    if (part.count() != Part.Count.FIRST || selection.jsonpath() != null) {
      return false;
    }
    if (selection.isSelf()) {
      boolean takesPage =
          part.take() instanceof Take.Value
              || (part.take() instanceof Take.Follow follow && follow.target().url() == null);
      return !takesPage && part.children().stream().allMatch(this::collect);
    }
    XPath xpath = selection.xpath();
    if (xpath != null && !xpath.readsFocus()) {
      return true;
    }
    Descent descent = selection.descent();
    // A keep may be added to on the way here, and the search runs before any of that.
    if (descent == null
        || (xpath != null && xpath.readsKeep())
        || Confinement.stray(part, false) != null) {
      return false;
    }
    boolean narrowsRoot =
        selection.attr() != null
            && Stream.of(Descent.ANY, "html", "body").anyMatch(descent.names()::contains);
    boolean looksUp = anyCss(part.children().stream().flatMap(Part::onPage), Css::looksAround);
    aims.add(new Aim(selection, descent, descent.readsRootAttributes() || narrowsRoot || looksUp));
    return true;
  }

  /** With {@code shortcuts} off, jsoup parses the page whole. */
  Body.Needs needs(Visit visit, boolean shortcuts) {
    List<Goal> goals = new ArrayList<>();
    for (Aim aim : shortcuts ? aims : List.<Aim>of()) {
      goals.add(
          new Goal(
              aim.descent(),
              aim.readsRootAttributes(),
              document -> aim.selection().firstElement(document, visit)));
    }
    return new Body.Needs(goals, links, watched, shortcuts);
  }
}
