package dev.weir.app.learn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.Console;
import dev.weir.app.run.Try;
import dev.weir.app.settings.OutputSettings;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ScrapeSettings.Browser;
import dev.weir.app.settings.ScrapeSettings.Cache;
import dev.weir.app.settings.ScrapeSettings.Folders;
import dev.weir.app.settings.ScrapeSettings.Limits;
import dev.weir.app.settings.ScrapeSettings.Network;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import dev.weir.learn.Learner;
import dev.weir.output.terminal.Terminal;
import dev.weir.url.Url;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A site on loopback and a folder, for tests that learn and repair as a web server would. */
abstract class Learning {
  @TempDir Path folder;
  final Map<String, RawServer.Handler> routes = new ConcurrentHashMap<>();
  RawServer site;
  boolean render;
  Path output;
  Path sites;
  Url baseUrl;
  Cache cache = Cache.NONE;
  Duration extractTimeout = Duration.ofMinutes(1);
  String stdin = "";

  @BeforeEach
  void serve() throws IOException {
    site =
        new RawServer(
            peer ->
                routes
                    .getOrDefault(peer.request().target(), missing -> missing.respond(404, ""))
                    .handle(peer));
  }

  @AfterEach
  void stop() throws IOException {
    site.close();
  }

  static String product(String name, String price) {
    return "<title>Shop</title><h1>%s</h1><p>Only <span class=price>%s</span></p>"
        .formatted(name, price);
  }

  static String redesigned(String name, String price) {
    return product(name, price).replace("class=price", "class=amount");
  }

  /** Serves the page, and gives its URL. */
  String page(String path, String html) {
    routes.put(path, peer -> peer.respond(200, html, "Content-Type: text/html; charset=utf-8"));
    return site.url(path);
  }

  String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  void useCache(boolean offline) {
    cache = new Cache(folder.resolve("cache"), null, offline, null, folder.resolve("key"));
  }

  List<String> requested() {
    return site.requests().stream().map(RawServer.Received::target).toList();
  }

  ScrapeSettings scrape() {
    Limits usual = Limits.DEFAULT;
    return new ScrapeSettings(
        new Pace(8, 4, Duration.ZERO, 0, null, false),
        new Limits(
            usual.timeout(),
            extractTimeout,
            usual.stepTimeout(),
            usual.maxBody(),
            null,
            usual.maxFile()),
        new Network(Map.of(), "test", List.of(""), false, List.of(), null, sites, true),
        new Browser(null, 2, false),
        Folders.NONE,
        cache,
        baseUrl);
  }

  Console console() {
    return new Console(
        new ByteArrayInputStream(stdin.getBytes(UTF_8)),
        OutputStream.nullOutputStream(),
        new Terminal(new PrintStream(OutputStream.nullOutputStream()), false, 80));
  }

  Proposal learn(String page, String... examples) throws IOException {
    return Learn.recipe(
        new Learn.Settings(
            page, List.of(examples), null, Learner.Shape.GUESS, render, scrape(), output),
        console());
  }

  Proposal learnFrom(String examples) throws IOException {
    return Learn.recipe(
        new Learn.Settings(
            null, List.of(), examples, Learner.Shape.GUESS, render, scrape(), output),
        console());
  }

  Proposal repair(String recipe, String page, String before) throws IOException {
    return Mend.recipe(
        new Mend.Settings(Path.of(recipe), page, before, render, scrape(), output), console());
  }

  /** The values that a try of the recipe gives, with ' for ". */
  List<String> values(String recipe, String page) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Path file = Path.of(file("tried.yaml", recipe));
    Try.page(
        new Try.Settings(
            page,
            new QuerySettings(null, null, file, false, List.of(), null, null),
            scrape(),
            OutputSettings.CONSOLE,
            OptionalInt.empty()),
        new Console(console().in(), out, console().err()));
    return out.toString(UTF_8)
        .lines()
        .map(line -> Json.read(line).get("value").toString().replace('"', '\''))
        .toList();
  }
}
