package dev.weir.cli.options;

import dev.weir.app.settings.InputSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where the events of run and send come from. */
public final class InputOptions {
  @Parameters(
      paramLabel = "INPUT",
      description =
          "A URL; a saved page; - for standard input; a text file of URLs; a CSV or TSV file with a url column;"
              + " or a JSON, JSON Lines or YAML file of events or failure records.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = "--for",
      paramLabel = "NAME=VALUES",
      description = "Fill {NAME} in the URL: n=90..250 or s=MSFT,GOOG. Several give all pairs.")
  List<String> loops = new ArrayList<>();

  @Option(
      names = "--url",
      paramLabel = "TEMPLATE",
      description = "Make each row's URL from its columns: https://example.org/p/{sku}")
  @Nullable String template;

  @Option(names = "--id", paramLabel = "COLUMN", description = "The column that holds each id.")
  @Nullable String idColumn;

  public InputSettings settings() {
    return new InputSettings(inputs, loops, template, idColumn);
  }
}
