package dev.weir.document.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.limit.Deadline;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/**
 * An element as JSON: {@code @name} for an attribute, a key for each kind of child (a list if it
 * repeats), and {@code #text} for its own text. A child with nothing but text is that text.
 */
public final class ElementJson {
  private static final int MAX_DEPTH = 100;

  private ElementJson() {}

  public static ObjectNode of(Element element) {
    return object(element, 0);
  }

  private static ObjectNode object(Element element, int depth) {
    if (depth > MAX_DEPTH) {
      throw new Fault(
          Reason.TOO_LARGE,
          "as: json passes its limit of " + MAX_DEPTH + " nested elements; select a deeper one");
    }
    Deadline deadline = Deadline.current();
    ObjectNode object = Json.object();
    if (element.attributesSize() > 0) {
      for (Attribute attribute : element.attributes()) {
        if (!isDeclaration(attribute.getKey())) {
          object.put("@" + attribute.getKey(), attribute.getValue());
        }
      }
    }
    StringBuilder own = new StringBuilder();
    for (Node at = element.firstChild(); at != null; at = at.nextSibling()) {
      deadline.tick();
      if (at instanceof Element child) {
        add(object, child.tagName(), simplest(object(child, depth + 1)));
        own.append(' ');
      } else if (Nodes.isText(at)) {
        own.append(at.nodeValue());
      }
    }
    String text = Nodes.collapse(own.toString());
    return text.isEmpty() ? object : object.put("#text", text);
  }

  /** Whether an attribute's name makes it a namespace declaration. */
  public static boolean isDeclaration(String name) {
    return name.equals("xmlns") || name.startsWith("xmlns:");
  }

  private static JsonNode simplest(ObjectNode object) {
    if (object.isEmpty()) {
      return object.textNode("");
    }
    return object.size() == 1 && object.has("#text") ? object.get("#text") : object;
  }

  private static void add(ObjectNode object, String name, JsonNode value) {
    JsonNode before = object.putIfAbsent(name, value);
    if (before instanceof ArrayNode list) {
      list.add(value);
    } else if (before != null) {
      object.putArray(name).add(before).add(value);
    }
  }
}
