package dev.weir.learn.outline;

import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Records that are made of several siblings, such as a {@code dt} and its {@code dd}. */
public final class Records {
  /** With more siblings than this after each item, the items are the headings of sections. */
  private static final int MOST_FOLLOWERS = 4;

  private static final double USUALLY = 0.8;

  private Records() {}

  /**
   * The tags of the siblings that follow nearly every item, up to the last that has content. Empty
   * if each item is a whole record, also where an advert stands between some of them.
   */
  public static List<String> followerTags(List<Part> items) {
    Set<Part> starts = new HashSet<>(items);
    List<String> tags = new ArrayList<>();
    List<Part> reached = items;
    int withContent = 0;
    while (tags.size() <= MOST_FOLLOWERS) {
      Map<String, List<Part>> byTag = new HashMap<>();
      for (Part part : reached) {
        Deadline.current().tick();
        Part next = part.sibling(1);
        if (next != null && !starts.contains(next)) {
          byTag.computeIfAbsent(next.tag(), tag -> new ArrayList<>()).add(next);
        }
      }
      reached =
          byTag.values().stream()
              .filter(same -> same.size() >= USUALLY * items.size())
              .findFirst()
              .orElse(List.of());
      if (reached.isEmpty()) {
        return tags.subList(0, withContent);
      }
      tags.add(reached.get(0).tag());
      if (2 * reached.stream().filter(Records::showsContent).count() > reached.size()) {
        withContent = tags.size();
      }
    }
    return List.of();
  }

  private static boolean showsContent(Part part) {
    return part.values() > 0 && !part.isHidden();
  }
}
