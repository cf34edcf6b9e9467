package dev.weir.cluster;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * One address of the {@link Site}, which can go down and come back on the same port. The test's
 * thread starts and ends outages.
 */
final class SiteHost implements AutoCloseable {
  private static final int BACKLOG = 1024;

  /** How a host fails. The last two also cut the connections that are open. */
  enum Outage {
    BAD_GATEWAY,
    RESET,
    REFUSED
  }

  final InetSocketAddress address;
  private final HttpHandler handler;
  private final ExecutorService threads;
  private final boolean http2;
  private HttpServer server;
  private Http2Front front;
  private ServerSocket resetting;
  private Future<?> resetter;
  private volatile boolean badGateway;

  /** With {@code http2} it speaks TLS, under a certificate of the tests' {@link Authority}. */
  SiteHost(String ip, boolean http2, HttpHandler handler, ExecutorService threads)
      throws IOException {
    this.http2 = http2;
    this.handler = handler;
    this.threads = threads;
    listen(new InetSocketAddress(ip, 0));
    address = http2 ? new InetSocketAddress(ip, front.port()) : server.getAddress();
  }

  String origin() {
    return (http2 ? "https://" : "http://") + address.getHostString() + ":" + address.getPort();
  }

  /** Fails every request from now until {@link #recover}. */
  void fail(Outage outage) throws IOException {
    if (outage == Outage.BAD_GATEWAY) {
      badGateway = true;
      return;
    }
    stop();
    if (outage == Outage.RESET) {
      ServerSocket listener = new ServerSocket(address.getPort(), BACKLOG, address.getAddress());
      resetting = listener;
      resetter = threads.submit(() -> resetAll(listener));
    }
  }

  void recover() throws IOException {
    badGateway = false;
    if (resetting != null) {
      resetting.close();
      resetting = null;
      // The port is free only once the thread has left its call to accept.
      Deployment.get(resetter);
    }
    if (server == null) {
      listen(address);
    }
  }

  /** Whether the handler must answer with status 502. For any thread. */
  boolean badGateway() {
    return badGateway;
  }

  @Override
  public void close() {
    if (server != null) {
      stop();
    }
    if (resetting != null) {
      try {
        resetting.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void listen(InetSocketAddress at) throws IOException {
    server = HttpServer.create(http2 ? new InetSocketAddress(at.getAddress(), 0) : at, BACKLOG);
    server.createContext("/", handler);
    server.setExecutor(threads);
    server.start();
    front = http2 ? new Http2Front(at, server.getAddress()) : null;
  }

  private void stop() {
    if (front != null) {
      front.close();
    }
    server.stop(0);
    server = null;
  }

  /** Answers each request with a TCP reset, which the JDK's HTTP server cannot send. */
  private static void resetAll(ServerSocket listener) {
    while (!listener.isClosed()) {
      try (Socket socket = listener.accept()) {
        socket.setSoLinger(true, 0);
        socket.setSoTimeout(200);
        socket.getInputStream().read();
      } catch (IOException e) {
        // The client said nothing or left first, or the outage is over.
      }
    }
  }
}
