package dev.weir.fetch.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.fetch.RawServer;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;

/** A DNS server on loopback, which answers as the test's rule says. */
final class NameServer implements AutoCloseable {
  /** The answers, with their response codes. */
  enum Says {
    /** 127.0.0.1, and no IPv6 address. */
    ADDRESS(0),
    /** A CNAME record for shop.test, without its address. */
    ALIAS(0),
    NO_DATA(0),
    SERVFAIL(2),
    NXDOMAIN(3),
    REFUSED(5),
    NOTHING(0);

    private final int code;

    Says(int code) {
      this.code = code;
    }
  }

  /** From the name, and whether the query is for IPv4. */
  volatile BiFunction<String, Boolean, Says> rule = (name, four) -> Says.NXDOMAIN;

  final List<String> asked = new CopyOnWriteArrayList<>();
  private final DatagramSocket socket = new DatagramSocket(0, NetUtil.LOCALHOST4);

  NameServer() throws IOException {
    RawServer.spawn(
        () -> {
          try {
            while (true) {
              DatagramPacket packet = new DatagramPacket(new byte[512], 512);
              socket.receive(packet);
              answer(packet);
            }
          } catch (IOException e) {
            // The test has ended.
          }
        });
  }

  InetSocketAddress address() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  private void answer(DatagramPacket packet) throws IOException {
    byte[] query = packet.getData();
    List<String> labels = new ArrayList<>();
    int at = 12;
    for (; query[at] != 0; at += query[at] + 1) {
      labels.add(new String(query, at + 1, query[at], ISO_8859_1));
    }
    String name = String.join(".", labels);
    boolean four = query[at + 2] == 1;
    asked.add(name);
    Says says = rule.apply(name, four);
    boolean record = says == Says.ALIAS || (says == Says.ADDRESS && four);
    ByteBuffer reply = ByteBuffer.allocate(512).put(query, 0, at + 5);
    reply.putShort(2, (short) (0x8180 | says.code)).putShort(6, (short) (record ? 1 : 0));
    reply.putInt(8, 0);
    if (record) {
      byte[] data = (says == Says.ALIAS ? "\4shop\4test\0" : "\177\0\0\1").getBytes(ISO_8859_1);
      reply.putShort((short) 0xc00c).putShort((short) (says == Says.ALIAS ? 5 : 1));
      reply.putShort((short) 1).putInt(60).putShort((short) data.length).put(data);
    }
    if (says != Says.NOTHING) {
      socket.send(new DatagramPacket(reply.array(), reply.position(), packet.getSocketAddress()));
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
