package dev.weir.output.database;

import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.SqlDatabase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows in {@code weir_problems}, which keep what a user's table has no room for: the rows
 * that it refused, and the problems of the others if it has no column for those. All is ASCII JSON
 * or plain text, so that no database refuses it.
 */
final class ProblemRows {
  static final String TABLE = "weir_problems";

  private static final String INSERT =
      "INSERT INTO weir_problems (name, result_id, url, problems, refusal, result) VALUES (?, ?, ?, ?, ?, ?)";

  private final TableConnection sql;
  private final List<List<@Nullable String>> waiting = new ArrayList<>();

  ProblemRows(TableConnection sql) {
    this.sql = sql;
  }

  /** Makes sure now that the rows can be written when they come. */
  void prepare(SchemaChanges schema) {
    schema.createOwn(
        TABLE,
        "(name text NOT NULL, result_id text, url text, problems text, refusal text, result text)");
    sql.explain(INSERT, Arrays.asList(new Object[6]));
  }

  /** With a {@code refusal}, the row is not in its table, and its whole result is kept. */
  void add(SqlRow row, @Nullable String refusal) {
    waiting.add(
        Arrays.asList(
            sql.database.canonical(sql.target.table()),
            SqlDatabase.printable(row.result.path("resultId").asText()),
            SqlDatabase.printable(row.result.path("url").asText()),
            ColumnType.ESCAPED.text(row.problems),
            refusal == null ? null : SqlDatabase.printable(refusal),
            refusal == null ? null : ColumnType.ESCAPED.text(row.result)));
  }

  /** Writes the rows that were added, in the open transaction. */
  void flush() {
    if (!waiting.isEmpty()) {
      sql.prepare(
          INSERT,
          insert -> {
            for (List<@Nullable String> row : waiting) {
              TableConnection.bind(insert, row).addBatch();
            }
            insert.executeBatch();
          });
      waiting.clear();
    }
  }
}
