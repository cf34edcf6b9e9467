package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import io.netty.channel.EventLoop;
import io.netty.resolver.dns.SingletonDnsServerAddressStreamProvider;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real resolver, against a name server of the test's own. */
class DnsTest extends Rig {
  private DatagramSocket nameServer;

  @BeforeEach
  void startNameServer() throws IOException {
    nameServer = own(new DatagramSocket(0, NetUtil.LOCALHOST4));
    RawServer.spawn(
        () -> {
          try {
            while (true) {
              DatagramPacket packet = new DatagramPacket(new byte[512], 512);
              nameServer.receive(packet);
              answer(packet);
            }
          } catch (IOException e) {
            // The test has ended.
          }
        });
  }

  /** The first label of the name chooses the answer. */
  private void answer(DatagramPacket packet) throws IOException {
    byte[] query = packet.getData();
    String label = new String(query, 13, query[12], UTF_8);
    int end = new String(query, ISO_8859_1).indexOf(0, 12) + 5;
    boolean found = label.equals("shop") && query[end - 3] == 1;
    int code = label.equals("shop") ? 0 : label.equals("failing") ? 2 : 3;
    ByteBuffer reply = ByteBuffer.allocate(512).put(query, 0, end);
    reply.putShort(2, (short) (0x8180 | code)).putShort(6, (short) (found ? 1 : 0)).putInt(8, 0);
    if (found) {
      reply.put(new byte[] {(byte) 0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1});
    }
    if (!label.equals("silent")) {
      nameServer.send(
          new DatagramPacket(reply.array(), reply.position(), packet.getSocketAddress()));
    }
  }

  @Override
  Names resolver(EventLoop loop) {
    InetSocketAddress address = (InetSocketAddress) nameServer.getLocalSocketAddress();
    return new Names(
        loop,
        new Dns(
            loop,
            builder ->
                builder
                    .nameServerProvider(new SingletonDnsServerAddressStreamProvider(address))
                    .searchDomains(List.of())
                    .queryTimeoutMillis(400)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.test", "shop.test.", "localhost", "app.localhost"})
  void resolvesByTheNameServerOrLocally(String host) throws IOException {
    assertThat(text("http://" + host + ":" + serve(peer -> peer.respond(200, "found")).port()))
        .isEqualTo("found");
  }

  @ParameterizedTest
  @CsvSource({
    "missing, false, is not known",
    "failing, true, gave no answer",
    "silent, true, gave no answer"
  })
  void onlyAnOutageIsWorthARetry(String label, boolean retry, String words) {
    assertFailure(failure("http://" + label + ".test/"), Reason.DNS, retry, words);
  }
}
