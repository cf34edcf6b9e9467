package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A service with watches, schedules and a cache, for a release to be killed over, and beside it the
 * memory of a {@code run --watch}. The shop is reached through a proxy, so that no port is stored.
 * To make the fixture of a release, run {@link #main} with that release's launcher and an empty
 * folder, and pack the folder, without RocksDB's library and the log, as {@code
 * src/test/resources/stored/service-vN.zip}.
 */
public final class KilledService implements AutoCloseable {
  static final String LIST = "{'id': 'list', 'url': 'http://shop.localhost/list'";
  static final String SEARCH =
      "{'id': 'search', 'url': 'http://shop.localhost/search', 'request': {'form': {'q': 'lamp'}}";
  static final String ORDERS = "{'id': 'orders', 'url': 'http://ann:sesame@shop.localhost/orders'";

  private static final String WATCHED =
      ", 'extract': {'css': 'p', 'each': true, 'fields': {'sku': '@id', 'price': '.'}}, 'watch': {'name': 'shop', 'key': 'sku'";
  private static final List<String> CACHED =
      List.of(
          "{'url': 'http://shop.localhost/plain'}",
          "{'url': 'http://shop.localhost/moved'}",
          "{'url': 'http://shop.localhost/keyed?api_key=0123456789abcdef0123'}",
          "{'url': 'http://shop.localhost/member', 'request': {'headers': {'X-Access': 'sesame', 'Cookie': 'a=b'}}}");

  /** The price of the first of the two products on each page. */
  volatile int price = 1;

  private final RawServer proxy = new RawServer(this::serve);
  private final AtomicInteger stalled = new AtomicInteger();
  private volatile boolean stalling;

  KilledService() throws IOException {}

  /** The arguments are a release's launcher and a folder. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[1]);
    write(folder.resolve("once.jsonl"), List.of(once(LIST), once(SEARCH), once(ORDERS)));
    write(folder.resolve("watches.jsonl"), List.of(repeated(LIST), repeated(SEARCH), once(ORDERS)));
    write(folder.resolve("cached.jsonl"), CACHED);
    try (KilledService shop = new KilledService()) {
      assertThat(start(args[0] + shop.run(), folder).waitFor()).isZero();
      int port = Shell.freePort();
      Process weir = start(args[0] + shop.serve(port), folder);
      String send = " send watches.jsonl cached.jsonl --xpath //title --bootstrap 127.0.0.1:";
      assertThat(start("sleep 15; " + args[0] + send + port, folder).waitFor()).isZero();
      await().atMost(Duration.ofMinutes(1)).until(() -> shop.requestsFor("/list") > 3);
      shop.stalling = true;
      await().atMost(Duration.ofMinutes(1)).until(() -> shop.stalled.get() == 2);
      await().pollDelay(Duration.ofSeconds(2)).until(weir::isAlive);
      weir.descendants().forEach(ProcessHandle::destroyForcibly);
      weir.destroyForcibly().waitFor();
    }
  }

  static String once(String event) {
    return event + WATCHED + "}}";
  }

  static String repeated(String event) {
    return event + WATCHED + ", 'every': '1s'}}";
  }

  static void write(Path file, List<String> events) throws IOException {
    Files.writeString(file, String.join("\n", events).replace('\'', '"'));
  }

  private static Process start(String command, Path folder) throws IOException {
    return new ProcessBuilder("sh", "-c", command).directory(folder.toFile()).inheritIO().start();
  }

  String run() {
    return " run once.jsonl --watch shop --state state" + fetching();
  }

  String serve(int port) {
    return " serve --data data --port " + port + caching();
  }

  String caching() {
    return " --cache cache --cache-key cache.key" + fetching();
  }

  private String fetching() {
    return " --delay 0 --timeout 5m --ignore-robots --allow-network 127.0.0.1,::1 --proxy 127.0.0.1:"
        + proxy.port();
  }

  long requestsFor(String path) {
    return proxy.requests().stream().filter(request -> request.target().endsWith(path)).count();
  }

  private void serve(RawServer.Peer peer) throws IOException {
    String name = URI.create(peer.request().target()).getPath().substring(1);
    String tag = "\"" + price + "\"";
    if (stalling) {
      stalled.incrementAndGet();
      peer.hang();
    } else if (name.equals("moved")) {
      peer.respond(301, "", "Location: /target");
    } else if (tag.equals(peer.request().header("If-None-Match"))) {
      peer.write("HTTP/1.1 304 Not Modified\r\nETag: " + tag + "\r\n\r\n");
    } else {
      peer.respond(
          200,
          "<title>%1$s</title><p id=%1$s-1>%2$d<p id=%1$s-2>9".formatted(name, price),
          "Content-Type: text/html",
          "ETag: " + tag);
    }
  }

  @Override
  public void close() throws IOException {
    proxy.close();
  }
}
