package dev.weir.app.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.OpenFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.junit.jupiter.api.Test;

class BrokerFailureTest {
  @Test
  void aBrokerThatStillRunsOutNamesTheLimit() {
    try (BrokerFailure failure = BrokerFailure.watch(Path.of("data"), cause -> {})) {
      LogDirFailureChannel broker = new LogDirFailureChannel(1);
      broker.maybeAddOfflineLogDir("data", "failed", new IOException("No space left on device"));
      assertThat(failure.message()).isEqualTo("cannot write to data: the disk is full");
      broker.maybeAddOfflineLogDir("data", "failed", new IOException("Too many open files"));
      assertThat(failure.message()).contains(OpenFiles.LIMIT + " open files", "ulimit -n");
    }
  }

  @Test
  void aBrokerThatGivesUpTellsItsOwnerAndLeavesTheProcessAlive() throws Exception {
    CompletableFuture<String> halted = new CompletableFuture<>();
    Thread broker = new Thread(() -> Exit.halt(1));
    try (BrokerFailure failure = BrokerFailure.watch(Path.of("data"), halted::complete)) {
      broker.start();
      assertThat(halted.get(1, TimeUnit.MINUTES))
          .isEqualTo(failure.message())
          .startsWith("cannot write to data");
    }
    broker.interrupt();
    broker.join();
  }
}
