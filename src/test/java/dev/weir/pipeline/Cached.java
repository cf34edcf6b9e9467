package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.fetch.RawServer;
import dev.weir.page.cache.CacheFolder;
import dev.weir.page.cache.CacheSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Runs one scraper after another on the same cache. */
abstract class Cached extends Scraping {
  /** The status and path of each answer that a {@link #tagged} page has given in this run. */
  final List<String> answers = new CopyOnWriteArrayList<>();

  long cacheSize = 1L << 30;
  private int before;

  void online() throws IOException {
    restart(Duration.ZERO, false);
  }

  void offline() throws IOException {
    restart(Duration.ZERO, true);
  }

  void withoutAsking() throws IOException {
    restart(Duration.ofHours(1), false);
  }

  void restart(Duration freshFor, boolean offline) throws IOException {
    weir.close();
    weir = new Scraper(folder);
    weir.cache =
        new CacheSettings(
            folder.resolve("cache"), cacheSize, freshFor, offline, folder.resolve("key"));
    CacheFolder.prepare(weir.cache);
    answers.clear();
    before = site.requests().size();
  }

  List<String> requestedInThisRun() {
    return requested().stream().skip(before).toList();
  }

  /** A page with an ETag, which answers 304 to a request that names it. */
  RawServer.Handler tagged(String body, String... headers) {
    String tag = "\"" + body.hashCode() + "\"";
    return peer -> {
      boolean same = tag.equals(peer.request().header("If-None-Match"));
      answers.add((same ? "304 " : "200 ") + peer.request().target());
      if (same) {
        peer.respond(304, "");
      } else {
        peer.respond(
            200,
            body,
            Stream.concat(Stream.of("ETag: " + tag), Stream.of(headers)).toArray(String[]::new));
      }
    };
  }

  List<String> load(String... paths) {
    Stream.of(paths).forEach(path -> weir.send(site.url(path)).finish());
    return weir.values();
  }

  List<Path> stored() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("cache"))) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  String storedText() throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : stored()) {
      text.append(Files.readString(file, ISO_8859_1));
    }
    return text.toString();
  }
}
