package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Schemas;
import dev.weir.app.serve.Metrics;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import dev.weir.kafka.ServedEngine;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.topology.TopicNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weir run} as a real process, on its embedded broker. */
class RunTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String LOGGED = " --log run.log --verbose";

  @TempDir Path folder;
  private Shell shell;
  private RawServer site;
  private volatile RawServer.Handler pages;

  @BeforeEach
  void start() throws IOException {
    shell = new Shell(folder);
    site =
        new RawServer(
            peer -> {
              if (peer.request().target().equals("/robots.txt")) {
                peer.respond(404, "");
              } else {
                pages.handle(peer);
              }
            });
  }

  @AfterEach
  void stop() throws IOException {
    shell.close();
    site.close();
  }

  /** RocksDB's threads can abort a process that exits while a store is open. */
  private void assertStoresWereClosed() throws IOException {
    Path log = folder.resolve("run.log");
    assertThat(Files.readAllLines(log)).anyMatch(line -> line.endsWith("to NOT_RUNNING"));
    Files.delete(log);
  }

  private static void title(RawServer.Peer peer) throws IOException {
    peer.respond(200, "<title>" + peer.request().target().substring(1) + "</title>");
  }

  private static List<String> values(String jsonLines) {
    return jsonLines.lines().map(line -> Json.read(line).get("value").asText()).toList();
  }

  @Test
  void aRangeBecomesAMapUnderTheCaps() throws Exception {
    CountDownLatch full = new CountDownLatch(10);
    AtomicInteger open = new AtomicInteger();
    AtomicInteger peak = new AtomicInteger();
    pages =
        peer -> {
          peak.accumulateAndGet(open.incrementAndGet(), Math::max);
          full.countDown();
          full.await();
          open.decrementAndGet();
          switch (peer.request().target()) {
            case "/99" -> peer.respond(404, "");
            case "/100" -> peer.respond(200, "<p>no title");
            default -> title(peer);
          }
        };
    String dead;
    try (RawServer closed = new RawServer(RunTest::title)) {
      dead = closed.url("/");
    }
    Shell.Job job =
        shell.run(
            1,
            "weir run '%s' %s --for n=10..100 --xpath '//title[text()]' --concurrency 10 --per-host 20"
                    .formatted(site.url("/{n}"), dead)
                + " --delay 0 --retries 0 --format map --failures failed.jsonl");
    JsonNode map = Json.read(job.out());
    assertThat(map).hasSize(92);
    IntStream.range(10, 99)
        .forEach(n -> assertThat(map.get(site.url("/" + n)).asInt()).isEqualTo(n));
    assertThat(List.of(map.get(site.url("/99")), map.get(site.url("/100")), map.get(dead)))
        .map(JsonNode::toString)
        .containsExactly("false", "null", "false");
    assertThat(peak).hasValue(10);
    assertThat(job.err()).contains("90 results, 2 failures", "1 result where nothing matched");
    assertThat(Files.readAllLines(folder.resolve("failed.jsonl")))
        .hasSize(2)
        .allSatisfy(line -> Schemas.check("failure", line));
    assertThat(shell.temporary()).isDirectoryNotContaining("glob:**/weir-run-*");
  }

  @Test
  void fieldsThatVanishAreCountedAndCanFailTheRun() throws Exception {
    pages =
        peer ->
            peer.respond(
                200,
                "<h1>x</h1>"
                    + (Integer.parseInt(peer.request().target().substring(1)) > 25
                        ? "<b>1</b>"
                        : ""));
    Files.writeString(folder.resolve("r.yaml"), "fields: {name: //h1, price: //b}");
    String command =
        "weir run '%s' --for n=1..60 --recipe r.yaml --delay 0 -o out.csv --min-fill name=100%% --min-fill "
            .formatted(site.url("/{n}"));
    assertThat(shell.run(2, command + "prize=90%").err()).contains("did you mean \"price\"?");
    assertThat(shell.run(1, command + "price=90%").err())
        .contains(
            "price is missing in 25 of 60 results", "price has a value in 35 of 60 results (58.3%)")
        .doesNotContain("name");
    assertThat(Files.readAllLines(folder.resolve("out.csv")))
        .hasSize(61)
        .startsWith("\uFEFFid,url,n,name,price,problems");
  }

  @Test
  void aRunThatFindsNothingFailsAndLeavesYesterdaysFile() throws Exception {
    Files.writeString(folder.resolve("page.html"), "<html>\n<h1>Shop</h1>\n</html>");
    Files.writeString(folder.resolve("r.yaml"), "{css: li, each: true}");
    Files.writeString(folder.resolve("out.csv"), "yesterday");
    assertThat(shell.run(1, "weir run page.html --recipe r.yaml -o out.csv").err())
        .contains("0 results, 0 failures", "Nothing matched at all", "still holds");
    assertThat(folder.resolve("out.csv")).hasContent("yesterday");
  }

  @Test
  void cancelSaysWhenNothingHasTheId() throws Exception {
    TopicNames names = new TopicNames("weir");
    try (EmbeddedBroker broker = new EmbeddedBroker(folder.resolve("broker"), 0, Map.of());
        ServedEngine served =
            new ServedEngine(broker.cluster(), names, folder, new Metrics(Map.of()));
        Sender sender = new Sender(broker.cluster(), names)) {
      sender.send(Json.object().put("id", "known"));
      sender.send(Json.object().put("cancel", "nosuchid"));
      sender.flush();
      assertThat(shell.run(1, "weir cancel known nosuchid --bootstrap " + broker.cluster()).err())
          .contains("Asked to cancel known;", "no job has the id nosuchid");
      assertThat(served.engine.failure()).isNotDone();
    }
  }

  @Test
  void eachResultIsPrintedAsItFinishes() throws Exception {
    Map<String, Semaphore> gates = new ConcurrentHashMap<>();
    pages =
        peer -> {
          gates.computeIfAbsent(peer.request().target(), t -> new Semaphore(0)).acquire();
          title(peer);
        };
    Shell.Job job =
        shell.start(
            "weir run '%s' --for n=1..5 --css title --per-host 5 --delay 0"
                .formatted(site.url("/{n}")));
    await().atMost(PATIENCE).until(() -> gates.size() == 5);
    for (int n = 5; n >= 1; n--) {
      gates.get("/" + n).release();
      String printed = "\"value\":\"" + n + "\"";
      await().atMost(PATIENCE).until(() -> job.out().contains(printed));
    }
    assertThat(job.exit()).isZero();
    assertThat(values(job.out())).containsExactly("5", "4", "3", "2", "1");
  }

  @Test
  void aSpreadsheetKeepsItsTextAndItsFailuresCanBeTriedAgain() throws Exception {
    AtomicBoolean mended = new AtomicBoolean();
    pages =
        peer -> {
          if (peer.request().target().equals("/00456") && !mended.get()) {
            peer.respond(403, "");
          } else {
            title(peer);
          }
        };
    Files.writeString(folder.resolve("skus.csv"), "\uFEFFSKU;Name\r\n00123;Tea\r\n00456;Jam\r\n");
    String csv = " --format csv --delay 0";
    Shell.Job first =
        shell.run(
            1,
            "weir run skus.csv --url '%s' --id SKU --css title --failures failed.jsonl%s"
                .formatted(site.url("/{SKU}"), csv));
    assertThat(first.out().lines())
        .containsExactly(
            "id,url,SKU,Name,value,problems",
            "00123,%s,00123,Tea,00123,".formatted(site.url("/00123")));
    mended.set(true);
    assertThat(shell.run(0, "weir run failed.jsonl" + csv).out().lines())
        .containsExactly(
            "id,url,SKU,Name,value,problems",
            "00456,%s,00456,Jam,00456,".formatted(site.url("/00456")));
  }

  @Test
  void anInterruptedRunResumesWithEachResultOnce() throws Exception {
    Semaphore allowed = new Semaphore(300);
    pages =
        peer -> {
          allowed.acquire();
          title(peer);
        };
    Path out = folder.resolve("out.jsonl");
    String command =
        "exec weir run '%s' --for n=1..1000 --css title --delay 0 -o out.jsonl"
            .formatted(site.url("/{n}"));
    Shell.Job killed = shell.start(command);
    await()
        .atMost(PATIENCE)
        .until(() -> Files.exists(out) && Files.readAllLines(out).size() >= 250);
    killed.process().destroyForcibly().waitFor();

    assertThat(shell.run(2, command).err()).contains("--resume", "--restart");
    assertThat(shell.run(2, command.replace("title", "h1") + " --resume").err())
        .contains("changed");

    allowed.release(300);
    Path tmp = Files.createDirectory(folder.resolve("tmp"));
    Shell.Job stopped =
        shell.start("export JAVA_OPTS=-Djava.io.tmpdir=tmp; " + command + " --resume" + LOGGED);
    await().atMost(PATIENCE).until(() -> Files.readAllLines(out).size() >= 500);
    stopped.process().destroy();
    assertThat(stopped.exit()).isEqualTo(130);
    assertThat(tmp).isDirectoryNotContaining("glob:**lz4*");
    assertStoresWereClosed();

    Path unsynced = folder.resolve("out.jsonl.weir/data/unsynced");
    assertThat(unsynced).doesNotExist();
    Files.writeString(unsynced, "an earlier start of the machine");
    String written = Files.readString(out) + "a line after the last checkpoint\n";
    Files.writeString(out, written);
    assertThat(shell.run(2, command + " --resume").err()).contains("power cut");
    assertThat(out).hasContent(written);
    Files.delete(unsynced);

    allowed.release(1000);
    assertThat(shell.run(0, command + " --resume" + LOGGED).err()).contains("1,000 results");
    assertStoresWereClosed();
    assertThat(values(Files.readString(out)))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 1000).mapToObj("%d"::formatted).toList());
    assertThat(folder.resolve("out.jsonl.weir")).doesNotExist();
  }

  @Test
  void onlyTheHostsAndFilesThatTheInputNamesPassTheGuard() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("saved.html"), "<a href=%s>x</a>".formatted(site.url("/own")));
    try (RawServer inner = new RawServer("127.0.0.2", null, RunTest::title)) {
      pages =
          peer -> {
            switch (peer.request().target()) {
              case "/" ->
                  peer.respond(
                      200, "<a href=%s>x</a><a href=/to-file>y</a>".formatted(inner.url("/")));
              case "/to-file" -> peer.respond(302, "", "Location: " + file.toUri());
              default -> title(peer);
            }
          };
      Files.writeString(folder.resolve("links.yaml"), "{css: a, each: true, follow: //title}");
      Shell.Job job =
          shell.run(
              1,
              "weir run %s %s --recipe links.yaml --delay 0 --failures failed.jsonl"
                  .formatted(site.url("/"), file.toUri()));
      assertThat(values(job.out())).containsExactly("own");
      assertThat(job.err()).contains("1 result, 2 failures", "blocked_address");
      Files.writeString(
          folder.resolve("failed.jsonl"),
          "{\"id\":\"7\",\"reason\":\"invalid_event\",\"message\":\"not JSON\"}\n",
          StandardOpenOption.APPEND);
      assertThat(shell.run(1, "weir run failed.jsonl --delay 0").err())
          .contains("failed.jsonl:3: this failure has no event", "0 results, 3 failures");
      assertThat(inner.connections()).isZero();
    }
  }

  @Test
  void aClosedPipeEndsAnEndlessRun() throws Exception {
    pages = RunTest::title;
    Shell.Job job =
        shell.run(
            0,
            "weir run '%s' --for n=1..1000000000 --css title --delay 0 %s | head -n 1"
                .formatted(site.url("/{n}"), LOGGED));
    assertStoresWereClosed();
    assertThat(values(job.out())).hasSize(1);
    assertThat(shell.temporary()).isDirectoryNotContaining("glob:**/weir-run-*");
  }
}
