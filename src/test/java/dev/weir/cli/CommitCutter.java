package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Stands before a PostgreSQL server, and can end a connection as the answer to its COMMIT comes.
 */
final class CommitCutter implements AutoCloseable {
  private final ServerSocket front = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicBoolean armed = new AtomicBoolean();

  CommitCutter(int serverPort) throws IOException {
    var unused =
        threads.submit(
            () -> {
              while (true) {
                Socket client = front.accept();
                Socket server = new Socket(front.getInetAddress(), serverPort);
                AtomicBoolean committing = new AtomicBoolean();
                threads.execute(() -> pass(client, server, committing, true));
                threads.execute(() -> pass(server, client, committing, false));
              }
            });
  }

  int port() {
    return front.getLocalPort();
  }

  void cutNextCommit() {
    armed.set(true);
  }

  private void pass(Socket from, Socket to, AtomicBoolean committing, boolean requests) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      for (int n; (n = from.getInputStream().read(buffer)) > 0; ) {
        if (!requests && committing.get()) {
          return;
        } else if (requests && new String(buffer, 0, n, ISO_8859_1).contains("COMMIT")) {
          committing.set(armed.getAndSet(false));
        }
        to.getOutputStream().write(buffer, 0, n);
      }
    } catch (IOException e) {
      // The other direction has ended the connection.
    }
  }

  @Override
  public void close() throws IOException {
    front.close();
    threads.shutdown();
  }
}
