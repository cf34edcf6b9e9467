package dev.weir.cli;

import dev.weir.app.learn.Proposal;
import dev.weir.event.Flag;
import dev.weir.output.file.OutputException;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What learn and repair share: how pages are loaded, and where the recipe goes. */
final class ProposalOptions {
  private static final String OUTPUT = "--output";

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = Flag.RENDER, description = "Load pages in a browser, which runs their scripts.")
  boolean render;

  @Option(
      names = {"-o", OUTPUT},
      paramLabel = "FILE",
      description = "Write the recipe here, not to standard output; as JSON for FILE.json.")
  @Nullable Path file;

  /** WEIR_OUTPUT names the file of a run's results, which a recipe must not replace. */
  @Nullable Path output() {
    boolean isGiven = command.commandLine().getParseResult().hasMatchedOption(OUTPUT);
    return isGiven && !Path.of("-").equals(file) ? file : null;
  }

  /** Prints the recipe unless it has gone to a file, then the notes, and returns the exit code. */
  int show(Proposal proposal) {
    String text = proposal.text();
    if (text != null) {
      // A user's own recipe may hold anything.
      String shown = Terminal.isAt(Path.of("/dev/stdout")) ? Terminal.plainLines(text) : text;
      try {
        Main.console().out().write(shown.getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new OutputException("standard output", e);
      }
    }
    proposal.notes().forEach(Terminal.STDERR::line);
    return proposal.complete() ? 0 : 1;
  }
}
