package dev.weir.app.settings;

import static java.util.Objects.requireNonNullElse;

import dev.weir.input.InputException;
import dev.weir.output.Destination;
import dev.weir.output.database.TableTarget;
import dev.weir.output.database.dialect.PostgresUrl;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.output.file.OutputFile;
import dev.weir.output.format.OutputFormat;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where results and failures go.
 *
 * @param output a file or a database's URL; null for the console
 * @param format null to go by the name of {@code output}
 * @param table in a database; null for the default
 * @param failures a file; null to show the first few failures on the console
 */
public record OutputSettings(
    @Nullable String output,
    @Nullable OutputFormat format,
    @Nullable String table,
    @Nullable Path failures) {
  public static final OutputSettings CONSOLE = new OutputSettings(null, null, null, null);

  /** Names that promise a format which Weir does not write. */
  private static final Pattern OTHER_FORMAT =
      Pattern.compile(
          "(?is).*\\.(md|markdown|rst|x?html?|xml|rss|atom|ya?ml|toml|tsv|tab|psv|xls[xmb]?|ods|numbers"
              + "|docx?|odt|rtf|pdf|parquet|avro|orc|arrow|feather|pkl|pickle|h5|warc|sql|db3|s3db|duckdb"
              + "|mdb|accdb|zip|gz|tgz|bz2|xz|zst|lz4|br|7z|tar|png|jpe?g)");

  /**
   * Where results go.
   *
   * @param key the field by which a table's rows replace each other
   * @param tailOf what a tail reads, in words for the user; null for other uses
   */
  public Destination forResults(@Nullable String key, @Nullable String tailOf) {
    SqlDatabase database = database();
    if (database != null) {
      return new Destination.Database(
          new TableTarget(database, requireNonNullElse(table, "results"), key), tailOf);
    } else if (table != null || key != null) {
      throw new InputException(
          (table != null ? "--table" : "--key")
              + " needs a database as --output, such as shop.db, and no --format");
    }
    return isParquet() ? parquet() : text();
  }

  /** Where changes go. A table of them only grows. {@code tailOf} is as for results. */
  public Destination forChanges(@Nullable String tailOf) {
    SqlDatabase database = database();
    if (format == OutputFormat.MAP) {
      throw new InputException("--format map cannot hold changes; use jsonl or csv");
    }
    return database == null
        ? forResults(null, tailOf)
        : new Destination.Database(
            new TableTarget(database, requireNonNullElse(table, "changes"), null, true), tailOf);
  }

  /** Whether the user has said where results go, or in which format. */
  public boolean isChosen() {
    return output != null || format != null;
  }

  /** The database that {@code output} names, or null if results go to a file or the console. */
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

  /** Refuses an output that a command without an end would never get to write. */
  public void requireGrowing() {
    if (isParquet()) {
      throw new InputException(
          "a Parquet file is written at the end, and tail waits for more results; add --no-follow, or write JSON Lines or a database");
    }
  }

  private boolean isParquet() {
    return format == null
        ? output != null
            && output.toLowerCase(Locale.ROOT).endsWith(".parquet")
            && database() == null
        : format == OutputFormat.PARQUET;
  }

  private Destination parquet() {
    if (output == null) {
      throw new InputException("Parquet is not written to standard output; give --output FILE");
    } else if (!OutputFile.isFile(path(output))) {
      throw new InputException(
          "Parquet needs a regular file as --output, and " + output + " is not");
    }
    return new Destination.Parquet(path(output));
  }

  /** Where results go that are neither for a database nor Parquet. */
  private Destination text() {
    if (output != null && format == null && OTHER_FORMAT.matcher(output).matches()) {
      throw new InputException(
          "--output %s names a format that Weir does not write; end the name in .jsonl, .csv, .parquet or .db, or give --format"
              .formatted(output));
    }
    boolean csv = output != null && isCsv(output);
    return new Destination.Text(
        format != null ? format : csv ? OutputFormat.CSV : OutputFormat.JSONL,
        output == null ? null : path(output));
  }

  /** The file for failure records. Its name must let Weir read it back as input. */
  public @Nullable Path failureFile() {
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
}
