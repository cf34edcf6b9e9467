package dev.weir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.weir.app.client.Client;
import dev.weir.app.client.Tail;
import dev.weir.app.jobs.JobCounts;
import dev.weir.app.jobs.Jobs;
import dev.weir.app.jobs.Send;
import dev.weir.app.run.Run;
import dev.weir.app.run.Try;
import dev.weir.app.serve.Service;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.InputSettings;
import dev.weir.app.settings.OutputSettings;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.RunSettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.app.settings.ServeSettings;
import dev.weir.app.settings.WatchSettings;
import dev.weir.event.Control;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.ServedEngine;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the uses as a web server would: with no command line, and several in one process. */
class UsesTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final ScrapeSettings SCRAPE =
      ServedEngine.loopback(new Pace(8, 4, Duration.ZERO, 0, Duration.ZERO, true), PATIENCE);

  @TempDir Path folder;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<String> halts = new CopyOnWriteArrayList<>();
  private HttpServer site;

  /** What one use writes. */
  private static final class Screen {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();

    Console console(String in) {
      return new Console(
          new ByteArrayInputStream(in.getBytes(UTF_8)),
          out,
          new Terminal(new PrintStream(err, true, UTF_8), false, 80));
    }

    List<String> values() {
      return out.toString(UTF_8)
          .lines()
          .map(line -> Json.read(line).get("value").asText())
          .toList();
    }
  }

  /** Each page's heading is its path, and /missing is missing. */
  @BeforeEach
  void serve() throws IOException {
    site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().getPath();
            byte[] page = ("<h1>" + path + "</h1>").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(path.equals("/missing") ? 404 : 200, page.length);
            exchange.getResponseBody().write(page);
          }
        });
    site.start();
  }

  @AfterEach
  void stop() {
    site.stop(0);
    threads.shutdownNow();
    assertThat(halts).isEmpty();
  }

  private String url(String path) {
    return "http://127.0.0.1:" + site.getAddress().getPort() + path;
  }

  private static QuerySettings css(String selector) {
    return new QuerySettings(null, selector, null, false, List.of(), null, null);
  }

  private static InputSettings input(String... inputs) {
    return new InputSettings(List.of(inputs), List.of(), null, null);
  }

  private static Try.Outcome tryPage(String page, QuerySettings query, Screen screen)
      throws IOException {
    return Try.page(
        new Try.Settings(page, query, SCRAPE, OutputSettings.CONSOLE, OptionalInt.empty()),
        screen.console(""));
  }

  @Test
  void triesAtOnceEachGetTheirOwnAnswers() throws Exception {
    Screen found = new Screen();
    Screen failed = new Screen();
    Future<Try.Outcome> first = threads.submit(() -> tryPage(url("/a"), css("h1"), found));
    Future<Try.Outcome> second = threads.submit(() -> tryPage(url("/missing"), css("h1"), failed));
    Try.Outcome unmatched = tryPage(url("/b"), css(".price"), new Screen());

    assertThat(first.get().tally().isComplete()).isTrue();
    assertThat(found.values()).containsExactly("/a");
    assertThat(found.err.size()).isZero();
    assertThat(second.get().tally().failuresByReason()).isEqualTo(Map.of("http_status", 1L));
    assertThat(failed.values()).isEmpty();
    assertThat(failed.err.toString(UTF_8)).contains("404");
    assertThat(unmatched.hints()).anyMatch(hint -> hint.contains("matched nothing"));
  }

  @Test
  void mistakesAreTypedErrors() {
    assertThatThrownBy(() -> new Pace(0, 4, Duration.ZERO, 0, null, false))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--concurrency");
    assertThatThrownBy(() -> tryPage(url("/a"), QuerySettings.NONE, new Screen()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("say what to take");
    assertThatThrownBy(() -> tryPage(url("/a"), css("h1["), new Screen()))
        .isInstanceOf(Fault.class);
  }

  @Test
  void aRunThatIsStoppedCanBeResumedInTheSameProcess() throws Exception {
    Path output = folder.resolve("out.jsonl");
    assertThat(run(output, false, CompletableFuture.completedFuture(true)).ending())
        .isEqualTo(Run.Ending.PAUSED);

    Run.Outcome outcome = run(output, true, new CompletableFuture<>());
    assertThat(outcome.ending()).isEqualTo(Run.Ending.FLAWED);
    assertThat(outcome.report().get(0)).startsWith("1 result, 1 failure");
    assertThat(Files.readAllLines(output)).singleElement().asString().contains("\"value\":\"/a\"");
    assertThat(folder.resolve("out.jsonl.weir")).doesNotExist();
  }

  private Run.Outcome run(Path output, boolean resume, Future<?> stop) throws IOException {
    RunSettings settings =
        new RunSettings(
            SCRAPE,
            input(url("/a"), url("/missing")),
            css("h1"),
            new OutputSettings(output.toString(), null, null, null),
            WatchSettings.NONE,
            null,
            List.of(),
            resume,
            false,
            false);
    try (Run run = new Run(settings, new Screen().console(""))) {
      return run.scrape(stop, (answered, total, tally, pace) -> {}, halts::add);
    }
  }

  @Test
  void aServiceAnswersWhatAClientSends() throws Exception {
    ClusterSettings embedded = new ClusterSettings(null, null, "shop");
    ServeSettings settings =
        new ServeSettings(
            SCRAPE, QuerySettings.NONE, embedded, null, 0, folder, null, "127.0.0.1", null);
    Terminal notices = new Screen().console("").err();
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    CompletableFuture<Service.Address> ready = new CompletableFuture<>();
    try (Service service = new Service(settings, notices, data -> {}, halts::add)) {
      Future<?> serving = threads.submit(() -> service.await(stop, ready::complete));
      Service.Address address = ready.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      assertThat(address.topic()).isEqualTo("shop.urls");
      useTheService(new ClusterSettings(address.bootstrap(), null, "shop"));

      assertThatThrownBy(
              () -> new Client(new ClusterSettings(address.bootstrap(), null, "other")).status())
          .isInstanceOf(SetupException.class)
          .hasMessageContaining("no topic other.urls");
      assertThatThrownBy(() -> new Service(settings, notices, data -> {}, halts::add))
          .isInstanceOf(SetupException.class)
          .hasMessageContaining("another Weir is using");
      stop.complete(true);
      serving.get();
    }
  }

  private void useTheService(ClusterSettings cluster) {
    Send.Settings send =
        new Send.Settings(
            input("-"), css("h1"), null, WatchSettings.NONE, Map.of(), "monday", cluster);
    String urls = url("/a") + "\n" + url("/missing");
    assertThat(Send.events(send, new Screen().console(urls), sent -> {})).isEqualTo(2);

    Client client = new Client(cluster);
    await().atMost(PATIENCE).until(() -> client.status().lag() == 0);
    assertThat(client.status().instances()).isOne();
    assertThat(JobCounts.read(client.cluster, "shop", "monday"))
        .isEqualTo(new JobCounts(2, 0, 1, 1));
    assertThat(client.watches()).isEmpty();
    assertThat(new Jobs(client).steer(Control.of(Control.Verb.CANCEL, "monday"))).isTrue();
    assertThat(new Jobs(client).steer(Control.of(Control.Verb.CANCEL, "sunday"))).isFalse();
    client.close();

    Screen screen = new Screen();
    Tail.Selection monday = new Tail.Selection(false, "monday", null, false, false);
    try (Tail tail =
        new Tail(
            new Tail.Settings(cluster, monday, OutputSettings.CONSOLE, null, null, List.of()),
            screen.console(""))) {
      assertThat(tail.drain().failures()).isOne();
    }
    assertThat(screen.values()).containsExactly("/a");
  }

  @Test
  void aClusterThatIsGoneIsATypedError() throws IOException {
    String gone = "127.0.0.1:" + site.getAddress().getPort();
    site.stop(0);
    Path config = Files.writeString(folder.resolve("k.properties"), "request.timeout.ms=200");
    assertThatThrownBy(new Client(new ClusterSettings(gone, config, "weir"))::status)
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining("does not answer");
  }
}
