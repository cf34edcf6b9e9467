package dev.weir.cli.options;

import dev.weir.input.InputException;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.database.dialect.PostgresUrl;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Where results and failures go. */
public final class OutputOptions {
  /** Names that promise a format which Weir does not write. */
  private static final Pattern OTHER_FORMAT =
      Pattern.compile(
          "(?is).*\\.(md|markdown|rst|x?html?|xml|rss|atom|ya?ml|toml|tsv|tab|psv|xls[xmb]?|ods|numbers"
              + "|docx?|odt|rtf|pdf|parquet|avro|orc|arrow|feather|pkl|pickle|h5|warc|sql|db3|s3db|duckdb"
              + "|mdb|accdb|zip|gz|tgz|bz2|xz|zst|lz4|br|7z|tar|png|jpe?g)");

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
    if (output != null && format == null && OTHER_FORMAT.matcher(output).matches()) {
      throw new InputException(
          "--output %s names a format that Weir does not write; end the name in .jsonl, .csv or .db, or give --format"
              .formatted(output));
    }
    boolean csv = output != null && isCsv(output);
    return new Destination.Text(
        format != null ? format : csv ? OutputFormat.CSV : OutputFormat.JSONL,
        output == null ? null : path(output));
  }

  /** The file for failure records. Its name must let Weir read it back as input. */
  public @Nullable Path failures() {
    String name = String.valueOf(failures);
    if (OTHER_FORMAT.matcher(name).matches() || isCsv(name) || SqliteFile.hasExtension(name)) {
      throw new InputException(
          "--failures %s names another format than JSON Lines; end the name in .jsonl"
              .formatted(name));
    }
    return failures;
  }

  private static boolean isCsv(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".csv");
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
