package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.example.Ways.Way;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.Drafts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How a query has done on the examples of a field.
 *
 * @param values what it gave for each example, up to the first on which it was {@link
 *     Verdict#WRONG}
 */
record Trial(Way way, List<Verdict> verdicts, List<JsonNode> values) {
  enum Verdict {
    RIGHT(0),
    /** A list with the right members, but in another order or with one of them twice. */
    SAME_MEMBERS(0.7),
    LOOSE(1.2),
    /** A list with only some of its members. */
    PARTIAL(Double.POSITIVE_INFINITY),
    EMPTY(Double.POSITIVE_INFINITY),
    WRONG(Double.POSITIVE_INFINITY);

    final double cost;

    Verdict(double cost) {
      this.cost = cost;
    }

    boolean serves() {
      return Double.isFinite(cost);
    }
  }

  static Trial of(Way way, List<Example> examples) {
    List<Verdict> verdicts = new ArrayList<>();
    List<JsonNode> values = new ArrayList<>();
    for (Example example : examples) {
      JsonNode value = example.scope().value(way.query().query());
      verdicts.add(value == null ? Verdict.WRONG : judge(example.wanted(), value));
      if (value == null || verdicts.contains(Verdict.WRONG)) {
        break;
      }
      values.add(value);
    }
    return new Trial(way, verdicts, values);
  }

  static Verdict judge(Wanted wanted, JsonNode value) {
    if (wanted.isEmpty() || Drafts.isEmpty(value)) {
      return !wanted.isEmpty()
          ? Verdict.EMPTY
          : Drafts.isEmpty(value) ? Verdict.RIGHT : Verdict.WRONG;
    }
    List<Wanted> members = wanted.members();
    List<JsonNode> got = Json.oneOrMany(value);
    Set<Wanted> met = new HashSet<>();
    boolean inOrder = got.size() == members.size();
    boolean loose = false;
    for (int i = 0; i < got.size(); i++) {
      Deadline.current().tick();
      JsonNode one = got.get(i);
      Wanted member = inOrder && members.get(i).fit(one) != Wanted.Fit.NONE ? members.get(i) : null;
      if (member == null) {
        inOrder = false;
        member =
            members.stream()
                .min(Comparator.comparing(any -> any.fit(one)))
                .filter(any -> any.fit(one) != Wanted.Fit.NONE)
                .orElse(null);
      }
      if (member == null) {
        return Verdict.WRONG;
      }
      loose |= member.fit(one) == Wanted.Fit.LOOSE;
      met.add(member);
    }
    if (!met.containsAll(members)) {
      return Verdict.PARTIAL;
    }
    return loose ? Verdict.LOOSE : inOrder ? Verdict.RIGHT : Verdict.SAME_MEMBERS;
  }

  boolean isWrong() {
    return verdicts.contains(Verdict.WRONG);
  }

  /** Infinite unless it serves every example. */
  double misfit() {
    return verdicts.stream().mapToDouble(verdict -> verdict.cost).max().orElse(0);
  }

  ObjectNode query() {
    return way.query().query();
  }
}
