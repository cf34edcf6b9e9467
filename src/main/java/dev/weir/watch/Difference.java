package dev.weir.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Problem;
import dev.weir.event.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a result differs from the remembered value of its record.
 *
 * @param value the value to remember, with the old one in each place that has a problem
 * @param fields the top-level fields that differ; none for a value that is no object
 */
record Difference(JsonNode value, List<String> fields) {
  private static final Comparator<JsonNode> NUMBERS_BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  /** Null if there is nothing to report. {@code before} is null for a record that is new. */
  static @Nullable Difference between(
      @Nullable JsonNode before, Result result, List<String> ignore) {
    JsonNode now = result.value();
    List<Problem> problems = result.problems();
    if (before == null) {
      return now.isNull() && !problems.isEmpty() ? null : new Difference(now, List.of());
    }
    JsonNode value = mended(before, now, "", problems.stream().map(Problem::path).toList());
    if (!before.isObject() || !value.isObject()) {
      return before.equals(NUMBERS_BY_VALUE, value) ? null : new Difference(value, List.of());
    }
    Set<String> names = new LinkedHashSet<>();
    now.fieldNames().forEachRemaining(names::add);
    before.fieldNames().forEachRemaining(names::add);
    List<String> fields = new ArrayList<>();
    for (String name : names) {
      if (!ignore.contains(name)
          && !field(before, name).equals(NUMBERS_BY_VALUE, field(value, name))) {
        fields.add(name);
      }
    }
    return fields.isEmpty() ? null : new Difference(value, fields);
  }

  /** A field that is left out is the same as one that is null. */
  private static JsonNode field(JsonNode object, String name) {
    return Objects.requireNonNullElse(object.get(name), NullNode.getInstance());
  }

  /**
   * The value at this path, with what was there before wherever there is a problem now. The items
   * of a list are matched by their place, so only while it keeps its length. A list that has become
   * shorter may lack items because of the problem.
   */
  private static JsonNode mended(
      JsonNode before, JsonNode now, String path, List<String> problems) {
    List<String> inside = problems.stream().filter(problem -> isWithin(problem, path)).toList();
    if (inside.isEmpty()) {
      return now;
    } else if (inside.contains(path) || !now.isContainerNode()) {
      return before;
    } else if (now.isObject() && before.isObject()) {
      ObjectNode object = Json.object();
      now.forEachEntry(
          (name, member) ->
              object.set(name, mended(field(before, name), member, fieldPath(path, name), inside)));
      before.forEachEntry(
          (name, member) -> {
            if (inside.stream().anyMatch(problem -> isWithin(problem, fieldPath(path, name)))) {
              object.putIfAbsent(name, member);
            }
          });
      return object;
    } else if (now.isArray() && before.isArray() && now.size() == before.size()) {
      ArrayNode list = Json.object().arrayNode();
      for (int i = 0; i < now.size(); i++) {
        list.add(mended(before.get(i), now.get(i), path + "[" + i + "]", inside));
      }
      return list;
    }
    return now.isArray() && now.size() < before.size() ? before : now;
  }

  private static String fieldPath(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }

  private static boolean isWithin(String problem, String path) {
    return path.isEmpty()
        || (problem.startsWith(path)
            && (problem.length() == path.length()
                || ".[".indexOf(problem.charAt(path.length())) >= 0));
  }
}
