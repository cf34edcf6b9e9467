package dev.weir.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.output.file.RunState;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.type.ResultType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A CSV whose columns only the first result can tell, and the raw form of CSV. */
class CsvHeaderTest {
  private static final Columns ROWS = new Columns(ResultType.ANY, null, true);

  private final Terminal terminal =
      new Terminal(new PrintStream(OutputStream.nullOutputStream()), false, 80);
  @TempDir Path dir;

  private Outputs open(RunState state) {
    return new Outputs(
        new Outputs.Options(OutputFormat.CSV_RAW, ROWS, dir.resolve("out"), null),
        System.out,
        terminal,
        state);
  }

  private static void write(Outputs outputs, String value) {
    outputs.result(OutputsTest.json("{'id':'e','url':'u','value':" + value + "}"));
  }

  @Test
  void theFirstValueNamesTheColumnsAlsoForAResumedRun() throws IOException {
    for (int attempt = 0; attempt < 2; attempt++) {
      try (RunState state = RunState.open(dir.resolve("out"), RunState.Mode.RESUME, "same");
          Outputs outputs = open(state)) {
        write(outputs, "null");
        assertThat(outputs.checkpoint(Json.object().put("next", 1))).isFalse();
        if (attempt == 1) {
          write(outputs, "{'Town':'=Ulm','URL':'+1'}");
          assertThat(outputs.checkpoint(Json.object().put("next", 2))).isTrue();
        }
        outputs.finish();
      }
    }
    try (RunState state = RunState.open(dir.resolve("out"), RunState.Mode.RESUME, "same");
        Outputs outputs = open(state)) {
      write(outputs, "{'Extra':1,'URL':'b','Town':'Hof'}");
      outputs.finish();
    }
    List<String> lines = Files.readAllLines(dir.resolve("out"));
    assertThat(lines)
        .hasSize(4)
        .startsWith("id,url,Town,value.URL,problems", "e,u,,,", "e,u,=Ulm,+1,");
    assertThat(lines.get(3)).startsWith("e,u,Hof,b,").contains("fits no column", "Extra");
  }

  @Test
  void withoutAnyValueThereIsStillAHeader() {
    try (Outputs outputs = open(null)) {
      write(outputs, "null");
      outputs.finish();
    }
    assertThat(dir.resolve("out")).hasContent("id,url,value,problems\r\ne,u,,\r\n");
  }
}
