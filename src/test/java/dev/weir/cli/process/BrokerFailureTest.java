package dev.weir.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.OpenFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.junit.jupiter.api.Test;

class BrokerFailureTest {
  @Test
  void aBrokerThatStillRunsOutNamesTheLimit() {
    BrokerFailure failure = BrokerFailure.watch();
    LogDirFailureChannel broker = new LogDirFailureChannel(1);
    broker.maybeAddOfflineLogDir("data", "failed", new IOException("No space left on device"));
    assertThat(failure.message(Path.of("data")))
        .isEqualTo("cannot write to data: the disk is full");
    broker.maybeAddOfflineLogDir("data", "failed", new IOException("Too many open files"));
    assertThat(failure.message(Path.of("data")))
        .contains(OpenFiles.LIMIT + " open files", "ulimit -n");
  }
}
