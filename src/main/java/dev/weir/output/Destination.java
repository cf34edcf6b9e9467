package dev.weir.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.output.database.TableTarget;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.output.format.OutputFormat;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where results go. */
public sealed interface Destination {
  /** Text in a format: to a file or, without one, to standard output. */
  record Text(OutputFormat format, @Nullable Path file) implements Destination {}

  /** A Parquet file, which is written when the command ends. */
  record Parquet(Path file) implements Destination {}

  /** A table for people to read, on a standard output that is a terminal of this width. */
  record Screen(int width) implements Destination {}

  /**
   * A table in a database.
   *
   * @param tailOf what a {@code tail} reads, in words for the user; null for a run
   */
  record Database(TableTarget target, @Nullable String tailOf) implements Destination {
    /** The position that this tail would go on from, or an empty one. It takes nothing over. */
    public JsonNode storedPosition() {
      return DatabaseSink.storedPosition(this);
    }
  }

  /** The file that is written, if there is one. */
  default @Nullable Path file() {
    return this instanceof Database database
            && database.target().database() instanceof SqliteFile sqlite
        ? sqlite.file()
        : null;
  }
}
