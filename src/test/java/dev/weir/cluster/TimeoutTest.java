package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.page.runtime.Meters;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeoutTest {
  @AutoClose final Site site = new Site(2);
  @AutoClose final Deployment weir = new Deployment();

  /**
   * Sending a record throws this when its topic's partitions cannot be looked up, as in an outage.
   * The stage has then sent other records in a transaction that is still able to commit.
   */
  @Test
  void timeoutBetweenTwoRecordsOfAStageDoublesNothing(@TempDir Path folder) throws IOException {
    Set<OutgoingRecord.Channel> pending = ConcurrentHashMap.newKeySet();
    pending.addAll(List.of(OutgoingRecord.Channel.FRONTIER, OutgoingRecord.Channel.RESULTS));
    Meters timeouts =
        new Meters() {
          @Override
          public void sent(OutgoingRecord record) {
            if (pending.remove(record.channel())) {
              throw new TimeoutException("Topic not present in metadata");
            }
          }
        };
    try (Instance unused = new Instance(weir, folder, timeouts)) {
      weir.sendPages(site, "page", 10);
      weir.finish();
      weir.assertPages("page", 10);
      assertThat(pending).isEmpty();
    }
  }
}
