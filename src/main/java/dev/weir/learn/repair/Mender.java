package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.field.FieldRepair;
import dev.weir.learn.field.Verdict;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Queries;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Walks the queries for one page, and hands each to the mender for its kind. */
final class Mender {
  private Mender() {}

  static Outcome mend(RecipePlace at, JsonNode query, History history) {
    Deadline.current().check();
    if (query.isArray()) {
      return ChoiceMender.mend(at, query, history);
    } else if (!Queries.isMendable(query) || (query.has("parse") && !at.name().isEmpty())) {
      return Outcome.of(
          at, query, Verdict.unchecked("no selector of the page's own markup gives it"));
    } else if (isValue(query)) {
      return value(
          at, query, new FieldRepair(at.name(), Queries.value(query), history).decide(List.of()));
    }
    boolean selects = Queries.isList(query) || !Queries.selector(query).isEmpty();
    Outcome outcome =
        selects ? new GroupMender(at, query, history).mend() : parts(at, query, history);
    return query.has("next")
        ? outcome.with(
            JsonPointer.compile("/next"), NextMender.mend(at.next(), query.get("next"), history))
        : outcome;
  }

  /** Whether the query gives one value, or one link to follow. */
  static boolean isValue(JsonNode query) {
    return !query.isArray()
        && !Queries.isList(query)
        && Queries.parts(query).isEmpty()
        && Queries.takesValue(query);
  }

  /** Mends the fields and the kept values of a query, given the history of its matches. */
  static Outcome parts(RecipePlace at, JsonNode query, History matches) {
    Map<JsonPointer, JsonNode> parts = Queries.parts(query);
    Map<JsonPointer, Verdict> verdicts = decideValues(parts, matches);
    Outcome outcome = new Outcome(query, List.of());
    for (Map.Entry<JsonPointer, JsonNode> part : parts.entrySet()) {
      RecipePlace own = at.part(part.getKey());
      Verdict verdict = verdicts.get(part.getKey());
      outcome =
          outcome.with(
              part.getKey(),
              verdict != null
                  ? value(own, part.getValue(), verdict)
                  : mend(own, part.getValue(), matches.field(own.name())));
    }
    return outcome;
  }

  /** The surest field chooses first, so that a doubtful one cannot take its place from it. */
  private static Map<JsonPointer, Verdict> decideValues(
      Map<JsonPointer, JsonNode> parts, History matches) {
    Map<JsonPointer, FieldRepair> repairs = new LinkedHashMap<>();
    parts.forEach(
        (path, part) -> {
          if (isValue(part) && Queries.isMendable(part) && !part.has("parse")) {
            String name = Queries.name(path);
            repairs.put(path, new FieldRepair(name, Queries.value(part), matches.field(name)));
          }
        });
    Map<JsonPointer, Verdict> verdicts = new HashMap<>();
    List<Verdict> settled = new ArrayList<>();
    repairs.entrySet().stream()
        .sorted(Comparator.comparingDouble(repair -> -repair.getValue().confidence()))
        .forEachOrdered(
            repair -> {
              Verdict verdict = repair.getValue().decide(settled);
              verdicts.put(repair.getKey(), verdict);
              if (verdict.givesValue()) {
                settled.add(verdict);
              }
            });
    return verdicts;
  }

  private static Outcome value(RecipePlace at, JsonNode query, Verdict verdict) {
    return Outcome.of(at, query, verdict.withQuery(Queries.withValue(query, verdict.query())));
  }
}
