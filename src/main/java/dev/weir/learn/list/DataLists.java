package dev.weir.learn.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.selector.Literals;
import dev.weir.limit.Deadline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Finds the records of a page that is data: JSON, XML, CSV or a workbook. */
final class DataLists {
  private static final int DEEPEST = 8;
  private static final int SAMPLE = 20;

  /** The records of feeds and sitemaps, which are a list even if there is only one. */
  private static final Set<String> FEED_ITEMS =
      Set.of("channel/item", "rdf:RDF/item", "feed/entry", "urlset/url", "sitemapindex/sitemap");

  /** Records at a JSONPath, and how many values they hold. */
  private record Found(String path, long values) {}

  private DataLists() {}

  /** The selector of the array that holds most of the values, or null if none holds half. */
  static @Nullable ObjectNode inJson(JsonNode page, boolean paged) {
    List<Found> found = new ArrayList<>();
    collect(page, "$", 0, found);
    return found.stream()
        .max(Comparator.comparingLong(Found::values))
        .filter(
            best ->
                paged
                    || 2 * best.values() >= countValues(page)
                    || best.path().matches("(?i).*\\.(?:items|results|data|records|hits)\\[\\*]"))
        .map(best -> Json.object().put("jsonpath", best.path()))
        .orElse(null);
  }

  private static void collect(JsonNode node, String path, int depth, List<Found> found) {
    Deadline.current().tick();
    if (depth > DEEPEST || node.isEmpty()) {
      return;
    }
    if (node.isArray()) {
      if (node.get(0).isContainerNode()) {
        // An array of one object is more often a wrapper than a list, if it has a list inside.
        found.add(new Found(path + "[*]", countValues(node) / (node.size() == 1 ? 2 : 1)));
      }
      if (node.size() == 1) {
        collect(node.get(0), path + "[0]", depth + 1, found);
      }
    } else if (isKeyedRecords(node)) {
      found.add(new Found(path + ".*", countValues(node)));
    } else {
      node.properties()
          .forEach(
              member ->
                  collect(
                      member.getValue(),
                      path + Literals.member(member.getKey()),
                      depth + 1,
                      found));
    }
  }

  /** Whether an object holds like records under their ids. */
  private static boolean isKeyedRecords(JsonNode object) {
    List<JsonNode> members = object.valueStream().limit(SAMPLE).toList();
    return members.size() > 2
        && members.stream().allMatch(member -> member.isObject() && member.size() > 1)
        && members.stream()
                .map(member -> member.fieldNames().next() + member.size())
                .distinct()
                .count()
            == 1;
  }

  private static long countValues(JsonNode root) {
    long count = 0;
    Deque<JsonNode> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      Deadline.current().tick();
      JsonNode node = waiting.pop();
      node.forEach(waiting::push);
      count += node.isValueNode() ? 1 : 0;
    }
    return count;
  }

  /** The outermost elements that repeat and hold half of the document, or none. */
  static List<Element> inXml(Element document, boolean paged) {
    List<Element> level = document.children();
    long all = document.stream().count();
    for (int depth = 0; depth < DEEPEST && !level.isEmpty(); depth++) {
      Map<String, List<Element>> byName = new LinkedHashMap<>();
      for (Element parent : level) {
        for (Element child : parent.children()) {
          Deadline.current().tick();
          byName
              .computeIfAbsent(
                  parent.tagName() + "/" + child.tagName(), absent -> new ArrayList<>())
              .add(child);
        }
      }
      List<Element> largest = List.of();
      long most = 0;
      for (Map.Entry<String, List<Element>> named : byName.entrySet()) {
        long size = named.getValue().stream().mapToLong(element -> element.stream().count()).sum();
        if (FEED_ITEMS.contains(named.getKey())) {
          return named.getValue();
        } else if (size > most) {
          largest = named.getValue();
          most = size;
        }
      }
      if (largest.size() > level.size() && (paged || 2 * most >= all - depth - 2)) {
        return largest;
      }
      level = largest;
    }
    return List.of();
  }
}
