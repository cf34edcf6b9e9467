package dev.weir.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.cluster.Cluster;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientTest {
  @Test
  void aBrokerThatListensGetsLongerThanAnAbsentOne() throws Exception {
    Cluster cluster;
    try (ServerSocket busy = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      cluster = new Cluster("127.0.0.1:" + busy.getLocalPort(), Map.of());
      assertThat(Client.patient(cluster).settings()).containsEntry("request.timeout.ms", "45000");
    }
    assertThat(Client.patient(cluster)).isEqualTo(cluster);
  }
}
