package dev.weir.stage.frontier.pace;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The origins of one host that have answered, each with a recent page to probe it with. */
final class GoodPages {
  private static final int MOST_ORIGINS = 4;
  private static final long RENEWED_AFTER = Duration.ofMillis(100).toNanos();

  private List<HostState.Origin> origins = List.of();
  private long renewedAt = HostPace.NEVER;

  /**
   * The latest page is the likeliest to fail with the next ones, where a job's first page is often
   * a static file. A fast host's page is renewed only so often.
   */
  void answered(String origin, Supplier<@Nullable String> page, long now) {
    String known = of(origin);
    if (known == null || now - renewedAt > RENEWED_AFTER) {
      String newer = page.get();
      renewedAt = now;
      origins =
          Stream.concat(
                  Stream.of(new HostState.Origin(origin, newer == null ? known : newer)),
                  origins.stream().filter(other -> !other.name().equals(origin)))
              .limit(MOST_ORIGINS)
              .toList();
    }
  }

  @Nullable String of(String origin) {
    for (HostState.Origin known : origins) {
      if (known.name().equals(origin)) {
        return known.goodPage();
      }
    }
    return null;
  }

  boolean hasAnswered(String origin) {
    return origins.stream().anyMatch(known -> known.name().equals(origin));
  }

  List<HostState.Origin> all() {
    return origins;
  }

  void restore(List<HostState.Origin> stored) {
    origins = stored;
  }

  /** Keeps the origins, each of which gets a page again with its next answer. */
  void dropPages() {
    origins = origins.stream().map(known -> new HostState.Origin(known.name(), null)).toList();
  }

  void forget() {
    origins = List.of();
  }
}
