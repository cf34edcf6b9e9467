package dev.weir.learn.pick;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import java.util.List;
import java.util.Map;

/**
 * The query for one page as a selector with named fields, which is the form that clicks change.
 * Beside {@code follow}, the page's own fields are those of {@code keep}.
 *
 * @param query shared, so never changed
 */
public record FieldLayout(ObjectNode query) {
  /** The keys that say which linked page to load, and what to take there. */
  static final List<String> FOLLOWING =
      List.of("keep", "url", "request", "submit", "only", "except", "follow");

  /** A query that gives one value gets a field for it. Nothing at all is a query with no fields. */
  public static FieldLayout of(JsonNode query) {
    if (query.isMissingNode()) {
      return new FieldLayout(Json.object());
    } else if (query.isArray()) {
      throw Fault.invalid("", "a list of fallbacks can only be changed in the YAML");
    }
    ObjectNode keys = Queries.keys(query);
    if (!keys.has("fields") && !keys.has("follow")) {
      boolean isList = Queries.isList(keys);
      ObjectNode value = isList ? Queries.valueOfItem(keys) : Queries.value(keys);
      keys.remove(value.propertyStream().map(Map.Entry::getKey).toList());
      keys.putObject("fields").set("value", value.isEmpty() ? TextNode.valueOf(".") : value);
    }
    return new FieldLayout(keys);
  }

  public boolean isList() {
    return Queries.isList(query);
  }

  public boolean follows() {
    return query.has("follow");
  }

  private String key() {
    return follows() ? "keep" : "fields";
  }

  /** A copy. */
  public ObjectNode fields() {
    return query.get(key()) instanceof ObjectNode fields ? fields.deepCopy() : Json.object();
  }

  /** Where its fields start on this page: each item, the one match, or the whole page. */
  List<Scope> scopes(Sample page) {
    ObjectNode selector = Queries.selector(query);
    if (selector.isEmpty()) {
      return List.of(page.whole());
    }
    return page.whole().matches(selector).stream()
        .limit(isList() ? Long.MAX_VALUE : 1)
        .map(page.whole()::at)
        .toList();
  }

  /** The same values with no selector around the fields, if that selector gives JSON. */
  FieldLayout withoutItem() {
    ObjectNode selector = Queries.selector(query);
    ObjectNode fields = fields();
    if (isList() || !selector.has("item") || selector.size() > 1) {
      return this;
    }
    fields().forEachEntry((name, field) -> fields.set(name, inItem(selector, field)));
    return without("item").withFields(fields);
  }

  private static JsonNode inItem(ObjectNode item, JsonNode field) {
    return field.isArray()
        ? Json.array().addAll(field.valueStream().map(choice -> inItem(item, choice)).toList())
        : item.deepCopy().setAll(Queries.keys(field));
  }

  FieldLayout withField(String name, JsonNode field) {
    return withFields(fields().set(name, field));
  }

  FieldLayout withFields(ObjectNode fields) {
    return new FieldLayout(Queries.keys(query).set(key(), fields));
  }

  /** With other keys, which stand before the fields. */
  public FieldLayout with(ObjectNode keys) {
    ObjectNode changed = Queries.keys(query).without(List.of("keep", "url", "fields", "follow"));
    return new FieldLayout(changed.<ObjectNode>setAll(keys).<ObjectNode>setAll(query).setAll(keys));
  }

  public FieldLayout without(String... keys) {
    return new FieldLayout(Queries.keys(query).without(List.of(keys)));
  }

  public FieldLayout withoutField(String name) {
    if (query.path("url").asText().contains("{" + name + "}")) {
      throw Fault.invalid(
          "", name + " is the link that the recipe follows; stop following it first");
    }
    ObjectNode fields = fields().without(name);
    if (fields.isEmpty() && !follows()) {
      throw Fault.invalid("", "that is the only field; add another first, or start over");
    }
    return fields.isEmpty() ? without(key()) : withFields(fields);
  }

  public FieldLayout renamed(String name, String newName) {
    if (newName.isBlank() || (!newName.equals(name) && fields().has(newName))) {
      throw Fault.invalid("", "a field needs a name of its own");
    }
    ObjectNode fields = Json.object();
    fields().forEachEntry((old, field) -> fields.set(old.equals(name) ? newName : old, field));
    ObjectNode changed = withFields(fields).query;
    if (changed.has("url")) {
      changed.put(
          "url", changed.get("url").asText().replace("{" + name + "}", "{" + newName + "}"));
    }
    return new FieldLayout(changed);
  }

  /**
   * Each result then comes from the page that this field links to, and keeps the present fields.
   */
  FieldLayout following(String link, JsonNode query) {
    ObjectNode changed = Queries.keys(this.query).remove(FOLLOWING).without("fields");
    ObjectNode kept =
        this.query.get("keep") instanceof ObjectNode old ? old.deepCopy() : Json.object();
    changed.set("keep", kept.setAll(fields()));
    return new FieldLayout(changed.put("url", "{" + link + "}").set("follow", query));
  }

  public FieldLayout notFollowing() {
    ObjectNode fields = fields();
    FieldLayout rest = new FieldLayout(Queries.keys(query).without(FOLLOWING));
    return rest.withFields(
        fields.isEmpty() ? fields.set("link", Json.object().put("as", "link")) : fields);
  }
}
