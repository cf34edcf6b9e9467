package dev.weir.stage.frontier.pace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.frontier.pace.Breaker.Failed;
import dev.weir.stage.frontier.pace.HostHealth.Status;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BreakerTest {
  private static final String ORIGIN = "http://a.test";
  private static final Duration WAIT = Duration.ofNanos(1000);

  private final Breaker breaker = new Breaker();

  /** A request that began at this time fails a moment later. */
  private Status fails(Failed request, long start) {
    breaker.failed(request, ORIGIN, start, start + 1, WAIT);
    return breaker.health(ORIGIN, start, start + 1).status();
  }

  private void threePagesFailAfter(String goodPage) {
    breaker.answered(ORIGIN, () -> goodPage, 1);
    fails(Failed.NEW_PAGE, 10);
    fails(Failed.NEW_PAGE, 20);
    assertThat(breaker.isClosed()).isTrue();
    fails(Failed.NEW_PAGE, 30);
  }

  @Test
  void threeFailuresAskForAProbeWhoseAnswerClosesTheBreaker() {
    threePagesFailAfter(ORIGIN + "/good");
    assertThat(breaker.health(ORIGIN, 30, 31)).isEqualTo(new HostHealth(Status.PROBE_DUE, true));

    breaker.probeAnswered(40);

    assertThat(breaker.isClosed()).isTrue();
    assertThat(breaker.health(ORIGIN, 30, 31)).isEqualTo(new HostHealth(Status.UP, true));
  }

  @Test
  void aFailedProbeOpensItAndThenTakesTurnsWithPages() {
    threePagesFailAfter(ORIGIN + "/good");
    fails(Failed.PROBE, 40);

    assertThat(breaker.isOpen()).isTrue();
    assertThat(breaker.health(ORIGIN, 30, 31).status()).isEqualTo(Status.WENT_DOWN);
    assertThat(fails(Failed.NEW_PAGE, 50)).isEqualTo(Status.PROBE_DUE);
    fails(Failed.PROBE, 60);
    assertThat(breaker.health(ORIGIN, 50, 51).status()).isEqualTo(Status.WAS_DOWN);
  }

  @Test
  void withNoPageToProbeWithThreeFailuresOpenIt() {
    threePagesFailAfter(null);

    assertThat(breaker.isOpen()).isTrue();
  }

  @Test
  void threeFailedPostsOpenItWithoutAProbe() {
    breaker.answered(ORIGIN, () -> ORIGIN + "/good", 1);
    fails(Failed.POST, 10);
    fails(Failed.POST, 20);
    fails(Failed.POST, 30);

    assertThat(breaker.isOpen()).isTrue();
  }

  @Test
  void anAnswerToARequestFromBeforeTheFailuresDoesNotCloseIt() {
    threePagesFailAfter(null);
    breaker.answered(ORIGIN, () -> null, 5);

    assertThat(breaker.isOpen()).isTrue();
  }

  @Test
  void aProbeThatFailsAfterItsOutageHasEndedBeginsNoOther() {
    threePagesFailAfter(null);
    breaker.answered(ORIGIN, () -> ORIGIN + "/good", 40);

    breaker.failed(Failed.PROBE, ORIGIN, 25, 50, WAIT);
    assertThat(breaker.isOpen()).isFalse();

    fails(Failed.PROBE, 60);
    assertThat(breaker.isOpen()).as("one that was sent since").isTrue();
  }

  @Test
  void aHostThatHasNeverAnsweredOrStaysDownHasNoOutage() {
    for (long start = 0; start < 5; start++) {
      assertThat(fails(Failed.NEW_PAGE, -start - 2)).isEqualTo(Status.UP);
    }
    threePagesFailAfter(null);

    assertThat(fails(Failed.NEW_PAGE, 2000)).isEqualTo(Status.UP);
    assertThat(breaker.isClosed()).isTrue();
  }
}
