package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TruncatedInputTest {
  @TempDir Path folder;
  @AutoClose final Site site = new Site(2);

  @Test
  void eventsThatTookThePlaceOfLostOnesAreAnswered() throws IOException {
    Path logs = folder.resolve("broker");
    EmbeddedBroker broker = new EmbeddedBroker(logs, 0, Map.of());
    try (Deployment weir = new Deployment(broker.cluster().bootstrap())) {
      try (Instance instance = new Instance(weir, folder.resolve("weir"))) {
        send(weir, "old", 3);
        weir.finish();
      }
      broker.close();
      for (int i = 0; i < 2; i++) {
        BrokerRestartTest.dropLastBatch(logs.resolve(weir.names.urls() + "-0"));
      }
      BrokerRestartTest.forgetCleanStop(logs);
      broker =
          new EmbeddedBroker(logs, Integer.parseInt(weir.bootstrap.split(":", 2)[1]), Map.of());
      weir.reconnect();
      send(weir, "new", 5);

      try (Instance instance = new Instance(weir, folder.resolve("weir"))) {
        weir.await(answers -> answers.ids().contains("new4"));
        weir.finish();
      }

      weir.assertPages("old", 3);
      weir.assertPages("new", 5);
      assertThat(weir.answers.count()).isEqualTo(8);
    } finally {
      broker.close();
    }
  }

  /** Each in a batch of its own. */
  private void send(Deployment weir, String prefix, int count) {
    for (int i = 0; i < count; i++) {
      weir.send(weir.record(0, (prefix + i).getBytes(UTF_8), site.url(0, "/page/" + prefix + i)));
    }
  }
}
