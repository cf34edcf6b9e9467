package dev.weir.stage.watch.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.stage.job.watched.FieldRules;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares the results of one round with their remembered records.
 *
 * @param ignore the top-level fields whose changes do not count
 * @param vanished the fields that the query no longer finds in any record
 * @param hasSteps steps have made the values, so the paths of problems do not lead into them
 * @param paged a value's list was read over several pages, between which its members can shift
 * @param edited the query is new, so what it lacks may be meant
 */
public record Comparison(
    FieldRules rules,
    List<String> ignore,
    List<String> vanished,
    boolean hasSteps,
    boolean paged,
    boolean edited) {
  /** Null if there is nothing to report. {@code before} is null for a record that is new. */
  public @Nullable Difference between(@Nullable RememberedRecord before, Result result) {
    JsonNode now = result.value();
    if (before == null) {
      return now.isNull() && !result.problems().isEmpty()
          ? null
          : new Difference(now, result.sources(), List.of(), Set.of());
    }
    if (whyUnread(before, result) != null) {
      return null;
    }
    CarryOver carried = new CarryOver(before, result, vanished);
    JsonNode old = before.value();
    JsonNode value = carried.value;
    boolean objects = old.isObject() && value.isObject();
    List<String> fields = objects ? fields(old, value) : List.of();
    if (objects ? fields.isEmpty() : ValueRules.same(old, value)) {
      return null;
    }
    Set<String> doubts = new HashSet<>(carried.unknown);
    if (paged) {
      addShifts(old, value, "", doubts);
    }
    return new Difference(
        value, carried.sources.isEmpty() ? null : carried.sources, fields, doubts);
  }

  /** Why the result cannot be trusted as a whole, in words that follow its key; else null. */
  public @Nullable String whyUnread(RememberedRecord before, Result result) {
    if (!Set.copyOf(before.problems()).containsAll(stepProblems(result))) {
      return "has a new problem, from which its steps may have computed anything";
    }
    boolean lost =
        ValueRules.isBlank(result.value())
            ? !ValueRules.isBlank(before.value()) && !rules.optional().contains("")
            : !edited && hasLostMost(before.value(), result);
    // A problem of the whole value keeps the old one anyway, and says why.
    return lost && result.problems().stream().noneMatch(problem -> problem.path().isEmpty())
        ? "has lost most of its values, as on a maintenance page; give required: false to those that may go"
        : null;
  }

  /** A notice in place of a page has a title of its own, and little else. */
  private boolean hasLostMost(JsonNode before, Result result) {
    if (rules.leaves().contains("")) {
      return false;
    }
    int lost = 0;
    int same = 0;
    for (Map.Entry<String, JsonNode> field : result.value().properties()) {
      String name = field.getKey();
      JsonNode old = ValueRules.field(before, name);
      if (ValueRules.isBlank(old)) {
        continue;
      }
      if (ValueRules.same(old, field.getValue())) {
        same++;
      } else if (ValueRules.isBlank(field.getValue())
          && !rules.optional().contains(name)
          && result.problems().stream().noneMatch(problem -> problem.path().startsWith(name))) {
        lost++;
      }
    }
    return lost > same;
  }

  /** A step may have computed any field from the place of one of these. */
  public List<String> stepProblems(Result result) {
    return hasSteps ? result.problems().stream().map(Problem::path).toList() : List.of();
  }

  private List<String> fields(JsonNode before, JsonNode now) {
    Set<String> names = new LinkedHashSet<>();
    now.fieldNames().forEachRemaining(names::add);
    before.fieldNames().forEachRemaining(names::add);
    return names.stream()
        .filter(name -> !ignore.contains(name))
        .filter(
            name -> !ValueRules.same(ValueRules.field(before, name), ValueRules.field(now, name)))
        .toList();
  }

  /** A member that slips between two pages is missing from a list, or is in it twice. */
  private void addShifts(JsonNode before, JsonNode now, String path, Set<String> doubts) {
    if (before.isArray() && now.isArray()) {
      Map<String, Long> had = members(before);
      Map<String, Long> has = members(now);
      had.keySet().stream()
          .filter(member -> !has.containsKey(member))
          .forEach(member -> doubts.add(path + " lacks " + member));
      has.forEach(
          (member, times) -> {
            if (times > had.getOrDefault(member, 1L)) {
              doubts.add(path + " repeats " + member);
            }
          });
    }
    now.forEachEntry(
        (name, field) -> {
          if (!path.isEmpty() || !ignore.contains(name)) {
            addShifts(ValueRules.field(before, name), field, FieldRules.child(path, name), doubts);
          }
        });
  }

  private static Map<String, Long> members(JsonNode list) {
    return list.valueStream()
        .collect(Collectors.groupingBy(Json::canonical, Collectors.counting()));
  }
}
