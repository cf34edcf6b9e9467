package dev.weir.app.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
  private final ReadAhead readAhead = new ReadAhead(0, 0);
  private long nanos;
  private long finished;

  private List<Long> after(int seconds, long answersPerSecond, boolean ready) {
    return Stream.generate(
            () -> {
              nanos += Duration.ofSeconds(1).toNanos() + 1;
              finished += answersPerSecond;
              return readAhead.events(nanos, finished, ready);
            })
        .limit(seconds)
        .toList();
  }

  @Test
  void aSlowEngineGetsMoreStepByStepUpToTheLimit() {
    assertThat(after(10, 2, true))
        .containsExactly(
            10_000L,
            10_000L,
            20_000L,
            40_000L,
            80_000L,
            160_000L,
            320_000L,
            640_000L,
            1_000_000L,
            1_000_000L);
  }

  @Test
  void anEngineThatIsStillStartingIsNotSlow() {
    assertThat(after(20, 0, false)).containsOnly(10_000L);
  }

  @Test
  void aBusyEngineGetsASecondOfWorkAtMost() {
    after(10, 0, true);
    assertThat(after(2, 4000, true)).containsOnly(10_000L);
    assertThat(after(2, 50_000, true)).allSatisfy(n -> assertThat(n).isBetween(49_999L, 50_000L));
  }
}
