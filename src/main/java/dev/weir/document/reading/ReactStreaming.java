package dev.weir.document.reading;

import dev.weir.document.reading.style.OmittedElement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a page that React has streamed late. Each comes in a hidden element, such as {@code
 * <div hidden id="S:0">}. A script then moves it to a placeholder further up, {@code <template
 * id="B:0">}, and removes the fallback that follows that.
 */
final class ReactStreaming {
  private static final Pattern PART = Pattern.compile("(.{0,40})S:(\\p{XDigit}{1,8})");
  private static final Pattern PLACE = Pattern.compile(".{0,40}[BP]:\\p{XDigit}{1,8}");
  private static final Pattern MOVE =
      Pattern.compile("\\$R([CRS])\\(\"([^\"]{1,50})\", ?\"([^\"]{1,50})\"");

  private final IdentityHashMap<Node, Element> byPlaceholder = new IdentityHashMap<>();
  private final Set<String> placed = new HashSet<>();

  ReactStreaming(Node page) {
    Map<String, Element> places = new HashMap<>();
    Map<String, Element> parts = new LinkedHashMap<>();
    Map<String, String> moves = new HashMap<>();
    Map<String, Integer> order = new HashMap<>();
    OmittedElement.visitAll(
        page,
        element -> {
          if (element.nameIs("script") && !parts.isEmpty() && element.data().contains("$R")) {
            for (Matcher move = MOVE.matcher(element.data()); move.find(); ) {
              boolean partFirst = move.group(1).equals("S");
              moves.put(move.group(partFirst ? 2 : 3), move.group(partFirst ? 3 : 2));
            }
          } else if (isPlaceholder(element) || isPart(element)) {
            (isPart(element) ? parts : places).putIfAbsent(element.id(), element);
            order.putIfAbsent(element.id(), order.size());
          }
          return true;
        });
    parts.forEach(
        (id, part) -> {
          String place = moves.getOrDefault(id, PART.matcher(id).replaceFirst("$1B:$2"));
          // A part that comes after its placeholder can never end up within itself.
          if (places.containsKey(place)
              && order.getOrDefault(place, 0) < order.getOrDefault(id, 0)
              && byPlaceholder.putIfAbsent(places.get(place), part) == null) {
            placed.add(id);
          }
        });
  }

  static boolean isPlaceholder(Node node) {
    return node.nameIs("template") && PLACE.matcher(node.attr("id")).matches();
  }

  static boolean hasPlaceholder(List<Node> nodes) {
    for (int i = 0; i < nodes.size(); i++) {
      if (isPlaceholder(nodes.get(i))) {
        return true;
      }
    }
    return false;
  }

  static boolean isPart(Element element) {
    return element.id().contains("S:") && PART.matcher(element.id()).matches();
  }

  /** Null if the page ends before the part has come. */
  @Nullable Element at(Node placeholder) {
    return byPlaceholder.get(placeholder);
  }

  boolean isPlaced(Element part) {
    return placed.contains(part.id());
  }

  /** The index of the last sibling that belongs to the fallback of the placeholder at an index. */
  static int endOfFallback(List<Node> siblings, int placeholder) {
    if (placeholder == 0 || !mark(siblings.get(placeholder - 1)).equals("$?")) {
      return placeholder;
    }
    int at = placeholder;
    for (int depth = 1; depth > 0 && at + 1 < siblings.size(); ) {
      String mark = mark(siblings.get(++at));
      depth += mark.equals("/$") ? -1 : mark.startsWith("$") ? 1 : 0;
    }
    return at;
  }

  private static String mark(Node node) {
    return node instanceof Comment comment ? comment.getData() : "";
  }
}
