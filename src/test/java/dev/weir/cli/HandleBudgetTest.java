package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.FetchLimits;
import dev.weir.fetch.OpenFiles;
import java.io.IOException;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.junit.jupiter.api.Test;

class HandleBudgetTest {
  @Test
  void socketsAndFilesTogetherStayWithinWhatIsLeft() {
    for (int left = FetchLimits.least(1); left < 2000; left++) {
      FetchLimits limits = new HandleBudget(300 + left, 300).fit(256);
      assertThat(limits.concurrency() + limits.idle() + limits.bodyFiles()).isLessThan(left);
      assertThat(limits.bodyFiles()).isGreaterThan(limits.concurrency());
    }
  }

  @Test
  void aBrokerThatStillRunsOutNamesTheLimit() {
    BrokerFailure failure = BrokerFailure.watch();
    LogDirFailureChannel broker = new LogDirFailureChannel(1);
    broker.maybeAddOfflineLogDir("data", "failed", new IOException("No space left on device"));
    assertThat(failure.message()).contains("is the disk full?");
    broker.maybeAddOfflineLogDir("data", "failed", new IOException("Too many open files"));
    assertThat(failure.message()).contains(OpenFiles.LIMIT + " open files", "ulimit -n");
  }

  @Test
  void theIdleConnectionsGoBeforeTheConcurrency() {
    int wanted = FetchLimits.wanted(256);
    assertThat(new HandleBudget(wanted, 0).notice(256)).isNull();
    assertThat(new HandleBudget(wanted, 1).notice(256)).contains("idle").doesNotContain("lowers");
    assertThat(new HandleBudget(wanted, wanted / 2).notice(256)).contains("lowers --concurrency");
  }
}
