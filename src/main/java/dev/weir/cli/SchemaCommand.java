package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.Console;
import dev.weir.app.schema.RecipeSchema;
import dev.weir.input.settings.RecipeFile;
import dev.weir.output.file.OutputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a {@link RecipeSchema}, and its notes. */
@Command(
    name = "schema",
    description = "Prints the schema of a recipe's rows, without loading a page.",
    footer = {
      "%nExamples:",
      "  weir schema recipes/products.yaml",
      "  weir schema recipes/products.yaml --format sql | psql"
    })
final class SchemaCommand implements Callable<Integer> {
  @Parameters(paramLabel = "RECIPE", description = "The recipe's file.")
  Path recipe = Path.of("");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "json-schema, avro, connect (Kafka Connect) or sql (PostgreSQL). Default: json-schema.")
  String format = "json-schema";

  @Override
  public Integer call() {
    RecipeSchema.Format language = RecipeSchema.Format.named(format, "--format");
    RecipeSchema schema = RecipeSchema.of(RecipeFile.load(recipe), language);
    Console console = Main.console();
    try {
      console.out().write((schema.text() + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new OutputException("standard output", e);
    }
    schema.notes().forEach(note -> console.err().line("weir: " + note));
    return schema.complete() ? 0 : 1;
  }
}
