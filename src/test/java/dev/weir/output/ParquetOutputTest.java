package dev.weir.output;

import static dev.weir.output.OutputsTest.json;
import static java.io.OutputStream.nullOutputStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.output.file.FileSwap;
import dev.weir.output.file.OutputException;
import dev.weir.output.file.RunState;
import dev.weir.output.file.RunState.Mode;
import dev.weir.output.format.Columns;
import dev.weir.output.parquet.ParquetFile;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a Parquet file is written. {@link RunningAgainTest} has the rules for an earlier file. */
class ParquetOutputTest {
  private final Terminal terminal = new Terminal(new PrintStream(nullOutputStream()), false, 80);
  @TempDir Path dir;
  private Path file;
  private boolean changes;
  private Outputs.Input input = Outputs.Input.EVENTS;

  @BeforeEach
  void create() {
    file = dir.resolve("out.parquet");
  }

  static List<JsonNode> read(Path file) throws IOException {
    List<JsonNode> results = new ArrayList<>();
    new ParquetFile(file).each(results::add);
    return results;
  }

  private void oneResult(Outputs out) {
    out.result(json("{'id':'e','url':'u','value':{'a':1},'keep':{'sku':'007'}}"));
  }

  private Outputs open(RunState state) {
    Columns columns = new Columns(null, List.of());
    Outputs.Options options =
        Outputs.Options.of(new Destination.Parquet(file), columns, null, changes).reading(input);
    return new Outputs(options, nullOutputStream(), terminal, state);
  }

  private void run(Mode mode, boolean ends, Consumer<Outputs> work) {
    try (RunState state = RunState.open(file, mode, "same");
        Outputs outputs = open(state)) {
      work.accept(outputs);
      outputs.checkpoint(Json.object());
      if (ends) {
        outputs.finish();
        state.complete();
      } else {
        outputs.pause();
      }
    }
  }

  private void tail(Consumer<Outputs> work) {
    try (Outputs outputs = open(null)) {
      work.accept(outputs);
      outputs.finish();
    }
  }

  @Test
  void theFileAppearsOnlyWhenTheRunEnds() throws IOException {
    run(Mode.NEW, false, this::oneResult);
    assertThat(file).doesNotExist();
    assertThatThrownBy(() -> tail(this::oneResult)).hasMessageContaining("an unfinished run");
    run(Mode.RESUME, true, this::oneResult);
    assertThat(read(file)).map(row -> row.at("/keep/sku").asText()).containsExactly("007", "007");
    assertThat(dir.toFile().list()).containsExactly("out.parquet");
  }

  @Test
  void aFullDiskLeavesNothingUnderTheName() {
    assertThatThrownBy(
            () ->
                FileSwap.replaceWhole(
                    file,
                    Files.createDirectory(dir.resolve("state")),
                    draft -> {
                      Files.writeString(draft, "PAR1");
                      throw new IOException("No space left on device");
                    }))
        .isInstanceOf(OutputException.class)
        .hasMessageContaining("the disk is full");
    assertThat(dir.toFile().list()).containsExactly("state");
  }

  @Test
  void noResultsMakeAFileWithNoRowsButSpareAnEarlierOne() throws IOException {
    run(Mode.NEW, true, out -> {});
    assertThat(read(file)).isEmpty();
    tail(this::oneResult);
    run(Mode.NEW, true, out -> {});
    tail(out -> {});
    assertThat(read(file)).hasSize(1);
    assertThat(dir.toFile().list()).containsExactly("out.parquet");
  }

  @Test
  void changesHaveTheirColumnsAndAnEarlierRunsGoAtOnce() throws IOException {
    changes = true;
    String gone =
        "{'id':'e','url':'u','watch':'w','change':'gone','key':'k','fetchedAt':'2024-03-05T09:00:00.000Z','before':{'a':1}}";
    run(Mode.NEW, true, out -> out.change(json(gone)));
    assertThat(Json.canonical(read(file).get(0)))
        .isEqualTo(
            Json.canonical(
                Json.read(
                    json(
                        "{'resultId':null,'id':'e','url':'u','fetchedAt':'2024-03-05T09:00:00.000Z','value':{'a':1},'keep':{'watch':'w','change':'gone','key':'k','fields':null,'before':{'a':1},'recipeChanged':null}}"))));
    run(Mode.NEW, false, out -> {});
    assertThat(read(file)).isEmpty();
  }

  @Test
  void failuresAreNotAddedToAnotherFormat() throws IOException {
    Files.writeString(file, "id,url\ne,u\n");
    input = Outputs.Input.FAILURES;
    assertThatThrownBy(() -> run(Mode.NEW, true, this::oneResult))
        .hasMessageContaining("not Parquet as Weir writes it");
    assertThat(file).hasContent("id,url\ne,u");
  }
}
