package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.store.Tables;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random arrivals, restarts, cancels and outages under tiny memory budgets. */
class SimulationTest {
  private static final int SEEDS = Integer.getInteger("weir.seeds", 100);
  private static final int LINKS = 4;
  private static final List<String> QUERIES =
      List.of(
          "'//title'",
          "{'css': 'a', 'all': true, 'follow': '//title'}",
          "{'css': 'a', 'each': true, 'follow': '//title'}");

  @Test
  void everyEventEndsExactlyOnceAndNothingStaysStored() {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        run(new Simulator(seed));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
  }

  private static void run(Simulator weir) {
    Random random = weir.random;
    int hosts = 1 + random.nextInt(40);
    weir.politeness =
        new Politeness(
            1 + random.nextInt(16),
            1 + random.nextInt(4),
            Duration.ofMillis(List.of(0, 0, 100, 3000).get(random.nextInt(4))));
    weir.retries = random.nextInt(3);
    weir.windowBytes = List.of(1, 3000, 20_000, 1 << 20).get(random.nextInt(4));
    weir.hosts = List.of(1, 3, 12, 1000).get(random.nextInt(4));
    weir.retryAfter = Duration.ofSeconds(random.nextInt(20));
    weir.hostOfLink = link -> "h" + Math.floorMod(link.hashCode(), hosts);
    Map<String, Map.Entry<Long, Integer>> outages = new HashMap<>();
    weir.site =
        (host, path) -> {
          var outage = outages.getOrDefault(host, Map.entry(0L, 0));
          return weir.now < outage.getKey()
              ? outage.getValue()
              : path.hashCode() % 23 == 0 ? 500 : 200;
        };
    weir.open();

    int events = 20 + random.nextInt(150);
    Set<Integer> cancelled = new HashSet<>();
    for (int n = 0; n < events; n++) {
      String event =
          "{'id': '%d', 'url': 'http://h%d/%d/%d', 'extract': %s, 'priority': '%s'}"
              .formatted(
                  n,
                  random.nextInt(hosts),
                  LINKS,
                  n,
                  QUERIES.get(n % 3),
                  List.of("high", "normal", "low").get(random.nextInt(3)));
      weir.send(event.replace('\'', '"'));
      switch (random.nextInt(20)) {
        case 0, 1 -> weir.open();
        case 2 -> {
          int victim = random.nextInt(n + 1);
          cancelled.add(victim);
          weir.send("{\"cancel\": \"" + victim + "\"}");
        }
        case 3 ->
            outages.put(
                "h" + random.nextInt(hosts),
                Map.entry(
                    weir.now + random.nextInt(40) * Simulator.SECOND,
                    List.of(-1, 0, 429, 502, 503).get(random.nextInt(5))));
        default -> {}
      }
      for (int steps = random.nextInt(3) == 0 ? random.nextInt(100) : 0; steps > 0; steps--) {
        weir.step();
      }
    }
    // No restart follows, so none can set a stalled queue going again.
    weir.finish();

    for (int n = 0; n < events; n++) {
      check(weir, n, cancelled.contains(n));
    }
    weir.age();
    assertThat(Tables.size(weir.queues) + Tables.size(weir.jobs)).as("entries left").isZero();
  }

  private static void check(Simulator weir, int n, boolean cancelled) {
    List<JsonNode> results = of(n, weir.results);
    List<JsonNode> failures = of(n, weir.failures);
    List<JsonNode> answers = Stream.concat(results.stream(), failures.stream()).toList();
    if (!cancelled) {
      assertThat(failures)
          .noneMatch(f -> f.get("reason").asText().matches("cancelled|extract_error"));
    }
    if (n % 3 != 2) {
      assertThat(answers).as("answers of %d", n).hasSize(1);
      return;
    }
    assertThat(of(n, weir.done)).as("done records of %d", n).hasSize(1);
    JsonNode done = of(n, weir.done).get(0);
    assertThat(done.get("results").asInt()).isEqualTo(results.size());
    assertThat(done.get("failures").asInt()).isEqualTo(failures.size());
    assertThat(answers).map(answer -> answer.get("url").asText()).doesNotHaveDuplicates();
    if (!cancelled) {
      assertThat(answers)
          .as("answers of %d", n)
          .hasSize(done.get("pages").asInt() == 1 ? 1 : LINKS);
    }
  }

  private static List<JsonNode> of(int n, List<JsonNode> records) {
    return records.stream().filter(record -> record.get("id").asInt() == n).toList();
  }
}
