package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The folder of a run or a service that a release was killed over, with its broker, stores,
 * checkpoint and cache, opens whole.
 */
class UpgradeTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;

  @Test
  void aRunOfVersion1EndsWithTheSameRecordsAsOneThatWasNeverKilled() throws Exception {
    Path killed = unpack("run-v1.zip", Files.createDirectory(folder.resolve("killed")));
    Path whole = Files.createDirectory(folder.resolve("whole"));
    Files.copy(killed.resolve("events.jsonl"), whole.resolve("events.jsonl"));
    try (Shell shell = new Shell(folder);
        KilledRun resumed = new KilledRun(false);
        KilledRun fresh = new KilledRun(false)) {
      Shell.Job other = shell.start("cd whole && weir " + fresh.arguments(whole));
      Shell.Job job = shell.run(1, "cd killed && weir " + resumed.arguments(killed) + " --resume");
      assertThat(job.err()).contains("100 results, 1 failure", "cancelled");
      other.exit();

      assertThat(resumed.requests())
          .map(RawServer.Received::target)
          .contains("http://pages.test/page/slow-target", "http://stream.test/items/4000")
          .doesNotContain(
              "http://pages.test/page/0",
              "http://moved.test/redirect",
              "http://join.test/items/20",
              "http://step.test/page/step");
      assertThat(resumed.requests())
          .filteredOn(request -> request.target().contains("nested.test"))
          .isNotEmpty()
          .allMatch(
              request ->
                  "key".equals(request.header("X-Key"))
                      && "seen=yes".equals(request.header("Cookie")));
    }
    assertThat(results(killed)).hasSize(100).isEqualTo(results(whole));
  }

  @Test
  void theWatchesAndSchedulesOfAServiceOfVersion2GoOn() throws Exception {
    unpack("service-v2.zip", folder);
    Instant start = Instant.now();
    int port = Shell.freePort();
    String cluster = " --bootstrap 127.0.0.1:" + port;
    try (Shell shell = new Shell(folder);
        KilledService shop = new KilledService()) {
      shop.price = 2;
      Shell.Job service = shell.start("exec weir" + shop.serve(port));
      await().atMost(PATIENCE).until(() -> service.err().contains("ready"));
      Shell.Job tail = shell.start("exec weir tail --changes" + cluster);
      KilledService.write(
          folder.resolve("orders.jsonl"), List.of(KilledService.once(KilledService.ORDERS)));
      shell.run(0, "weir send orders.jsonl" + cluster);
      await().atMost(PATIENCE).until(() -> changes(tail, start).size() >= 3);
      // The rounds that were open at the kill have ended. Only the schedules can find this price.
      shop.price = 3;
      await().atMost(PATIENCE).until(() -> changes(tail, start).size() >= 5);

      assertThat(changes(tail, start))
          .containsExactlyInAnyOrder(
              "changed list-1 1 2",
              "changed search-1 1 2",
              "changed orders-1 1 2",
              "changed list-1 2 3",
              "changed search-1 2 3");
      assertThat(Json.read(shell.run(0, "weir status --json" + cluster).out()).get("watches"))
          .extracting(watch -> watch.path("id").asText("none") + " " + watch.get("records"))
          .containsExactlyInAnyOrder("list 2", "search 2", "none 2");
    }
  }

  @Test
  void theMemoryOfARunOfVersion2CarriesOver() throws Exception {
    unpack("service-v2.zip", folder);
    try (Shell shell = new Shell(folder);
        KilledService shop = new KilledService()) {
      shop.price = 2;
      assertThat(shell.run(0, "weir" + shop.run()).err()).contains("0 new, 3 changed, 0 gone");
    }
  }

  @Test
  void theCacheOfVersion2AnswersOffline() throws Exception {
    unpack("service-v2.zip", folder);
    try (Shell shell = new Shell(folder);
        KilledService shop = new KilledService()) {
      String run = "weir run cached.jsonl --xpath //title --offline" + shop.caching();
      assertThat(shell.run(0, run).out().lines())
          .map(line -> Json.read(line).get("value").asText())
          .containsExactlyInAnyOrder("plain", "target", "keyed", "member");
      assertThat(shop.requestsFor("")).isZero();
    }
  }

  private static Path unpack(String fixture, Path into) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/stored", fixture));
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.skip(1).toList()) {
        Files.copy(entry, into.resolve(entry.toString().substring(1)));
      }
    }
    return into;
  }

  /** The fixture's own changes are left out, since the broker deletes them when they are old. */
  private static List<String> changes(Shell.Job tail, Instant since) throws IOException {
    String out = tail.out();
    return out.substring(0, out.lastIndexOf('\n') + 1)
        .lines()
        .map(Json::read)
        .filter(change -> Instant.parse(change.get("fetchedAt").asText()).isAfter(since))
        .map(
            change ->
                Stream.of("/change", "/key", "/before/price", "/value/price")
                    .map(path -> change.at(path).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  /** In the run that is not held up, the cancel races its event. */
  private static List<String> results(Path run) throws IOException {
    return Files.readAllLines(run.resolve("out.jsonl")).stream()
        .map(
            line ->
                ((ObjectNode) Json.read(line)).without(List.of("fetchedAt", "resultId")).toString())
        .filter(line -> !line.contains("gone.test"))
        .sorted()
        .toList();
  }
}
