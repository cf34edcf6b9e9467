package dev.weir.stage.frontier.pace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AvailabilityTest {
  private static final String ORIGIN = "http://a.test";
  private static final Duration WAIT = Duration.ofMinutes(10);

  @Test
  void aGoodPageThatFailsAfterItsOutageHasEndedBeginsNoOther() {
    Availability host = new Availability();
    host.answered(ORIGIN, () -> ORIGIN + "/good", 1);
    for (long now = 10; now < 13; now++) {
      host.failed(ORIGIN, true, 3, now, WAIT);
    }
    assertThat(host.answered(ORIGIN, () -> null, 11)).as("the end of an outage").isTrue();

    assertThat(host.goodPageFailed(2, 20, WAIT)).isFalse();
    assertThat(host.inOutage()).isFalse();
    assertThat(host.wasOutage(10)).isTrue();

    assertThat(host.goodPageFailed(21, 22, WAIT)).as("one that was asked for since").isTrue();
  }
}
