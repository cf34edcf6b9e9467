package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.NetUtil;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * A loopback server that sends exactly the bytes that a test writes. Each connection has a thread,
 * and stays open for further requests until the handler or the client closes it.
 */
public final class RawServer implements AutoCloseable {
  /** Answers one request. It may block. */
  public interface Handler {
    void handle(Peer peer) throws Exception;
  }

  /** A request as it arrived, read as UTF-8. Connections are numbered from 1. */
  public record Received(String head, String body, int connection) {
    public String method() {
      return head.split(" ", 3)[0];
    }

    public String target() {
      return head.split(" ", 3)[1];
    }

    /** The header's values, joined by a line break, or null. */
    public String header(String name) {
      return head.lines()
          .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
          .map(line -> line.substring(name.length() + 1).strip())
          .reduce((first, second) -> first + "\n" + second)
          .orElse(null);
    }
  }

  /** One request and the socket to answer it on. */
  public record Peer(Received request, Socket socket) {
    /** Sends text as UTF-8, with nothing added. */
    public void write(String text) throws IOException {
      write(text.getBytes(UTF_8));
    }

    public void write(byte[] bytes) throws IOException {
      socket.getOutputStream().write(bytes);
    }

    /** Sends a whole response. Each header is a line such as {@code "Location: /a"}. */
    public void respond(int status, String body, String... headers) throws IOException {
      respond(status, body.getBytes(UTF_8), headers);
    }

    public void respond(int status, byte[] body, String... headers) throws IOException {
      String lines = Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining());
      write(
          "HTTP/1.1 " + status + " X\r\n" + lines + "Content-Length: " + body.length + "\r\n\r\n");
      write(body);
    }

    public void close() throws IOException {
      socket.close();
    }

    /** Closes with a TCP reset. */
    public void reset() throws IOException {
      socket.setSoLinger(true, 0);
      socket.close();
    }

    /** Stays silent until the client hangs up. */
    public void hang() throws IOException {
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
  }

  private final ServerSocket listener;
  private final Handler handler;
  private final String scheme;
  private volatile String onlySuite;
  private final Queue<Received> requests = new ConcurrentLinkedQueue<>();
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final AtomicInteger connections = new AtomicInteger();

  /** Listens on a free port of 127.0.0.1. */
  public RawServer(Handler handler) throws IOException {
    this("127.0.0.1", null, handler);
  }

  /** Listens on a free port of a loopback address, with TLS unless {@code tls} is null. */
  public RawServer(String address, SSLContext tls, Handler handler) throws IOException {
    this.handler = handler;
    scheme = tls == null ? "http" : "https";
    listener = tls == null ? new ServerSocket() : tls.getServerSocketFactory().createServerSocket();
    listener.bind(new InetSocketAddress(address, 0), 1024);
    spawn(this::accept);
  }

  public static void spawn(Runnable task) {
    Thread thread = new Thread(task, "raw-server");
    thread.setDaemon(true);
    thread.start();
  }

  /** For a server with TLS: it speaks only version 1.2, with this suite. */
  void allowOnly(String suite) {
    onlySuite = suite;
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String url(String path) {
    return scheme
        + "://"
        + NetUtil.toSocketAddressString((InetSocketAddress) listener.getLocalSocketAddress())
        + path;
  }

  /** Every request so far, in order of arrival. */
  public List<Received> requests() {
    return List.copyOf(requests);
  }

  /** How many connections were ever accepted. */
  public int connections() {
    return connections.get();
  }

  public int openConnections() {
    return open.size();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        open.add(socket);
        int number = connections.incrementAndGet();
        spawn(() -> serve(socket, number));
      }
    } catch (IOException e) {
      // The server was closed.
    } finally {
      stopped.complete(null);
    }
  }

  private void serve(Socket socket, int number) {
    try (socket) {
      socket.setTcpNoDelay(true);
      if (onlySuite != null && socket instanceof SSLSocket tls) {
        tls.setEnabledProtocols(new String[] {"TLSv1.2"});
        tls.setEnabledCipherSuites(new String[] {onlySuite});
      }
      InputStream in = new BufferedInputStream(socket.getInputStream());
      while (true) {
        String head = readHead(in);
        String length = new Received(head, "", number).header("Content-Length");
        byte[] body = in.readNBytes(length == null ? 0 : Integer.parseInt(length));
        Received request = new Received(head, new String(body, UTF_8), number);
        requests.add(request);
        handler.handle(new Peer(request, socket));
      }
    } catch (IOException | InterruptedException e) {
      // One side hung up.
    } catch (Exception e) {
      throw new AssertionError("the handler failed", e);
    } finally {
      open.remove(socket);
    }
  }

  private static String readHead(InputStream in) throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    for (int last = 0; last != 0x0d0a0d0a; ) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.write(next);
      last = (last << 8) | next;
    }
    return head.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    stopped.join(); // The port takes connections until the accepting thread has woken.
    for (Socket socket : open) {
      socket.close();
    }
  }
}
