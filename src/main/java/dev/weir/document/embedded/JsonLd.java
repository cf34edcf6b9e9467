package dev.weir.document.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.JsonText;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;

/** The JSON-LD of a page. For one thread. */
final class JsonLd {
  /** A page's graph links everything to everything, so references are followed only so far. */
  private static final int MOST_HOPS = 3;

  private static final List<String> IDENTITY = List.of("@type", "sku", "name", "headline");
  private static final Pattern ENTITY = Pattern.compile("&#?\\w{1,32};");

  final List<JsonNode> blocks = new ArrayList<>();

  /** The texts of the blocks that are not JSON. */
  final List<String> broken = new ArrayList<>();

  private final Map<String, ObjectNode> byId = new HashMap<>();

  /** For each further description of an item, the first. */
  private final IdentityHashMap<JsonNode, JsonNode> wholes = new IdentityHashMap<>();

  /** For each first description, the same with what the further ones add. */
  private final IdentityHashMap<JsonNode, ObjectNode> additions = new IdentityHashMap<>();

  private final Expansion expansion;

  JsonLd(Element root, HeapShare heap) {
    long length = 0;
    for (Element script : root.getElementsByTag("script")) {
      String text = script.data();
      if (script.attr("type").strip().toLowerCase(Locale.ROOT).startsWith("application/ld+json")
          && !text.isBlank()) {
        length += text.length();
        if (JsonText.embedded(text, heap) instanceof Match.Value value) {
          blocks.add(value.json());
          index(value.json());
        } else {
          broken.add(text);
        }
      }
    }
    expansion = new Expansion("the page's JSON-LD", length);
  }

  /**
   * Plug-ins each describe their part of an item under its id. But some templates give one id to
   * all items.
   */
  private void index(JsonNode json) {
    json.valueStream().toList().forEach(this::index);
    if (json instanceof ObjectNode part && part.path("@id").isTextual() && !isReference(part)) {
      ObjectNode whole = byId.get(part.get("@id").textValue());
      if (whole == null) {
        byId.put(part.get("@id").textValue(), part);
      } else if (IDENTITY.stream()
          .noneMatch(
              key -> part.has(key) && whole.has(key) && !part.get(key).equals(whole.get(key)))) {
        wholes.put(part, whole);
        part.forEachEntry(
            additions.computeIfAbsent(whole, first -> Json.object().setAll(whole))::putIfAbsent);
      }
    }
  }

  /** The first description of the same item. */
  JsonNode first(JsonNode item) {
    return wholes.getOrDefault(item, item);
  }

  /** Whether it only names an item that is described elsewhere. */
  static boolean isReference(JsonNode json) {
    return json.has("@id") && json.size() == (json.has("@type") ? 2 : 1);
  }

  /** The item with its references filled in, apart from those that lead back. */
  JsonNode resolved(JsonNode item) {
    return resolve(item, 0);
  }

  private JsonNode resolve(JsonNode json, int hops) {
    JsonNode named =
        hops < MOST_HOPS && isReference(json) ? byId.get(json.get("@id").asText()) : null;
    if (named != null && !expansion.isOpen(named)) {
      return resolve(named, hops + 1);
    } else if (!json.isContainerNode()) {
      return expansion.leaf(json.isTextual() ? unescaped(json) : json);
    } else if (expansion.isOpen(json)) {
      return Json.object().set("@id", json.get("@id")); // A reference has led to what holds it.
    }
    return expansion.within(
        json,
        () ->
            json.isObject()
                ? expansion.object(
                    additions.containsKey(json) ? additions.get(json) : json,
                    member -> resolve(member, hops))
                : Expansion.list(json, member -> resolve(member, hops)));
  }

  /** Templates escape these texts as they do the page's, and search engines undo that. */
  private static JsonNode unescaped(JsonNode text) {
    return text.textValue().indexOf('&') < 0
        ? text
        : TextNode.valueOf(
            ENTITY
                .matcher(text.textValue())
                .replaceAll(
                    entity ->
                        Matcher.quoteReplacement(Parser.unescapeEntities(entity.group(), true))));
  }
}
