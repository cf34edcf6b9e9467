package dev.weir.cli.options;

import dev.weir.cli.input.InputException;
import dev.weir.cli.output.Columns;
import dev.weir.cli.output.Destination;
import dev.weir.cli.output.OutputFormat;
import dev.weir.cli.output.Outputs;
import dev.weir.cli.output.database.PostgresUrl;
import dev.weir.cli.output.database.SqlDatabase;
import dev.weir.cli.output.database.SqliteFile;
import dev.weir.job.OutgoingRecord.Channel;
import dev.weir.query.Query;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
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
          "jsonl, csv, csv-raw or map. Default: by the extension of --output, else jsonl.")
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
  public @Nullable Path failures;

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

  /** Whether the user has said where results go, or in which format. */
  public boolean isChosen() {
    return output != null || format != null;
  }

  /** The database that --output names, or null if results are written as text. */
  public @Nullable SqlDatabase database() {
    if (output != null && PostgresUrl.isMeant(output)) {
      PostgresUrl url = new PostgresUrl(output);
      if (format != null) {
        throw new InputException("--format is for text, and --output names a database");
      }
      return url;
    }
    return output != null && format == null && SqliteFile.hasExtension(output)
        ? new SqliteFile(path(output))
        : null;
  }

  /** Where results go if {@link #database} is null. */
  public Destination text() {
    boolean csv = output != null && output.toLowerCase(Locale.ROOT).endsWith(".csv");
    return new Destination.Text(
        format != null ? format : csv ? OutputFormat.CSV : OutputFormat.JSONL,
        output == null ? null : path(output));
  }

  private static Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new InputException("--output is not a file's name: " + e.getReason());
    }
  }

  /** A column for every field of these queries, and for all that they or the inputs keep. */
  public static Columns columns(Collection<Query> queries, List<String> keepNames) {
    List<List<String>> fields =
        queries.stream().map(Query::fieldNames).filter(Objects::nonNull).toList();
    return new Columns(
        fields.isEmpty() ? null : fields.stream().flatMap(List::stream).toList(),
        Stream.concat(keepNames.stream(), queries.stream().flatMap(q -> q.keepNames().stream()))
            .toList(),
        queries.stream().anyMatch(Query::givesRows));
  }

  /** Hands each output topic's records to its place, and ignores the internal ones. */
  public static BiConsumer<Channel, byte[]> writer(Outputs outputs) {
    return (channel, json) -> {
      switch (channel) {
        case RESULTS -> outputs.result(json);
        case FAILURES -> outputs.failure(json);
        case DONE -> outputs.done(json);
        case CHANGES -> outputs.change(json);
        case FRONTIER, CRAWL, URLS, STATUS -> {}
      }
    };
  }
}
