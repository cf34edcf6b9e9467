package dev.weir.output.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.output.Outputs;
import dev.weir.output.OutputsTest;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RunStateTest {
  private final Terminal terminal =
      new Terminal(new PrintStream(OutputStream.nullOutputStream()), false, 80);
  @TempDir Path dir;

  private RunState state(String name, RunState.Mode mode) {
    return RunState.open(dir.resolve(name), mode, "same");
  }

  private Outputs outputs(String name, OutputFormat format, RunState state) {
    return new Outputs(
        new Outputs.Options(
            format, new Columns(null, List.of()), dir.resolve(name), dir.resolve(name + ".failed")),
        System.out,
        terminal,
        state);
  }

  private static void write(Outputs outputs, int n) {
    if (n % 5 == 0) {
      outputs.failure(OutputsTest.json("{'url':'f" + n + "','reason':'dns'}"));
    } else {
      outputs.result(
          OutputsTest.json("{'id':'" + n + "','url':'u" + n % 7 + "','value':'é" + n + "'}"));
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PARQUET")
  void aRunCutShortAnywhereEndsAsAnUnbrokenOne(OutputFormat format) throws IOException {
    int records = 60;
    JsonNode tally;
    try (Outputs whole = outputs("whole", format, null)) {
      IntStream.range(0, records).forEach(n -> write(whole, n));
      whole.finish();
      tally = whole.tally().toJson();
    }
    Random random = new Random(1);
    for (boolean complete = false; !complete; ) {
      try (RunState state = state("cut", RunState.Mode.RESUME);
          Outputs outputs = outputs("cut", format, state)) {
        int n = state.position().path("next").asInt();
        for (int stop = Math.min(records, n + random.nextInt(15)); n < stop; n++) {
          write(outputs, n);
          if (random.nextInt(5) == 0) {
            outputs.checkpoint(Json.object().put("next", n + 1));
          }
        }
        outputs.finish();
        complete = n == records;
        if (complete) {
          assertThat(outputs.tally().toJson()).isEqualTo(tally);
          state.complete();
        } else {
          Files.writeString(dir.resolve("cut"), "{\"half a rec", StandardOpenOption.APPEND);
        }
      }
    }
    assertThat(dir.resolve("cut")).hasSameBinaryContentAs(dir.resolve("whole"));
    assertThat(dir.resolve("cut.failed")).hasSameBinaryContentAs(dir.resolve("whole.failed"));
    assertThat(dir.resolve("cut.weir")).doesNotExist();
  }

  @Test
  void anInterruptedRunIsNeverOverwrittenOrMixedByAccident() throws IOException {
    try (RunState state = state("out", RunState.Mode.NEW);
        Outputs outputs = outputs("out", OutputFormat.JSONL, state)) {
      write(outputs, 1);
      outputs.checkpoint(Json.object().put("next", 1));
      Files.writeString(Files.createDirectory(state.dir().resolve("broker")).resolve("log"), "x");
      assertThat(Files.getPosixFilePermissions(state.dir()))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
      assertThatThrownBy(() -> state("out", RunState.Mode.RESTART))
          .hasMessageContaining("another run is writing");
    }
    assertThatThrownBy(() -> state("out", RunState.Mode.NEW)).hasMessageContaining("add --resume");
    assertThatThrownBy(() -> RunState.open(dir.resolve("out"), RunState.Mode.RESUME, "other"))
        .hasMessageContaining("has changed");
    try (RunState state = state("out", RunState.Mode.RESUME)) {
      assertThat(state.resumed()).isTrue();
      assertThatThrownBy(() -> outputs("out", OutputFormat.CSV, state))
          .hasMessageContaining("another --format");
      Files.writeString(dir.resolve("out"), "");
      assertThatThrownBy(() -> outputs("out", OutputFormat.JSONL, state))
          .hasMessageContaining("is shorter");
    }
    try (RunState state = state("out", RunState.Mode.RESTART)) {
      assertThat(state.position()).isEmpty();
      assertThat(state.dir().resolve("broker")).doesNotExist();
      state.complete();
    }
    Files.writeString(dir.resolve("out"), "complete");
    assertThatThrownBy(() -> state("out", RunState.Mode.RESUME))
        .hasMessageContaining("nothing to resume");
  }

  @Test
  void aRunRefusedAtItsStartLeavesNothingToResume() throws IOException {
    Files.createDirectory(dir.resolve("out.failed"));
    try (RunState state = state("out", RunState.Mode.NEW)) {
      assertThatThrownBy(() -> outputs("out", OutputFormat.JSONL, state))
          .hasMessageContaining("cannot write to");
    }
    assertThat(dir.resolve("out.weir")).doesNotExist();
  }

  @Test
  void aUsersOwnFolderIsLeftAlone() throws IOException {
    Path notes =
        Files.writeString(Files.createDirectory(dir.resolve("out.weir")).resolve("notes"), "mine");
    assertThatThrownBy(() -> state("out", RunState.Mode.RESTART))
        .hasMessageContaining("is not Weir's");
    assertThat(notes).hasContent("mine");
  }
}
