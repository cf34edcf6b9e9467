package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The folder of a run that a release was killed over, with its broker, stores and checkpoint, opens
 * whole.
 */
class UpgradeTest {
  @TempDir Path folder;

  @Test
  void aRunOfVersion1EndsWithTheSameRecordsAsOneThatWasNeverKilled() throws Exception {
    Path killed = Files.createDirectory(folder.resolve("killed"));
    Path whole = Files.createDirectory(folder.resolve("whole"));
    try (FileSystem zip =
            FileSystems.newFileSystem(Path.of("src/test/resources/stored/run-v1.zip"));
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.skip(1).toList()) {
        Files.copy(entry, killed.resolve(entry.toString().substring(1)));
      }
    }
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

  /** In the run that is not held up, the cancel races its event. */
  private static List<String> results(Path run) throws IOException {
    return Files.readAllLines(run.resolve("out.jsonl")).stream()
        .map(line -> ((ObjectNode) Json.read(line)).without("fetchedAt").toString())
        .filter(line -> !line.contains("gone.test"))
        .sorted()
        .toList();
  }
}
