package dev.weir.stage.watch.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.stage.job.watched.FieldRules;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills the gaps of a result with the record's remembered value, so that a gap is not reported as a
 * change. A gap is a place with a problem, or a field that the query no longer finds in any record.
 *
 * <p>A member of a list is never matched by its position, since the list may have been reordered.
 * It is matched by the page that it came from, or else by its first field.
 */
final class CarryOver {
  private static final int AMBIGUOUS = -1;

  private final Map<String, Long> oldSources;
  private final Map<String, Long> newSources;
  private final Set<String> problems = new HashSet<>();
  private final Set<String> vanished;

  /** The paths of {@link #problems} and {@link #vanished}, with those of all that holds them. */
  private final Set<String> around;

  private final Set<String> aroundVanished;

  /** The sources of {@link #value}. */
  final Map<String, Long> sources;

  /** The members that could not be read, and whose earlier value is not known. */
  final Set<String> unknown = new HashSet<>();

  final JsonNode value;

  CarryOver(RememberedRecord before, Result result, Collection<String> vanishedFields) {
    oldSources = Objects.requireNonNullElse(before.sources(), Map.of());
    newSources = Objects.requireNonNullElse(result.sources(), Map.of());
    sources = new TreeMap<>(newSources);
    vanished = Set.copyOf(vanishedFields);
    result.problems().stream().map(Problem::path).forEach(problems::add);
    around = withParents(problems);
    aroundVanished = withParents(vanished);
    value = filled(before.value(), result.value(), "", "");
  }

  private static Set<String> withParents(Set<String> paths) {
    Set<String> all = new HashSet<>(paths);
    for (String path : paths) {
      all.add("");
      for (int i = 0; i < path.length(); i++) {
        if (path.charAt(i) == '.' || path.charAt(i) == '[') {
          all.add(path.substring(0, i));
        }
      }
    }
    return all;
  }

  /** {@code field} is the path with no indexes. */
  private JsonNode filled(JsonNode before, JsonNode now, String path, String field) {
    if (!around.contains(path) && !aroundVanished.contains(field)) {
      return now;
    } else if (problems.contains(path)
        || (vanished.contains(field) && ValueRules.isBlank(now))
        || (around.contains(path) && !now.isContainerNode())) {
      return keep(before, path, field);
    } else if (now.isObject() && before.isObject()) {
      return object(before, now, path, field);
    }
    return now.isArray() && before.isArray() ? list(before, now, path, field) : now;
  }

  private JsonNode keep(JsonNode before, String path, String field) {
    // Lists within lists have no sources.
    if (!field.contains("[]")) {
      sources.keySet().removeIf(member -> isWithin(member, path));
      oldSources.forEach(
          (member, page) -> {
            if (isWithin(member, path)) {
              sources.put(member, page);
            }
          });
    }
    return before;
  }

  private static boolean isWithin(String member, String path) {
    return path.isEmpty() || member.startsWith(path + "[") || member.startsWith(path + ".");
  }

  private JsonNode object(JsonNode before, JsonNode now, String path, String field) {
    ObjectNode object = Json.object();
    now.forEachEntry(
        (name, member) ->
            object.set(
                name,
                filled(
                    ValueRules.field(before, name),
                    member,
                    FieldRules.child(path, name),
                    FieldRules.child(field, name))));
    before.forEachEntry(
        (name, member) -> {
          if (around.contains(FieldRules.child(path, name))) {
            object.putIfAbsent(name, member);
          }
        });
    return object;
  }

  private JsonNode list(JsonNode before, JsonNode now, String path, String field) {
    Map<Object, Integer> byPage = index(before.size(), i -> oldSources.get(member(path, i)));
    Map<Object, Integer> byName = index(before.size(), i -> firstField(before.get(i)));
    ArrayNode list = Json.array();
    Set<Integer> unmatched = new HashSet<>();
    for (int i = 0; i < now.size(); i++) {
      String member = member(path, i);
      int was = byPage.getOrDefault(newSources.get(member), AMBIGUOUS);
      was = was != AMBIGUOUS ? was : byName.getOrDefault(firstField(now.get(i)), AMBIGUOUS);
      list.add(
          was == AMBIGUOUS
              ? now.get(i)
              : filled(before.get(was), now.get(i), member, field + "[]"));
      if (was == AMBIGUOUS && (around.contains(member) || aroundVanished.contains(field + "[]"))) {
        unmatched.add(i);
      }
    }
    if (before.size() == list.size()
        && IntStream.range(0, list.size())
            .allMatch(
                i ->
                    unmatched.contains(i)
                        ? couldBe(before.get(i), list.get(i))
                        : ValueRules.same(before.get(i), list.get(i)))) {
      return keep(before, path, field);
    }
    unmatched.stream()
        .filter(i -> around.contains(member(path, i)))
        .forEach(i -> unknown.add(field));
    return list;
  }

  /** Whether all that could be read of a member agrees with an earlier one. */
  private static boolean couldBe(JsonNode before, JsonNode now) {
    return ValueRules.isBlank(now)
        || (now.isObject()
            ? now.propertyStream()
                .allMatch(
                    field -> couldBe(ValueRules.field(before, field.getKey()), field.getValue()))
            : ValueRules.same(before, now));
  }

  private static String member(String list, int index) {
    return list + "[" + index + "]";
  }

  private static @Nullable String firstField(JsonNode member) {
    JsonNode first = member.isObject() && !member.isEmpty() ? member.iterator().next() : null;
    return first == null || ValueRules.isBlank(first) ? null : Json.canonical(first);
  }

  private static Map<Object, Integer> index(int size, IntFunction<@Nullable Object> keyOf) {
    Map<Object, Integer> index = new HashMap<>();
    for (int i = 0; i < size; i++) {
      Object key = keyOf.apply(i);
      if (key != null) {
        index.merge(key, i, (one, other) -> AMBIGUOUS);
      }
    }
    return index;
  }
}
