package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The {@code faults.*} properties of the fault run, which {@code docs/testing.md} explains. */
record FaultSettings(
    int events,
    int count,
    List<Fault> kinds,
    int drains,
    int brokers,
    int threads,
    long seed,
    Duration session,
    Duration patience,
    Duration sample,
    Duration latency,
    int fileEvery,
    List<String> jvmFlags) {

  static FaultSettings fromProperties() {
    int count = number("count", 5, 1);
    List<Fault> kinds =
        words("kinds").map(kind -> Fault.valueOf(kind.toUpperCase(Locale.ROOT))).toList();
    return new FaultSettings(
        number("events", 2000, 1),
        count,
        kinds.isEmpty() ? List.of(Fault.values()) : kinds,
        Math.min(count, number("drains", Math.max(2, count / 4), 1)),
        number("brokers", 1, 1),
        number("threads", 1, 1),
        Long.parseLong(System.getProperty("faults.seed", "1")),
        Duration.ofSeconds(number("session", 3, 2)),
        Duration.ofSeconds(number("patience", (int) Deployment.PATIENCE.toSeconds(), 1)),
        Duration.ofMillis(number("sample", 100, 1)),
        Duration.ofMillis(number("latency", 10, 0)),
        number("fileEvery", 997, 3),
        words("jvm").toList());
  }

  private static int number(String name, int otherwise, int least) {
    int value = Integer.parseInt(System.getProperty("faults." + name, "" + otherwise));
    assertThat(value).as("faults.%s", name).isGreaterThanOrEqualTo(least);
    return value;
  }

  private static Stream<String> words(String name) {
    return Stream.of(System.getProperty("faults." + name, "").split("[, ]+"))
        .filter(word -> !word.isEmpty());
  }
}
