package dev.weir.document.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** The schema.org items of a page, from its JSON-LD and its microdata. For one thread. */
public final class SchemaItems {
  private static final Pattern VOCABULARY =
      Pattern.compile("(?i)^(https?://(www\\.)?schema\\.org/|schema:)");

  private final Element root;
  private final JsonLd jsonLd;
  private final Microdata microdata;

  /** An item, and how many other items hold it. */
  private record Placed(JsonNode item, int depth) {}

  /**
   * For those at or below an element. {@code links} makes a link absolute, and {@code length} is
   * the page's size.
   */
  public SchemaItems(
      Element root, BiFunction<String, Element, String> links, long length, HeapShare heap) {
    this.root = root;
    jsonLd = new JsonLd(root, heap);
    microdata = new Microdata(root, links, length);
  }

  /** A type or a property without its vocabulary's address. */
  public static String shortName(String name) {
    return VOCABULARY.matcher(name.strip()).replaceFirst("");
  }

  /** The types of the items that no other holds. */
  public List<String> outerTypes() {
    List<JsonNode> outer = new ArrayList<>();
    jsonLd.blocks.forEach(
        block -> collect(block, 0, type -> true, (item, depth) -> outer.add(item)));
    return Stream.concat(
            outer.stream().flatMap(SchemaItems::types),
            root.stream()
                .filter(element -> !element.hasAttr("itemprop"))
                .flatMap(element -> Microdata.types(element).stream()))
        .map(SchemaItems::shortName)
        .distinct()
        .toList();
  }

  /**
   * The items of these types, the outer ones first. One within another of them is only a part of
   * that. Last comes an unreadable match for each block of JSON-LD that is broken and names such a
   * type.
   */
  public List<Match> of(List<String> wanted) {
    Predicate<String> isWanted =
        type -> wanted.stream().anyMatch(shortName(type)::equalsIgnoreCase);
    List<Placed> found = new ArrayList<>();
    Set<JsonNode> known = new HashSet<>();
    for (JsonNode block : jsonLd.blocks) {
      collect(
          block,
          0,
          isWanted,
          (item, depth) -> {
            // Pages repeat whole blocks, and an item with an id may be spelled out in several
            // places.
            JsonNode first = jsonLd.first(item);
            if (!JsonLd.isReference(item)
                && (known.add(first) || (depth > 0 && !item.has("@id")))) {
              found.add(new Placed(jsonLd.resolved(first), depth));
            }
          });
    }
    Predicate<JsonNode> isInJsonLd = among(found.stream().map(Placed::item).toList());
    collect(
        root,
        0,
        isWanted,
        (item, depth) -> {
          if (!isInJsonLd.test(item)) {
            found.add(new Placed(item, depth));
          }
        });
    return Stream.concat(
            found.stream()
                .sorted(Comparator.comparingInt(Placed::depth))
                .<Match>map(placed -> new Match.Value(placed.item())),
            jsonLd.broken.stream()
                .filter(text -> wanted.stream().anyMatch(type -> text.contains(type + "\"")))
                .map(
                    text ->
                        new Match.Unreadable(
                            "the page has JSON-LD for such an item that is not well-formed JSON")))
        .toList();
  }

  private static void collect(
      JsonNode json, int depth, Predicate<String> isWanted, ObjIntConsumer<JsonNode> out) {
    if (types(json).anyMatch(isWanted)) {
      out.accept(json, depth);
    } else {
      json.forEach(member -> collect(member, json.has("@type") ? depth + 1 : depth, isWanted, out));
    }
  }

  private void collect(
      Element element, int depth, Predicate<String> isWanted, ObjIntConsumer<JsonNode> out) {
    if (Microdata.types(element).stream().anyMatch(isWanted)) {
      // One that is no property of the items around it stands by itself.
      out.accept(microdata.read(element), element.hasAttr("itemprop") ? depth : 0);
    } else {
      element
          .children()
          .forEach(
              child ->
                  collect(child, Microdata.isItem(element) ? depth + 1 : depth, isWanted, out));
    }
  }

  private static Stream<String> types(JsonNode json) {
    return json.has("@type")
        ? Json.oneOrMany(json.get("@type")).stream().map(JsonNode::asText)
        : Stream.empty();
  }

  private static List<String> labels(JsonNode item) {
    return Stream.of("name", "headline")
        .map(key -> item.path(key).asText().strip())
        .filter(label -> !label.isEmpty())
        .toList();
  }

  /** Tests whether an item is one of these: by its sku if both have one, and else by its name. */
  private static Predicate<JsonNode> among(List<JsonNode> items) {
    Set<String> skus = new HashSet<>();
    Set<String> labels = new HashSet<>();
    Set<String> labelsWithoutSku = new HashSet<>();
    for (JsonNode item : items) {
      labels.addAll(labels(item));
      if (sku(item).isEmpty()) {
        labelsWithoutSku.addAll(labels(item));
      } else {
        skus.add(sku(item));
      }
    }
    return item ->
        skus.contains(sku(item))
            || labels(item).stream()
                .anyMatch((sku(item).isEmpty() ? labels : labelsWithoutSku)::contains);
  }

  private static String sku(JsonNode item) {
    return item.path("sku").asText().strip();
  }
}
