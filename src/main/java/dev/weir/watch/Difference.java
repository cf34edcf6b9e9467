package dev.weir.watch;

import com.fasterxml.jackson.databind.JsonNode;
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
 * @param value the value to remember, with the old one in place of each field that has a problem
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
    } else if (!before.isObject() || !now.isObject()) {
      boolean unsure = !problems.isEmpty() && !now.isObject();
      return unsure || before.equals(NUMBERS_BY_VALUE, now) ? null : new Difference(now, List.of());
    }
    ObjectNode value = Json.object().setAll((ObjectNode) now);
    Set<String> names = new LinkedHashSet<>();
    now.fieldNames().forEachRemaining(names::add);
    before.fieldNames().forEachRemaining(names::add);
    List<String> fields = new ArrayList<>();
    for (String name : names) {
      if (problems.stream().anyMatch(problem -> touches(problem.path(), name))) {
        value.set(name, before.get(name));
      } else if (!ignore.contains(name)
          && !field(before, name).equals(NUMBERS_BY_VALUE, field(now, name))) {
        fields.add(name);
      }
    }
    return fields.isEmpty() ? null : new Difference(value, fields);
  }

  /** A field that is left out is the same as one that is null. */
  private static JsonNode field(JsonNode object, String name) {
    return Objects.requireNonNullElse(object.get(name), NullNode.getInstance());
  }

  private static boolean touches(String path, String field) {
    return path.isEmpty()
        || path.equals(field)
        || path.startsWith(field + ".")
        || path.startsWith(field + "[");
  }
}
