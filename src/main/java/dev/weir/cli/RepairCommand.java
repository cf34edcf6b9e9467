package dev.weir.cli;

import dev.weir.app.learn.Mend;
import dev.weir.cli.options.BaseUrlOption;
import dev.weir.cli.options.WorkOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Has {@link Mend} repair a recipe, and prints it. */
@Command(
    name = "repair",
    description = "Mends the selectors of a recipe that a site's redesign has broken.",
    footer = {
      "%nExamples:",
      "  weir repair shop.yaml https://example.org/shop --before old.html",
      "  weir repair shop.yaml https://example.org/shop --before results.jsonl -o shop.yaml",
      "  weir repair shop.yaml https://example.org/shop --cache pages"
    })
final class RepairCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "RECIPE", description = "The recipe's file.")
  Path recipe = Path.of("");

  @Parameters(index = "1", paramLabel = "URL_OR_FILE", description = "The page as it is now.")
  String page = "";

  @Option(
      names = "--before",
      paramLabel = "OLD",
      description =
          "A saved copy of the page, earlier results, or a watch's --state. Default: the copy that --cache has kept.")
  @Nullable String before;

  @Mixin ProposalOptions proposal;
  @Mixin BaseUrlOption base;
  @Mixin WorkOptions work;

  @Override
  public Integer call() throws IOException {
    Mend.Settings settings =
        new Mend.Settings(
            recipe, page, before, proposal.render, work.settings(base.url()), proposal.output());
    work.startLog();
    return proposal.show(Mend.recipe(settings, Main.console()));
  }
}
