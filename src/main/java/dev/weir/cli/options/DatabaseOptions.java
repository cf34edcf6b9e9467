package dev.weir.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The table that results go to, for the commands whose --output may be a database. */
public final class DatabaseOptions {
  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "The table, if --output is a database. Default: results, or changes.")
  public @Nullable String table;
}
