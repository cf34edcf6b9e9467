package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code weir run --retry}, in real processes. */
class RunRetryTest {
  private static final String RUN =
      "weir run in.jsonl --delay 0 --retries 0 --ignore-robots --failures failed.jsonl --output ";

  @TempDir Path folder;
  private final Set<String> broken = ConcurrentHashMap.newKeySet();
  private final Semaphore gate = new Semaphore(1000);
  private Shell shell;
  private RawServer site;

  /** Each page links to two below it, three deep, and back to the first. */
  @BeforeEach
  void start() throws IOException {
    shell = new Shell(folder);
    site =
        new RawServer(
            peer -> {
              String path = peer.request().target();
              gate.acquire();
              String links =
                  path.length() > 4 ? "" : "<a href=%1$sa></a><a href=%1$sb></a>".formatted(path);
              String title = path.equals("/form") ? path + peer.request().header("X-Key") : path;
              peer.respond(
                  broken.contains(path) ? 403 : 200,
                  "<title>%s</title><a href=/p></a>%s".formatted(title, links));
            });
    String events =
        """
        {'url': '%1$s/p', 'extract': {'xpath': '//title', 'each': true, 'next': {'css': 'a', 'all': true}}}
        {'url': '%1$s/form', 'extract': '//title', 'request': {'method': 'POST', 'body': 'q', 'headers': {'X-Key': '-secret'}}}
        """;
    Files.writeString(
        folder.resolve("in.jsonl"), events.formatted(site.url("")).replace('\'', '"'));
  }

  @AfterEach
  void stop() throws IOException {
    shell.close();
    site.close();
  }

  private List<String> values(String output) throws Exception {
    List<String> values = new ArrayList<>();
    if (output.endsWith(".db")) {
      try (Connection database =
              DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(output));
          ResultSet rows = database.createStatement().executeQuery("SELECT value FROM results")) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
    } else {
      Files.readAllLines(folder.resolve(output))
          .forEach(line -> values.add(Json.read(line).get("value").asText()));
    }
    return values;
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.jsonl", "out.db"})
  void retriesCompleteTheOutputThroughAKillAndLoadNoPageTwice(String output) throws Exception {
    broken.addAll(List.of("/pa", "/pbb", "/form"));
    shell.run(1, RUN + output);
    Path kept;
    try (Stream<Path> files = Files.list(folder)) {
      kept = files.filter(file -> file.toString().endsWith(".weir-retry")).findAny().orElseThrow();
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(kept)))
        .isEqualTo("rw-------");

    broken.retainAll(List.of("/pbb"));
    assertThat(shell.run(1, RUN + output + " --retry").err()).contains("8 results, 1 failure");
    assertThat(Files.readAllLines(folder.resolve("failed.jsonl")))
        .singleElement()
        .asString()
        .contains("/pbb");

    broken.clear();
    gate.drainPermits();
    Shell.Job killed = shell.start("exec " + RUN + output + " --retry");
    await().atMost(Duration.ofMinutes(2)).until(gate::hasQueuedThreads);
    killed.process().destroyForcibly().waitFor();
    gate.release(1000);
    shell.run(0, RUN + output + " --retry --resume");

    assertThat(values(output))
        .hasSize(16)
        .doesNotHaveDuplicates()
        .contains("/form-secret", "/paab", "/pbba");
    assertThat(site.requests())
        .map(request -> request.target())
        .containsOnlyOnce("/p", "/pb", "/pba", "/paa", "/pbab");
    assertThat(folder.resolve("failed.jsonl")).isEmptyFile();
    assertThat(kept).doesNotExist();
    assertThat(shell.run(2, RUN + output + " --retry").err()).contains("nothing to retry");
  }

  @Test
  void whatNoRetryCanMendStaysAFailureAndAnotherInputOrOutputIsRefused() throws Exception {
    String items =
        "{'css': 'a', 'each': true, 'fields': {'b': {'xpath': 'self::*[@href=`/p`]/@href', 'required': true}}}";
    Files.writeString(
        folder.resolve("in.jsonl"),
        "{'url': '%s', 'extract': %s}\n"
            .formatted(site.url("/x"), items)
            .replace('\'', '"')
            .replace('`', '\''),
        StandardOpenOption.APPEND);
    broken.add("/form");
    assertThat(shell.run(1, RUN + "out.jsonl").err()).contains("16 results, 3 failures");

    assertThat(shell.run(2, RUN + "out.jsonl --retry --max-pages 3").err()).contains("has changed");
    assertThat(shell.run(2, "mv out.jsonl away; " + RUN + "out.jsonl --retry").err())
        .contains("no longer as the run left it");
    assertThat(shell.run(2, "weir run in.jsonl --retry").err()).contains("--output");
    broken.clear();
    assertThat(shell.run(1, "mv away out.jsonl; " + RUN + "out.jsonl --retry").err())
        .contains("1 result, 2 failures");

    assertThat(Files.readAllLines(folder.resolve("out.jsonl"))).hasSize(17);
    assertThat(Files.readAllLines(folder.resolve("failed.jsonl")))
        .hasSize(2)
        .allMatch(line -> line.contains("check_failed"));
  }

  @Test
  void theRetryOfARunThatLeftTheOldResultsCompletesThatRun() throws Exception {
    Files.writeString(
        folder.resolve("out.jsonl"), "{\"id\":\"old\",\"value\":\"old\"}\n".repeat(16));
    broken.addAll(List.of("/pa", "/pb"));
    assertThat(shell.run(1, RUN + "out.jsonl").err()).contains("still holds what it held");

    broken.clear();
    shell.run(0, RUN + "out.jsonl --retry");

    assertThat(values("out.jsonl")).hasSize(16).doesNotHaveDuplicates().doesNotContain("old");
  }

  @Test
  void aRetryNeedsItsSitesFileAndAsksAgainForACachedPageThatLackedARequiredValue()
      throws Exception {
    Files.writeString(folder.resolve("sites.yaml"), "127.0.0.1: {delay: 0}");
    Files.writeString(
        folder.resolve("r.yaml"), "fields: {b: {css: 'a[href$=a]', follow: //h9, required: true}}");
    String run =
        "weir run %s --recipe r.yaml --cache c --cache-key k --cache-for 1h -o out.jsonl"
            .formatted(site.url("/p"));
    shell.run(1, run + " --sites sites.yaml");

    assertThat(shell.run(2, run + " --retry").err()).contains("give --sites again");
    shell.run(1, run + " --sites sites.yaml --retry");

    assertThat(site.requests()).filteredOn(request -> request.target().equals("/pa")).hasSize(2);
  }
}
