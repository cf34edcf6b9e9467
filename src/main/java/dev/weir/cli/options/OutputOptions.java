package dev.weir.cli.options;

import dev.weir.app.settings.OutputSettings;
import dev.weir.output.format.OutputFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Where results and failures go. */
public final class OutputOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      converter = FormatName.class,
      description =
          "jsonl, csv, csv-raw, map or parquet. Default: by the extension of --output, else jsonl.")
  @Nullable OutputFormat format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "Write results here, not to standard output. For run and tail, FILE.db or a jdbc:postgresql: URL is a database.")
  @Nullable String output;

  @Option(
      names = "--failures",
      paramLabel = "FILE",
      description = "Write failure records here. Give the file as INPUT to try them again.")
  @Nullable Path failures;

  /** Picocli's own message for a wrong format would list Java's names, such as CSV_RAW. */
  static final class FormatName implements ITypeConverter<OutputFormat> {
    @Override
    public OutputFormat convert(String name) {
      return Stream.of(OutputFormat.values())
          .filter(format -> format.toString().equalsIgnoreCase(name))
          .findFirst()
          .orElseThrow(
              () -> new TypeConversionException("use one of " + List.of(OutputFormat.values())));
    }
  }

  public OutputSettings settings(@Nullable String table) {
    return new OutputSettings(output, format, table, failures);
  }
}
