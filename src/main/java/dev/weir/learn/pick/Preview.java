package dev.weir.learn.pick;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Problem;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Drafts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * What a query gives on its own page, and which elements give that. It loads no other page, so a
 * field with a {@code follow} shows its link.
 *
 * @param rows the first few
 * @param elements by field, those that give its values
 * @param next the links to further pages
 * @param followed the first link that the query follows, if it does
 */
public record Preview(
    List<JsonNode> rows,
    int total,
    Map<String, Integer> filled,
    List<Problem> problems,
    List<Element> items,
    Map<String, List<Element>> elements,
    List<Element> next,
    @Nullable String followed) {
  private static final int MOST_ROWS = 100;
  private static final int MOST_MARKED = 500;
  private static final List<String> BEYOND_PAGE = List.of("next", "render", "output");

  /** Throws a {@link Fault} if the query fails on the page. */
  public static Preview of(Sample page, JsonNode query) {
    FieldLayout layout = FieldLayout.of(query.isArray() ? query.get(0) : query);
    ObjectNode fields = Json.object();
    layout.fields().forEachEntry((name, field) -> fields.set(name, onThisPage(field)));
    List<Problem> problems = new ArrayList<>();
    List<JsonNode> rows = new ArrayList<>();
    List<String> links = new ArrayList<>();
    if (!fields.isEmpty() || layout.follows()) {
      page.whole()
          .run(ownPart(layout, fields))
          .forEach(found -> take(found, rows, links, problems));
    }
    List<Scope> scopes = layout.scopes(page).stream().limit(MOST_MARKED).toList();
    Map<String, Integer> filled = new LinkedHashMap<>();
    Map<String, List<Element>> elements = new LinkedHashMap<>();
    fields.forEachEntry(
        (name, field) -> {
          filled.put(name, (int) rows.stream().filter(row -> hasValue(row.path(name))).count());
          elements.put(
              name,
              scopes.stream()
                  .flatMap(scope -> Pointed.takenBy(field, scope).stream())
                  .limit(MOST_MARKED)
                  .toList());
        });
    JsonNode next = layout.query().path("next");
    return new Preview(
        rows.subList(0, Math.min(MOST_ROWS, rows.size())),
        rows.size(),
        filled,
        problems,
        layout.isList()
            ? scopes.stream().map(Scope::element).filter(Objects::nonNull).toList()
            : List.of(),
        elements,
        next.isMissingNode() ? List.of() : Pointed.takenBy(next, page.whole()),
        links.isEmpty() ? null : links.get(0));
  }

  private static boolean hasValue(JsonNode value) {
    return !value.isMissingNode() && !Drafts.isEmpty(value);
  }

  private static JsonNode onThisPage(JsonNode field) {
    if (field.isArray()) {
      return Json.array().addAll(field.valueStream().map(Preview::onThisPage).toList());
    } else if (!field.isObject()) {
      return field;
    }
    ObjectNode own = Queries.keys(field).remove(FieldLayout.FOLLOWING).without(BEYOND_PAGE);
    if (field.has("follow")) {
      own.put("as", "link");
    } else if (field.has("fields")) {
      ObjectNode fields = own.putObject("fields");
      field.get("fields").forEachEntry((name, inner) -> fields.set(name, onThisPage(inner)));
    }
    return own;
  }

  /** A list of linked pages is shown as rows too. */
  private static ObjectNode ownPart(FieldLayout layout, ObjectNode fields) {
    ObjectNode own = layout.withFields(fields).query().without(BEYOND_PAGE);
    if (layout.follows()) {
      own.put("follow", ".");
      if (fields.isEmpty()) {
        own.remove("keep");
      }
      if (own.remove("all") != null) {
        own.put("each", true);
      }
    }
    return own;
  }

  private static void take(
      Found found, List<JsonNode> rows, List<String> links, List<Problem> problems) {
    if (found instanceof Found.Answer answer && answer.holes().isEmpty()) {
      rows.addAll(Json.oneOrMany(Drafts.finish(answer.value(), "value", "", problems)));
    } else if (found instanceof Found.Onward onward) {
      rows.add(onward.link().keep());
      links.add(onward.link().url().shown());
      problems.addAll(onward.problems());
    } else if (found instanceof Found.Miss miss) {
      problems.add(new Problem("", "", miss.reason(), miss.message()));
    }
  }
}
