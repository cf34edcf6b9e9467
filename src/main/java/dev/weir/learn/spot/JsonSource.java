package dev.weir.learn.spot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.embedded.AppData;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Json;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssPaths;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * JSON that a query can select: the page or the item itself, or data that the markup embeds.
 *
 * @param selectors the keys that select it, to which a {@code jsonpath} can be added
 */
public record JsonSource(JsonNode json, Supplier<List<Candidate>> selectors, double cost) {
  private static final int MOST_OF_A_KIND = 40;

  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?:\\b(?:var|let|const)\\s++|\\bwindow\\.|(?m:^)[ \\t]{0,40}+)([\\w$.]{3,60}+)\\s*+=\\s*+(?:[\\[{'\"\\d]|JSON\\.parse)");

  static List<JsonSource> in(Scope scope) {
    JsonNode json = scope.json();
    Element root = scope.element();
    if (json != null) {
      return List.of(of(json, Json.object(), 1));
    }
    List<JsonSource> sources = new ArrayList<>();
    if (root instanceof Document && scope.page().format() == PageFormat.HTML) {
      scope.page().itemTypes().stream()
          .limit(MOST_OF_A_KIND)
          .forEach(type -> add(scope, Json.object().put("item", type), 1.3, sources));
      if (AppData.frameworkOf(root) != null) {
        add(scope, Json.object().put("appData", true), 1.7, sources);
      }
      addVariables(scope, root, sources);
    }
    if (root != null) {
      addHolders(scope, root, sources);
    }
    return sources;
  }

  private static JsonSource of(JsonNode json, ObjectNode keys, double cost) {
    return new JsonSource(json, () -> List.of(new Candidate(keys, 0)), cost);
  }

  private static void add(Scope scope, ObjectNode keys, double cost, List<JsonSource> sources) {
    JsonNode json = scope.value(keys);
    if (json != null && !json.isNull()) {
      sources.add(of(json, keys, cost));
    }
  }

  /** Each name is read from its own script, so that the time does not grow with their number. */
  private static void addVariables(Scope scope, Element root, List<JsonSource> sources) {
    int most = sources.size() + MOST_OF_A_KIND;
    for (Element script : root.getElementsByTag("script")) {
      if (script.attr("type").contains("json")) {
        continue;
      }
      ASSIGNMENT
          .matcher(script.data())
          .results()
          .map(found -> found.group(1))
          .distinct()
          .limit(Math.min(script.data().length() > 50_000 ? 3 : 12, most - sources.size()))
          .forEach(
              name -> add(scope.at(script), Json.object().put("variable", name), 2.1, sources));
    }
  }

  /** The scripts and attributes that hold nothing but JSON. */
  private static void addHolders(Scope scope, Element root, List<JsonSource> sources) {
    int most = sources.size() + MOST_OF_A_KIND;
    boolean isApp =
        sources.stream().anyMatch(source -> source.selectors.get().get(0).query().has("appData"));
    for (Iterator<Element> all = root.stream().iterator();
        all.hasNext() && sources.size() < most; ) {
      Element element = all.next();
      Deadline.current().tick();
      if (element.nameIs("script")
          && element.attr("type").endsWith("/json")
          && !(isApp && element.id().startsWith("__"))) {
        addHolder(scope.at(element), () -> CssPaths.to(element, root), sources);
      } else if (element.attributesSize() > 0) {
        for (Attribute attribute : element.attributes()) {
          String name = attribute.getKey();
          if (attribute.getValue().startsWith("{\"") || attribute.getValue().startsWith("[{")) {
            addHolder(
                scope.at(new Match.Attr(element, name, attribute.getValue())),
                () ->
                    CssPaths.to(element, root).stream()
                        .map(path -> path.with("attr", name))
                        .toList(),
                sources);
          }
        }
      }
    }
  }

  private static void addHolder(
      Scope holder, Supplier<List<Candidate>> paths, List<JsonSource> sources) {
    JsonNode json = holder.value(Json.object().put("jsonpath", "$"));
    if (json != null && json.isContainerNode()) {
      sources.add(new JsonSource(json, () -> paths.get().stream().limit(4).toList(), 0.7));
    }
  }
}
