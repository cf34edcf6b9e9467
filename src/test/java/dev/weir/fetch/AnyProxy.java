package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.util.NetUtil;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A proxy that speaks HTTP, SOCKS4 and SOCKS5, and notes what it is asked for. It connects nowhere:
 * it answers each plain request itself, with the request's first line and Host header.
 */
final class AnyProxy implements AutoCloseable {
  /** Such as {@code SOCKS5 shop.test:80}. */
  final List<String> asked = new CopyOnWriteArrayList<>();

  /** The bytes of each {@code user:password}, in hexadecimal. */
  final List<String> credentials = new CopyOnWriteArrayList<>();

  volatile int connectStatus = 200;
  private final ServerSocket listener = new ServerSocket(0, 8, NetUtil.LOCALHOST4);

  AnyProxy() throws IOException {
    RawServer.spawn(
        () -> {
          while (!listener.isClosed()) {
            try (Socket client = listener.accept()) {
              serve(new DataInputStream(client.getInputStream()), client.getOutputStream());
            } catch (IOException e) {
              // The client hung up, or the test is over.
            }
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private void serve(DataInputStream in, OutputStream out) throws IOException {
    int first = in.readUnsignedByte();
    String head;
    if (first == 4) {
      socks4(in, out);
      head = until(in, "\r\n\r\n");
    } else if (first == 5) {
      socks5(in, out);
      head = until(in, "\r\n\r\n");
    } else {
      head = (char) first + until(in, "\r\n\r\n");
      asked.add(head.substring(0, head.indexOf(" HTTP/")));
      String basic = header(head, "Proxy-Authorization").replace("Basic ", "");
      sawCredentials(new String(Base64.getDecoder().decode(basic), ISO_8859_1));
      if (head.startsWith("CONNECT")) {
        String status =
            connectStatus == 200 ? "200 OK" : connectStatus + " No\r\nContent-Length: 0";
        out.write(("HTTP/1.1 " + status + "\r\n\r\n").getBytes(ISO_8859_1));
        head = until(in, "\r\n\r\n");
      }
    }
    String body = head.substring(0, head.indexOf(" HTTP/")) + " at " + header(head, "Host");
    out.write(("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + body).getBytes(ISO_8859_1));
  }

  private void socks4(DataInputStream in, OutputStream out) throws IOException {
    in.skipNBytes(1);
    int port = in.readUnsignedShort();
    byte[] address = in.readNBytes(4);
    sawCredentials(until(in, "\0"));
    String host = address[0] == 0 ? until(in, "\0") : NetUtil.bytesToIpAddress(address);
    asked.add("SOCKS4 " + host + ":" + port);
    out.write(new byte[] {0, 90, 0, 0, 0, 0, 0, 0});
  }

  private void socks5(DataInputStream in, OutputStream out) throws IOException {
    boolean login = counted(in).indexOf(2) >= 0;
    out.write(new byte[] {5, (byte) (login ? 2 : 0)});
    if (login) {
      in.skipNBytes(1);
      sawCredentials(counted(in) + ":" + counted(in));
      out.write(new byte[] {1, 0});
    }
    in.skipNBytes(3);
    String host = in.read() == 3 ? counted(in) : NetUtil.bytesToIpAddress(in.readNBytes(4));
    asked.add("SOCKS5 " + host + ":" + in.readUnsignedShort());
    out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
  }

  private void sawCredentials(String bytes) {
    credentials.add(HexFormat.of().formatHex(bytes.getBytes(ISO_8859_1)));
  }

  private static String header(String head, String name) {
    return head.lines()
        .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
        .map(line -> line.substring(name.length() + 1).strip())
        .findFirst()
        .orElse("");
  }

  private static String counted(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readUnsignedByte()), ISO_8859_1);
  }

  private static String until(DataInputStream in, String end) throws IOException {
    StringBuilder text = new StringBuilder();
    while (!text.toString().endsWith(end)) {
      text.append((char) in.readUnsignedByte());
    }
    return text.substring(0, text.length() - end.length());
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
