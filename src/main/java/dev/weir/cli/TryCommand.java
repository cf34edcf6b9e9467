package dev.weir.cli;

import dev.weir.app.run.Try;
import dev.weir.cli.options.BaseUrlOption;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs a {@link Try}, and prints its hints. */
@Command(
    name = "try",
    description = "Runs one query on one page, at once: for writing selectors.",
    footer = {
      "%nExamples:",
      "  weir try https://example.org/ --css h1",
      "  weir try saved.html --recipe product.yaml",
      "  weir try https://example.org/authors --recipe authors.yaml --max-pages 5"
    })
final class TryCommand implements Callable<Integer> {
  private static final int USUAL_WIDTH = 80;

  @Parameters(paramLabel = "URL_OR_FILE", description = "The page.")
  String page = "";

  @Mixin QueryOptions query;
  @Mixin BaseUrlOption base;
  @Mixin OutputOptions output;
  @Mixin WorkOptions work;

  @Override
  public Integer call() throws IOException {
    Try.Settings settings =
        new Try.Settings(
            page,
            query.settings(),
            work.settings(base.url()),
            output.settings(null),
            terminalWidth());
    work.startLog();
    Try.Outcome outcome = Try.page(settings, Main.console());
    outcome.hints().forEach(Terminal.STDERR::line);
    return outcome.tally().isComplete() ? 0 : 1;
  }

  /** The launcher gives it if standard output is a terminal, and 0 if it could not measure it. */
  private static OptionalInt terminalWidth() {
    Integer width = Integer.getInteger("weir.stdout.columns");
    return width == null ? OptionalInt.empty() : OptionalInt.of(width > 0 ? width : USUAL_WIDTH);
  }
}
