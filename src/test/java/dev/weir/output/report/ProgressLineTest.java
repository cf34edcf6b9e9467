package dev.weir.output.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.output.Outputs;
import dev.weir.output.OutputsTest;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final AtomicLong nanos = new AtomicLong();

  private Terminal terminal(boolean interactive, int columns) {
    return new Terminal(new PrintStream(screen, true, UTF_8), interactive, columns);
  }

  /** Ten answers a second, of a thousand. */
  private void run(Terminal terminal, int seconds, String note) {
    ProgressLine progress = new ProgressLine(terminal, nanos::get);
    Tally tally = new Tally();
    for (long second = 0; second <= seconds; second++) {
      nanos.set(TimeUnit.SECONDS.toNanos(second));
      progress.update(tally.results(), OptionalLong.of(1000), tally, note);
      tally.add("results", 10);
    }
  }

  @Test
  void theBarIsWipedBeforeAResultOnTheSameScreen() {
    Terminal terminal = terminal(true, 80);
    run(terminal, 25, null);
    try (Outputs outputs =
        new Outputs(
            new Outputs.Options(OutputFormat.JSONL, new Columns(null, List.of()), null, null),
            screen,
            terminal,
            null)) {
      outputs.result(OutputsTest.json("{}"));
    }
    assertThat(screen.toString(UTF_8))
        .endsWith(
            "\r[#####---------------] 250/1,000 done, 0 failed, 10/s, 1m15s left\033[K\r\033[K{}\n");
  }

  @Test
  void theLineFitsANarrowTerminal() {
    run(terminal(true, 30), 1, "a.example allows a request every 250ms");
    assertThat(screen.toString(UTF_8)).isEqualTo("\r10/1,000 done, 0 failed, 10/s\033[K");
  }

  @Test
  void aLogGetsAFewPlainLines() {
    run(terminal(false, 80), 99, "paced by robots.txt");
    assertThat(screen.toString(UTF_8))
        .hasLineCount(3)
        .startsWith("100/1,000 done, 0 failed, 10/s, 1m30s left; paced by robots.txt");
  }
}
