package dev.weir.stage.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class PageTaskTest {
  /** Release 0.2.0 stored it with deferred, caught and onset, which no longer exist. */
  @Test
  void aTaskFromAnOutageOfAnEarlierReleaseKeepsItsTries() throws IOException {
    byte[] stored = Stored.read("outage-v2.txt").get(0).fields().get(0);

    PageTask task = (PageTask) FrontierRecord.of(stored);

    assertThat(new String(stored, StandardCharsets.ISO_8859_1))
        .contains("deferred", "caught", "onset");
    assertThat(task.url().shown()).isEqualTo("http://a.test/page");
    assertThat(task.attempts()).isEqualTo(1);
    assertThat(task.outages()).isEqualTo(1);
  }
}
