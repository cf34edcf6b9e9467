package dev.weir.learn.pick;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Problem;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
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
  private static final List<String> ONWARD =
      List.of(
          "follow", "url", "request", "submit", "only", "except", "next", "keep", "render",
          "output");

  /** Throws a {@link Fault} if the query fails on the page. */
  public static Preview of(Sample page, JsonNode query) {
    FieldLayout layout = FieldLayout.of(query.isArray() ? query.get(0) : query);
    ObjectNode fields = Json.object();
    layout.fields().forEachEntry((name, field) -> fields.set(name, onThisPage(field)));
    if (layout.follows() && fields.isEmpty()) {
      fields.set("link", Json.object().put("as", "link"));
    }
    ObjectNode own = layout.query().deepCopy().without(ONWARD);
    List<Problem> problems = new ArrayList<>();
    List<JsonNode> rows = new ArrayList<>();
    if (!fields.isEmpty()) {
      page.whole()
          .values(own.set("fields", fields), problems)
          .forEach(value -> rows.addAll(Json.oneOrMany(value)));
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
        layout.follows() ? followed(layout, rows) : null);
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
    ObjectNode own = Queries.keys(field).without(ONWARD);
    if (field.has("follow")) {
      own.put("as", "link");
    } else if (field.has("fields")) {
      ObjectNode fields = own.putObject("fields");
      field.get("fields").forEachEntry((name, inner) -> fields.set(name, onThisPage(inner)));
    }
    return own;
  }

  private static @Nullable String followed(FieldLayout layout, List<JsonNode> rows) {
    String field = layout.query().path("url").asText("{link}").replaceFirst("^\\{(.*)}$", "$1");
    return rows.stream()
        .map(row -> row.path(field).textValue())
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
