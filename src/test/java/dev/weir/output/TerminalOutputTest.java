package dev.weir.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.output.file.OutputFile;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TerminalOutputTest {
  private static final String PAGE = "a\033[2J\u009b\177\u202e\u200f\u2066\rb\ncé\r";

  private static String written(OutputFormat format, boolean onTerminal) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFile file = new OutputFile(out, "out", false, onTerminal, Terminal.STDERR);
    Outputs.Options options = new Outputs.Options(format, new Columns(null, List.of()), null, null);
    try (TextSink sink = new TextSink(options, file, new Tally(), null)) {
      sink.result(Json.bytes(Json.object().put("url", "u").put("value", PAGE)), true);
      sink.finish();
    }
    return out.toString(UTF_8);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PARQUET")
  void aTerminalGetsNoControlCharacterAndAPipeGetsThemAll(OutputFormat format) {
    String shown = written(format, true);
    assertThat(shown.replace("\r\n", "")).matches("[ -~é\n]*");
    if (format.isCsv()) {
      assertThat(shown).contains("a<U+001B>[2J<U+009B><U+007F><U+202E><U+200F><U+2066> b\ncé");
      assertThat(written(format, false)).contains(PAGE);
    } else {
      assertThat(Json.read(shown)).isEqualTo(Json.read(written(format, false)));
    }
  }
}
