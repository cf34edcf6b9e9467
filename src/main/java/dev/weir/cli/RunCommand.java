package dev.weir.cli;

import dev.weir.app.run.Run;
import dev.weir.app.settings.RunSettings;
import dev.weir.cli.options.BaseUrlOption;
import dev.weir.cli.options.DatabaseOptions;
import dev.weir.cli.options.InputOptions;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WatchOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.process.Exit;
import dev.weir.cli.process.Logs;
import dev.weir.cli.process.OldGeneration;
import dev.weir.output.report.ProgressLine;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Starts a {@link Run}, and shows its progress and its summary. */
@Command(
    name = "run",
    description = "Scrapes the input on an embedded broker, prints the results and exits.",
    footer = {
      "%nExamples:",
      "  weir run https://example.org/ --css h1",
      "  weir run 'https://example.org/list?page={n}' --for n=1..50 --xpath //title",
      "  weir run skus.csv --url 'https://example.org/p/{sku}' --recipe product.yaml \\",
      "      --output prices.csv --failures failed.jsonl",
      "  weir run urls.csv --recipe product.yaml --output shop.db --key sku",
      "  weir run https://example.org/shop --recipe products.yaml --watch prices --key sku --state shop",
      "  weir run failed.jsonl"
    })
final class RunCommand implements Callable<Integer> {
  @Mixin InputOptions input;
  @Mixin QueryOptions query;
  @Mixin BaseUrlOption base;
  @Mixin OutputOptions output;
  @Mixin DatabaseOptions tables;
  @Mixin WatchOptions watching;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Where --watch remembers what it has seen.")
  @Nullable Path stateFolder;

  @Option(
      names = "--min-fill",
      paramLabel = "FIELD=SHARE",
      split = ",",
      description = "Exit with 1 if a smaller share of the results has a value there.")
  List<String> minFills = new ArrayList<>();

  @Option(names = "--resume", description = "Go on with an interrupted run to the same --output.")
  boolean resume;

  @Option(names = "--restart", description = "Forget an interrupted run, and start over.")
  boolean restart;

  @Option(
      names = "--retry",
      description = "Load only what failed in the last run to the same --output, and add to that.")
  boolean retry;

  @Mixin WorkOptions work;

  @Override
  public Integer call() throws IOException {
    RunSettings settings =
        new RunSettings(
            work.settings(base.url()),
            input.settings(),
            query.settings(),
            output.settings(tables.table),
            watching.settings(),
            stateFolder,
            minFills,
            resume,
            restart,
            retry);
    work.startLog();
    Run run = new Run(settings, Main.console());
    Run.Outcome outcome;
    OldGeneration.watch();
    try (ProgressLine line = new ProgressLine(Terminal.STDERR)) {
      outcome = run.scrape(Exit.signal(), line::update, Exit::halt);
    } finally {
      // The threads that still run would complain that their folder is gone.
      Logs.mute();
      run.closeBeforeExit();
    }
    return show(outcome);
  }

  private static int show(Run.Outcome outcome) {
    outcome.report().forEach(Terminal.STDERR::line);
    switch (outcome.ending()) {
      case PAUSED -> Terminal.STDERR.line("Interrupted. The same command with --resume goes on.");
      case STOPPED -> Terminal.STDERR.line("Interrupted.");
      case COMPLETE, FLAWED -> {}
    }
    for (String name : outcome.changedInputs()) {
      Terminal.STDERR.line(
          "weir: %s has changed during the run; the results are for what it held at the start"
              .formatted(name));
    }
    return switch (outcome.ending()) {
      case COMPLETE -> 0;
      case FLAWED -> 1;
      case PAUSED, STOPPED -> Exit.INTERRUPTED;
    };
  }
}
