package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import dev.weir.step.Step;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A run with every kind of unfinished work, for a release to be killed over. Its sites are reached
 * through a proxy, so that no port is stored. To make the fixture of a release, run {@link #main}
 * with that release's launcher and an empty folder, and pack the folder, without RocksDB's library,
 * as {@code src/test/resources/stored/run-vN.zip}.
 */
public final class KilledRun implements AutoCloseable {
  static final int ITEMS = 4000;
  static final int PAGES = 30;

  private static final String FILE =
      "'extract': {'xpath': '//item', 'each': true, 'fields': {'n': '@n', 'kind': '@kind'}}";
  private static final List<String> EVENTS =
      List.of(
          "{'id': 'nested', 'url': 'http://nested.test/links/a', 'keep': {'k': 1}, 'request': {'headers': {'X-Key': 'key'}}, 'extract': {'css': 'a', 'all': true, 'follow': {'fields': {'title': '//title', 'below': {'css': 'a', 'all': true, 'follow': ['//h2', '//title']}}}}}",
          "{'id': 'each', 'url': 'http://each.test/links/b', 'extract': {'css': 'a', 'each': true, 'keep': {'first': {'css': 'a', 'follow': '//title'}}, 'follow': '//title'}}",
          "{'id': 'held', 'url': 'http://held.test/links/c', 'extract': {'css': 'a', 'each': true, 'keep': {'own': {'follow': '//title'}}, 'follow': {'css': 'title', 'each': true}}}",
          "{'id': 'list', 'url': 'http://list.test/links/d', 'extract': {'css': 'title', 'all': true, 'next': {'css': 'a', 'all': true}}}",
          "{'id': 'moved', 'url': 'http://moved.test/redirect', 'extract': '//title'}",
          "{'id': 'stream', 'url': 'http://stream.test/items/" + ITEMS + "', " + FILE + "}",
          "{'id': 'join', 'url': 'http://join.test/items/20', 'joinKey': 'n', "
              + FILE
              + ", 'join': {'early': {'url': 'http://join.test/items/10', 'joinKey': 'n', "
              + FILE
              + "}, 'late': {'url': 'http://join.test/items/slow', 'joinKey': 'n', "
              + FILE
              + "}}}",
          "{'id': 'step', 'url': 'http://step.test/page/step', 'extract': '//title', 'steps': ['Exclaim']}",
          "{'id': 'gone', 'url': 'http://gone.test/page/slow', 'extract': '//title'}",
          "{'cancel': 'gone'}");

  private final boolean stalling;
  private final RawServer proxy;

  /**
   * While {@code stalling}, pages with "slow" in their path never come, nor does the end of the
   * large file.
   */
  KilledRun(boolean stalling) throws IOException {
    this.stalling = stalling;
    proxy = new RawServer(this::serve);
  }

  /** The arguments are a release's launcher and a folder. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[1]);
    List<String> events = new ArrayList<>(EVENTS);
    IntStream.range(0, PAGES)
        .forEach(
            n ->
                events.add(
                    "{'id': 'page%d', 'url': 'http://pages.test/page/%s%d', 'extract': '//title'}"
                        .formatted(n, n < 10 ? "" : "slow", n)));
    Files.writeString(folder.resolve("events.jsonl"), String.join("\n", events).replace('\'', '"'));
    try (KilledRun run = new KilledRun(true)) {
      String command = "STALL=1 exec " + args[0] + " " + run.arguments(folder);
      Process weir =
          new ProcessBuilder("sh", "-c", command).directory(folder.toFile()).inheritIO().start();
      assertThat(weir.waitFor(30, TimeUnit.SECONDS)).as("it ended by itself").isFalse();
      weir.destroyForcibly().waitFor();
    }
  }

  /** Writes the step's jar into the folder, and returns the arguments for a run there. */
  String arguments(Path folder) throws IOException {
    Path plugins = Files.createDirectories(folder.resolve("plugins"));
    String step = Exclaim.class.getName().replace('.', '/') + ".class";
    try (var jar = new JarOutputStream(Files.newOutputStream(plugins.resolve("step.jar")));
        var code = KilledRun.class.getResourceAsStream("/" + step)) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + Step.class.getName()));
      jar.write(Exclaim.class.getName().getBytes(UTF_8));
      jar.putNextEntry(new JarEntry(step));
      code.transferTo(jar);
    }
    return "run events.jsonl -o out.jsonl  --plugins plugins --delay 0 --timeout 5m --ignore-robots --trust-proxy --proxy 127.0.0.1:"
        + proxy.port();
  }

  List<RawServer.Received> requests() {
    return proxy.requests();
  }

  private void serve(RawServer.Peer peer) throws IOException {
    String path = URI.create(peer.request().target()).getPath();
    String name = path.substring(path.lastIndexOf('/') + 1);
    if (stalling && name.contains("slow")) {
      peer.hang();
    } else if (name.equals("redirect")) {
      peer.respond(302, "", "Location: http://pages.test/page/slow-target");
    } else if (path.startsWith("/items/")) {
      items(peer, name.equals("slow") ? 5 : Integer.parseInt(name));
    } else {
      String links =
          !path.startsWith("/links/") || name.chars().filter(c -> c == '-').count() == 2
              ? ""
              : "<a href=%1$s-1>x</a><a href=%1$s-slow>y</a><a href=%1$s-3>z</a>".formatted(name);
      peer.respond(
          200,
          "<title>" + name + "</title>" + links,
          "Content-Type: text/html",
          "Set-Cookie: seen=yes");
    }
  }

  private void items(RawServer.Peer peer, int count) throws IOException {
    String file =
        IntStream.range(0, count)
            .mapToObj(
                n ->
                    (n % 100 == 0 || count < ITEMS
                                ? "<item n='%d' kind='%d'/>"
                                : "<other n='%d' kind='%d'/>")
                            .formatted(n, count)
                        + " ".repeat(500))
            .collect(Collectors.joining("", "<items>", "</items>"));
    peer.write(
        "HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\nContent-Length: "
            + file.length()
            + "\r\n\r\n");
    if (stalling && count == ITEMS) {
      peer.write(file.substring(0, file.length() * 3 / 4));
      // The reader sends what it has when more arrives after a lull.
      LockSupport.parkNanos(Duration.ofSeconds(5).toNanos());
      peer.write(file.substring(file.length() * 3 / 4, file.length() * 4 / 5));
      peer.hang();
    } else {
      peer.write(file);
    }
  }

  @Override
  public void close() throws IOException {
    proxy.close();
  }
}
