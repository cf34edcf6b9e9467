package dev.weir.learn.column;

import dev.weir.learn.outline.Outline;
import dev.weir.learn.outline.Part;
import dev.weir.learn.page.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The items whose columns are sought.
 *
 * @param parts the items, or a sample of a very long list
 * @param followers how many siblings after each item belong to its record
 */
record Items(Scope page, Outline outline, List<Part> parts, int followers) {
  int size() {
    return parts.size();
  }

  Scope scope(int item) {
    return page.at(parts.get(item).element());
  }

  List<Scope> scopes() {
    return IntStream.range(0, size()).mapToObj(this::scope).toList();
  }

  /** From this part up to the item or the later sibling that holds it. */
  List<Part> lineUp(Part inner, int item) {
    Part container = parts.get(item).parent();
    List<Part> line = new ArrayList<>();
    for (Part at = inner; at != null && !at.equals(container); at = at.parent()) {
      line.add(at);
    }
    return line;
  }

  /** A slot for the items, and one for each of the later siblings of their records. */
  List<TemplateSlot> roots() {
    Set<Part> starts = new HashSet<>(parts);
    List<TemplateSlot> roots = Stream.generate(TemplateSlot::new).limit(followers + 1L).toList();
    for (int item = 0; item < size(); item++) {
      Part part = parts.get(item);
      for (int distance = 0; distance <= followers && part != null; distance++) {
        roots.get(distance).cells.put(item, part);
        Part next = part.sibling(1);
        part = starts.contains(next) ? null : next;
      }
    }
    return roots.stream().filter(root -> !root.cells.isEmpty()).toList();
  }
}
