package dev.weir.page.retry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.stage.frontier.pace.HostHealth;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryPolicyTest {
  private static final int RETRIES = 2;

  private static FetchFailure failure(String kind) {
    return new FetchFailure(
        Reason.HTTP_STATUS,
        kind,
        Integer.parseInt(kind.substring(0, 3)),
        kind.equals("404") ? FetchFailure.Blame.PAGE : FetchFailure.Blame.SERVER,
        !kind.endsWith("POST"),
        kind.endsWith("Retry-After") ? Duration.ofSeconds(5) : null);
  }

  @ParameterizedTest(name = "{0} after {1} attempts and {2} outages, host {3}: {5}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # failure       | attempts | outages | host | run | next  | attempts | outages
          404             | 0 | 0 | UP        | false | FAIL  | 1 | 0
          503             | 0 | 0 | UP        | false | RETRY | 1 | 0
          503             | 1 | 0 | SILENT    | false | RETRY | 2 | 0
          503             | 2 | 0 | UP        | false | FAIL  | 3 | 0
          503             | 2 | 0 | SILENT    | false | PROBE | 2 | 0
          503 Retry-After | 2 | 0 | SILENT    | false | FAIL  | 3 | 0
          503             | 0 | 0 | PROBE_DUE | true  | PROBE | 0 | 0
          503             | 0 | 0 | UP        | true  | DEFER | 1 | 0
          503             | 2 | 0 | UP        | true  | DEFER | 2 | 0
          500             | 2 | 0 | UP        | true  | FAIL  | 3 | 0
          503             | 2 | 0 | WENT_DOWN | true  | DEFER | 0 | 1
          503             | 0 | 3 | WENT_DOWN | false | DEFER | 0 | 4
          503             | 0 | 4 | WENT_DOWN | false | FAIL  | 5 | 5
          503             | 1 | 0 | WAS_DOWN  | true  | DEFER | 0 | 1
          503             | 0 | 4 | WAS_DOWN  | true  | DEFER | 0 | 4
          503 to a POST   | 0 | 0 | UP        | false | FAIL  | 1 | 0
          503 to a POST   | 0 | 0 | PROBE_DUE | true  | FAIL  | 1 | 0
          503 to a POST   | 0 | 0 | WAS_DOWN  | true  | FAIL  | 1 | 0
          """)
  void decides(
      String failure,
      int attempts,
      int outages,
      HostHealth.Status host,
      boolean pagesFailInARow,
      RetryPolicy.Next next,
      int attemptsAfter,
      int outagesAfter) {
    assertThat(
            RetryPolicy.decide(
                failure(failure),
                new Tries(attempts, outages),
                RETRIES,
                new HostHealth(host, pagesFailInARow)))
        .isEqualTo(new RetryPolicy.Decision(next, new Tries(attemptsAfter, outagesAfter)));
  }

  @ParameterizedTest
  @CsvSource({"1, 250, 750", "2, 500, 1500", "7, 15000, 45000", "100, 15000, 45000"})
  void theBackOffDoublesUpToALimit(int attempts, long least, long most) {
    Random jitter = new Random(1);
    for (int i = 0; i < 100; i++) {
      assertThat(RetryPolicy.backOff(new Tries(attempts, 0), jitter).toMillis())
          .isBetween(least, most);
    }
  }
}
