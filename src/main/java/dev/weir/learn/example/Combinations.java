package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.event.Json;
import dev.weir.learn.example.Trial.Verdict;
import dev.weir.learn.example.Ways.Way;
import dev.weir.learn.selector.Candidate;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins queries of which each serves only in part: as fallbacks, where a site has several
 * templates, or into one selector, where a list's members stand in several places.
 */
record Combinations(List<Example> examples, List<Trial> trials, ToDoubleFunction<Trial> doubt) {
  /** A query that costs less rests on a name or a label. */
  private static final double TELLING = 3;

  private static final int MOST_PARTS = 4;
  private static final int MOST_WEIGHED = 60;

  /** What each further part adds to the cost of the dearest. */
  private static final double PART = 1;

  /** A query that serves every example. */
  record Joined(JsonNode query, double cost, Trial first) {}

  @Nullable Joined cheaperThan(double limit) {
    List<Trial> sound =
        trials.stream()
            .filter(trial -> !trial.isWrong() && !Double.isFinite(trial.misfit()))
            .filter(trial -> trial.way().query().cost() + PART < limit)
            .toList();
    return Stream.of(fallbacks(sound), union(sound, "css", ", "), union(sound, "xpath", " | "))
        .filter(joined -> joined != null && joined.cost() < limit)
        .min(Comparator.comparingDouble(Joined::cost))
        .orElse(null);
  }

  /** A fallback needs a telling selector, or else any two examples could be made to agree. */
  private @Nullable Joined fallbacks(List<Trial> sound) {
    List<Trial> whole =
        sound.stream()
            .filter(
                trial ->
                    !trial.verdicts().contains(Verdict.PARTIAL)
                        && trial.way().query().cost() < TELLING)
            .toList();
    List<Trial> parts = cover(whole);
    if (parts.isEmpty()) {
      return null;
    }
    ArrayNode choices = Json.array();
    parts.forEach(part -> choices.add(part.query()));
    return new Joined(choices, cost(parts), parts.get(0));
  }

  private @Nullable Joined union(List<Trial> sound, String key, String sign) {
    Map<JsonNode, List<Trial>> byOtherKeys =
        sound.stream()
            .filter(trial -> trial.query().has("all") && trial.query().has(key))
            .collect(
                Collectors.groupingBy(
                    trial -> trial.query().deepCopy().without(key),
                    LinkedHashMap::new,
                    Collectors.toList()));
    for (List<Trial> group : byOtherKeys.values()) {
      List<Trial> parts = cover(group);
      if (!parts.isEmpty()) {
        Trial first = parts.get(0);
        String selector =
            parts.stream()
                .map(part -> part.query().path(key).asText())
                .collect(Collectors.joining(sign));
        Candidate joined = first.way().query().with(key, selector);
        double misfit = Trial.of(new Way(first.way().spot(), joined), examples).misfit();
        if (Double.isFinite(misfit)) {
          return new Joined(joined.query(), cost(parts) + misfit, first);
        }
      }
    }
    return null;
  }

  /** A few trials that give all the wanted values between them, or else none. */
  private List<Trial> cover(List<Trial> choices) {
    Set<Goal> open = new HashSet<>();
    for (int i = 0; i < examples.size(); i++) {
      for (Wanted member : examples.get(i).wanted().members()) {
        open.add(new Goal(i, member));
      }
    }
    List<Trial> parts = new ArrayList<>();
    IdentityHashMap<Trial, Double> costs = new IdentityHashMap<>();
    while (!open.isEmpty()) {
      Trial best =
          choices.stream()
              .filter(trial -> open.stream().anyMatch(goal -> goal.isMetBy(trial)))
              .limit(MOST_WEIGHED)
              .min(
                  Comparator.comparingDouble(
                      trial ->
                          costs.computeIfAbsent(trial, this::cost)
                              / open.stream().filter(goal -> goal.isMetBy(trial)).count()))
              .orElse(null);
      if (best == null || parts.size() == MOST_PARTS) {
        return List.of();
      }
      parts.add(best);
      open.removeIf(goal -> goal.isMetBy(best));
    }
    return parts;
  }

  private double cost(Trial trial) {
    return trial.way().query().cost() + doubt.applyAsDouble(trial);
  }

  private double cost(List<Trial> parts) {
    return parts.stream().mapToDouble(this::cost).max().orElseThrow() + PART * (parts.size() - 1);
  }

  /** One wanted value of the example with this index. */
  private record Goal(int example, Wanted member) {
    boolean isMetBy(Trial trial) {
      Deadline.current().tick();
      return Json.oneOrMany(trial.values().get(example)).stream()
          .anyMatch(value -> member.fit(value) != Wanted.Fit.NONE);
    }
  }
}
