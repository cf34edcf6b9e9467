package dev.weir.kafka.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitPolicyTest {
  private long millis;
  private final CommitPolicy commits = new CommitPolicy(() -> millis * 1_000_000);
  private final CommitPolicy.Ticks first = commits.new Ticks();
  private final CommitPolicy.Ticks second = commits.new Ticks();

  @ParameterizedTest
  @ValueSource(ints = {5, 50, 500})
  void aBacklogIsNotCommittedRecordByRecordHoweverSlowCommitsAre(int commitMillis) {
    int count = 0;
    for (int turn = 0; turn < 1000; turn++) {
      commits.changed();
      millis += 2;
      boolean asked = false;
      for (CommitPolicy.Ticks stage : List.of(first, second)) {
        asked |= stage.due();
      }
      if (asked) {
        millis += commitMillis;
        count++;
      }
    }
    assertThat(count).as("commits in 2 s of work").isBetween(9, 11);
  }

  @Test
  void aQuietInstanceCommitsEachChangeAtOnceAndThenRests() {
    for (int event = 0; event < 3; event++) {
      commits.changed();
      assertThat(first.due()).isTrue();
      millis += 50;
      assertThat(first.due()).isFalse();
      assertThat(commits.pending()).isFalse();
    }
  }

  @Test
  void aStageThatClosesAfterAskingHoldsUpNoOther() {
    commits.changed();
    assertThat(first.due()).isTrue();
    first.end();
    commits.changed();
    millis += 200;
    assertThat(second.due()).isTrue();
  }

  @Test
  void aFewCostlyPagesThatKeepTheCoresBusyAreCommittedAtIntervals() {
    int count = 0;
    for (millis = 0; millis < 2000; millis += 10) {
      if (millis % 50 == 0) {
        commits.changed();
      }
      commits.saturated();
      count += first.due() ? 1 : 0;
    }
    assertThat(count).isBetween(8, 10);
  }
}
