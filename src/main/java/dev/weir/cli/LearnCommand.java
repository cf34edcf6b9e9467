package dev.weir.cli;

import dev.weir.app.learn.Learn;
import dev.weir.cli.options.BaseUrlOption;
import dev.weir.cli.options.WorkOptions;
import dev.weir.input.InputException;
import dev.weir.learn.Learner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Has {@link Learn} write a recipe, and prints it. */
@Command(
    name = "learn",
    description = "Writes a recipe from a page, or from examples of the values that you want.",
    footer = {
      "%nExamples:",
      "  weir learn https://example.org/shop -o shop.yaml",
      "  weir learn https://example.org/p/1 --example name=Lamp --example price=24.50",
      "  weir learn --examples products.csv"
    })
final class LearnCommand implements Callable<Integer> {
  @Parameters(paramLabel = "URL_OR_FILE", arity = "0..1", description = "The page.")
  @Nullable String page;

  @Option(
      names = "--example",
      paramLabel = "NAME=VALUE",
      description = "A field, with its value on the page. Repeat a name to ask for a list.")
  List<String> examples = new ArrayList<>();

  @Option(
      names = "--examples",
      paramLabel = "FILE",
      description =
          "Pages with their values: JSON Lines of url and value, or CSV with a url column.")
  @Nullable String examplesFile;

  @Option(names = "--each", description = "The examples are one of many items; take them all.")
  boolean each;

  @Option(names = "--no-each", description = "Take one result from a page, even beside like items.")
  boolean noEach;

  @Mixin ProposalOptions proposal;
  @Mixin BaseUrlOption base;
  @Mixin WorkOptions work;

  @Override
  public Integer call() throws IOException {
    InputException.require(!each || !noEach, "--each and --no-each conflict; give one of them");
    Learn.Settings settings =
        new Learn.Settings(
            page,
            examples,
            examplesFile,
            each ? Learner.Shape.EACH : noEach ? Learner.Shape.ONE : Learner.Shape.GUESS,
            proposal.render,
            work.settings(base.url()),
            proposal.output());
    work.startLog();
    return proposal.show(Learn.recipe(settings, Main.console()));
  }
}
