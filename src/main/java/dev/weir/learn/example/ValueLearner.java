package dev.weir.learn.example;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Scope;
import dev.weir.learn.spot.Spot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Learns the query for a value of any form: a plain one, an object, or a list of either. */
final class ValueLearner {
  /** Learns one field of an object. */
  interface OfField {
    Learning learn(String path, List<Example> examples);
  }

  private ValueLearner() {}

  /** {@code path} is what messages call the value, and is empty for a whole result. */
  static Learning learn(String path, List<Example> examples, List<Scope> others) {
    String name = path.isEmpty() ? "the value" : path;
    List<Example> filled = examples.stream().filter(one -> !one.wanted().isEmpty()).toList();
    for (Example one : filled) {
      Example first = filled.get(0);
      if (hasObjects(one) != hasObjects(first)
          || (hasObjects(one)
              && one.wanted().value().isArray() != first.wanted().value().isArray())) {
        return Learning.failed(
            List.of(
                "%s is left out: its examples contradict each other. %s has %s, but %s has %s"
                    .formatted(name, first.origin(), first.wanted(), one.origin(), one.wanted())));
      }
    }
    if (filled.isEmpty() || !hasObjects(filled.get(0))) {
      return FieldLearner.learn(name, examples, others);
    } else if (filled.get(0).wanted().value().isObject()) {
      return object(path, filled, (field, parts) -> learn(field, parts, others));
    }
    List<Example> rows =
        filled.stream().flatMap(one -> one.wanted().members().stream().map(one::with)).toList();
    return ItemLearner.learn(path, rows, "all");
  }

  /** An example that does not name a field says nothing about it. */
  static Learning object(String path, List<Example> examples, OfField learner) {
    Set<String> names = new LinkedHashSet<>();
    examples.forEach(one -> one.wanted().value().forEachEntry((name, value) -> names.add(name)));
    ObjectNode fields = Json.object();
    List<Spot> spots = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    boolean complete = true;
    double cost = 0;
    for (String name : names) {
      Learning field =
          learner.learn(
              path.isEmpty() ? name : path + "." + name,
              examples.stream()
                  .filter(one -> one.wanted().value().has(name))
                  .map(one -> one.with(one.wanted().field(name)))
                  .toList());
      notes.addAll(field.notes());
      spots.addAll(field.spots());
      complete &= field.complete();
      if (field.query() != null) {
        fields.set(name, field.query());
        cost += field.cost();
      }
    }
    return fields.isEmpty()
        ? Learning.failed(notes)
        : new Learning(
            Json.object().set("fields", fields), cost / fields.size(), spots, notes, complete);
  }

  private static boolean hasObjects(Example example) {
    return example.wanted().members().stream().anyMatch(member -> member.value().isObject());
  }
}
