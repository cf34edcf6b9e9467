package dev.weir.document.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Reads the microdata of a page into the shape of JSON-LD. For one thread. */
final class Microdata {
  private static final Set<String> WITH_HREF = Set.of("a", "area", "link");
  private static final Set<String> WITH_SRC =
      Set.of("audio", "embed", "iframe", "img", "source", "track", "video");

  private final Element root;
  private final BiFunction<String, Element, String> links;
  private final Expansion expansion;
  private @Nullable Map<String, Element> byId;

  /** {@code links} makes a link absolute, and {@code length} is the page's size. */
  Microdata(Element root, BiFunction<String, Element, String> links, long length) {
    this.root = root;
    this.links = links;
    expansion = new Expansion("the page's microdata", length);
  }

  /** Pages often leave out {@code itemscope} beside a type. */
  static boolean isItem(Element element) {
    return element.hasAttr("itemscope") || element.hasAttr("itemtype");
  }

  static List<String> types(Element item) {
    return words(item.attr("itemtype"));
  }

  ObjectNode read(Element item) {
    return expansion.within(item, () -> build(item));
  }

  private ObjectNode build(Element item) {
    ObjectNode json = Json.object();
    types(item).forEach(type -> add(json, "@type", TextNode.valueOf(SchemaItems.shortName(type))));
    if (item.hasAttr("itemid")) {
      json.put("@id", links.apply(item.attr("itemid"), item));
    }
    Set<List<String>> said = new HashSet<>();
    for (Element property : properties(item)) {
      for (String name : words(property.attr("itemprop"))) {
        JsonNode value =
            isItem(property) ? read(property) : expansion.leaf(TextNode.valueOf(text(property)));
        // Pages say the same twice, as for two widths of screen.
        if (value.isObject() || said.add(List.of(name, value.asText()))) {
          add(json, SchemaItems.shortName(name), value);
        }
      }
    }
    return json;
  }

  /** Those of an item within this one are its own. */
  private List<Element> properties(Element item) {
    Deque<Element> waiting = new ArrayDeque<>(item.children());
    words(item.attr("itemref")).stream()
        .map(this::byId)
        .filter(Objects::nonNull)
        .forEach(waiting::add);
    Set<Element> seen = new HashSet<>(Set.of(item));
    List<Element> properties = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Element next = waiting.pop();
      expansion.step();
      if (!seen.add(next)) {
        continue;
      } else if (next.hasAttr("itemprop")) {
        properties.add(next);
      }
      for (Element child = next.lastElementChild();
          child != null && !isItem(next);
          child = child.previousElementSibling()) {
        waiting.push(child);
      }
    }
    return properties;
  }

  private @Nullable Element byId(String id) {
    if (byId == null) {
      byId =
          root.root().stream()
              .filter(element -> element.hasAttr("id"))
              .collect(Collectors.toMap(Element::id, element -> element, (first, later) -> first));
    }
    return byId.get(id);
  }

  private String text(Element property) {
    String tag = property.normalName();
    String link =
        WITH_HREF.contains(tag)
            ? "href"
            : WITH_SRC.contains(tag) ? "src" : tag.equals("object") ? "data" : "";
    String stated =
        tag.equals("time")
            ? "datetime"
            : tag.equals("data") || tag.equals("meter") ? "value" : "content";
    // A name on a link is meant to be its text, and search engines read it so.
    boolean isName = tag.equals("a") && property.attr("itemprop").matches("name|headline");
    if (property.hasAttr("content") || property.hasAttr(stated)) {
      return property.attr(property.hasAttr(stated) ? stated : "content").strip();
    }
    return !link.isEmpty() && property.hasAttr(link) && !isName
        ? links.apply(property.attr(link), property)
        : Nodes.text(property, Deadline.current());
  }

  /** A property that comes again becomes a list. */
  private static void add(ObjectNode item, String name, JsonNode value) {
    JsonNode before = item.get(name);
    if (before instanceof ArrayNode list) {
      list.add(value);
    } else {
      item.set(name, before == null ? value : Json.array().add(before).add(value));
    }
  }

  private static List<String> words(String text) {
    return text.isBlank() ? List.of() : Stream.of(text.strip().split("\\s+")).distinct().toList();
  }
}
