package dev.weir.learn.list;

import dev.weir.learn.outline.Outline;
import dev.weir.learn.outline.Part;
import dev.weir.learn.outline.Shape;
import dev.weir.limit.Deadline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Finds the runs of like elements on a page.
 *
 * <p>It works from the top down, on <em>families</em>: elements that play the same part, such as
 * the rows of a grid. The children of a whole family are pooled and sorted into the next families,
 * so the cards of all rows come together. Every element is in one family, which keeps the work
 * linear. A <em>run</em> is those members of a family that also have a like structure, if some of
 * them are siblings.
 */
final class LikeParts {
  /** An element is compared with so many groups at most: those that were joined last. */
  private static final int MOST_COMPARED = 24;

  private static final double ALIKE = 0.7;
  private static final double ALIKE_IF_NAMED_ALIKE = 0.5;

  /** Up to so many siblings with ids in words are different regions, and more are items. */
  private static final int MOST_REGIONS = 4;

  private LikeParts() {}

  /** Each run is in document order, and comes before the runs within its items. */
  static List<List<Part>> runs(Outline outline) {
    List<List<Part>> runs = new ArrayList<>();
    Deque<List<Part>> families = new ArrayDeque<>(List.of(List.of(outline.root())));
    while (!families.isEmpty()) {
      List<Part> children =
          families.remove().stream()
              // Code is no list, but a server's index of files is a pre with links.
              .flatMap(
                  member ->
                      member.children().stream()
                          .filter(child -> child.isLink() || !member.tag().equals("pre")))
              .filter(child -> child.values() > 0 || child.links() > 0 || child.isHidden())
              .toList();
      for (List<Part> family : group(children, LikeParts::areKin)) {
        if (areRegions(family)) {
          family.forEach(region -> families.add(List.of(region)));
        } else {
          families.add(family);
          if (hasSiblings(family)) {
            lookalikes(family).stream().filter(LikeParts::hasSiblings).forEach(runs::add);
          }
        }
      }
    }
    return runs;
  }

  private static boolean areKin(Part one, Part other) {
    if (!one.tag().equals(other.tag())) {
      return false;
    }
    boolean shareName = !Collections.disjoint(one.classes(), other.classes());
    boolean differByState =
        shareName
            && (one.classes().containsAll(other.classes())
                || other.classes().containsAll(one.classes()));
    return one.classes().equals(other.classes())
        || differByState
        || one.shape().likeness(other.shape()) >= (shareName ? ALIKE_IF_NAMED_ALIKE : ALIKE);
  }

  /** Such as {@code #subcategories} and {@code #pages}, whose lists must stay apart. */
  private static boolean areRegions(List<Part> family) {
    return family.size() <= MOST_REGIONS
        && family.stream().allMatch(part -> part.classes().isEmpty() && hasIdInWords(part));
  }

  private static boolean hasIdInWords(Part part) {
    String id = part.element().id();
    return id.length() > 1 && id.chars().noneMatch(Character::isDigit);
  }

  /** Those that resemble the usual member, and then any groups among the others. */
  private static List<List<Part>> lookalikes(List<Part> family) {
    List<Part> filled = family.stream().filter(part -> part.values() + part.links() > 0).toList();
    Shape usual = Shape.usual(filled.stream().map(Part::shape).toList());
    List<Part> like = new ArrayList<>();
    List<Part> unlike = new ArrayList<>();
    for (Part part : filled) {
      (part.shape().likeness(usual) >= ALIKE_IF_NAMED_ALIKE ? like : unlike).add(part);
    }
    List<List<Part>> groups =
        group(unlike, (one, other) -> one.shape().likeness(other.shape()) >= ALIKE);
    groups.add(like);
    return groups;
  }

  /** Each part joins a group whose first or last member it fits, or else starts one. */
  private static List<List<Part>> group(List<Part> parts, BiPredicate<Part, Part> fit) {
    List<List<Part>> groups = new ArrayList<>();
    List<List<Part>> recent = new ArrayList<>();
    for (Part part : parts) {
      Deadline.current().tick();
      int at = 0;
      while (at < recent.size() && !fitsAnEnd(recent.get(at), part, fit)) {
        at++;
      }
      List<Part> group = at < recent.size() ? recent.remove(at) : new ArrayList<>();
      if (group.isEmpty()) {
        groups.add(group);
      }
      group.add(part);
      recent.add(0, group);
      if (recent.size() > MOST_COMPARED) {
        recent.remove(MOST_COMPARED);
      }
    }
    return groups;
  }

  private static boolean fitsAnEnd(List<Part> group, Part part, BiPredicate<Part, Part> fit) {
    return fit.test(group.get(0), part) || fit.test(group.get(group.size() - 1), part);
  }

  private static boolean hasSiblings(List<Part> parts) {
    return parts.stream().map(Part::parent).distinct().count() < parts.size();
  }
}
