package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place in a result that a column takes its values from. */
public record ResultField(Part part, String name) {
  public static final ResultField ID = new ResultField(Part.RESULT, "id");
  public static final ResultField URL = new ResultField(Part.RESULT, "url");
  public static final ResultField PROBLEMS = new ResultField(Part.RESULT, "problems");

  /** The whole value, where it is not an object. */
  public static final ResultField WHOLE_VALUE = new ResultField(Part.RESULT, "value");

  public static final ResultField RESULT_ID = new ResultField(Part.RESULT, "resultId");
  static final ResultField FETCHED_AT = new ResultField(Part.RESULT, "fetchedAt");

  /** The kept values that have no column of their own. */
  static final ResultField OTHER_KEEP = new ResultField(Part.RESULT, RowType.OTHER_KEEP);

  /** What a user's table is given if it has columns for them. */
  static final List<ResultField> OWN =
      List.of(RESULT_ID, ID, URL, FETCHED_AT, WHOLE_VALUE, OTHER_KEEP, PROBLEMS);

  /** The result itself, its {@code keep}, or its {@code value}. These names are stored. */
  public enum Part {
    RESULT,
    KEEP,
    VALUE;

    /** What goes before a column's name if that name is taken. */
    String prefix() {
      return name().toLowerCase(Locale.ROOT) + ".";
    }
  }

  /**
   * Takes a result apart, without what differs each time that a page is loaded. Its value comes
   * before its keep, and so has first pick of the names.
   */
  public static Map<ResultField, JsonNode> of(JsonNode result) {
    Map<ResultField, JsonNode> fields = new LinkedHashMap<>();
    fields.put(ID, result.path("id"));
    fields.put(URL, result.path("url"));
    JsonNode value = result.path("value");
    if (value.isObject() && !value.isEmpty()) {
      value.forEachEntry((name, member) -> fields.put(new ResultField(Part.VALUE, name), member));
    } else if (result.hasNonNull("value")) {
      fields.put(WHOLE_VALUE, value);
    }
    result
        .path("keep")
        .forEachEntry((name, member) -> fields.put(new ResultField(Part.KEEP, name), member));
    return fields;
  }

  /** A result's own list of problems, to add to; or a new list. */
  public static ArrayNode problems(JsonNode result) {
    return result.get("problems") instanceof ArrayNode list ? list : Json.array();
  }

  /**
   * Keeps data that has no column, as a problem. Only a problem of this kind has a {@code value}.
   */
  public static void addMisfit(ArrayNode problems, String path, JsonNode value) {
    problems.addObject().put("path", path).put("message", "fits no column").set("value", value);
  }

  static ResultField fromJson(JsonNode json) {
    return new ResultField(Part.valueOf(json.path("part").asText()), json.path("field").asText());
  }

  ObjectNode toJson() {
    return Json.object().put("part", part.name()).put("field", name);
  }

  /** Its value in a result, or a missing node. */
  JsonNode in(JsonNode result) {
    return switch (part) {
      case RESULT -> result.path(name);
      case KEEP -> result.path("keep").path(name);
      case VALUE -> result.path("value").path(name);
    };
  }

  /** The type that a recipe gives this field of its value or its keep; null if it gives none. */
  @Nullable ColumnType typeIn(ResultType results) {
    Map<String, ValueType> fields =
        results.value() instanceof ValueType.Fields object ? object.fields() : Map.of();
    ValueType type =
        switch (part) {
          case RESULT -> equals(WHOLE_VALUE) && fields.isEmpty() ? results.value() : null;
          case KEEP -> results.keep().get(name);
          case VALUE -> fields.get(name);
        };
    return type == null ? null : ColumnType.of(type);
  }

  /** As the user would write it, such as {@code value.price}. */
  String path() {
    return part == Part.RESULT ? name : part.prefix() + name;
  }

  /** Whether it is the value, or a field of it. */
  public boolean isValue() {
    return part == Part.VALUE || equals(WHOLE_VALUE);
  }

  /** Sorts columns as a CSV has them: id and url, what was kept, the value, and the problems. */
  int rank() {
    return equals(PROBLEMS) ? 3 : isValue() ? 2 : part == Part.KEEP ? 1 : 0;
  }
}
