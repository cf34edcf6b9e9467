package dev.weir.output.database;

import static java.util.Objects.requireNonNullElse;

import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.PostgresColumns;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.recipe.type.RowType;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL table for a recipe's rows. SQLite takes the same statement. */
public final class SqlSchema {
  private SqlSchema() {}

  /**
   * A CREATE TABLE statement, with its semicolon. Weir can fill the table, and so can a sink that
   * reads the recipe's topic.
   *
   * @param key the name of the column that is the primary key; null for {@code resultId}
   */
  public static String createTable(String table, RowType rows, @Nullable String key) {
    String primary = requireNonNullElse(key, "resultId");
    if (rows.columns().stream().noneMatch(column -> column.name().equals(primary))) {
      throw new IllegalArgumentException("the rows have no column " + primary);
    }
    StringJoiner sql = new StringJoiner(",\n  ", "CREATE TABLE " + name(table) + " (\n  ", "\n);");
    for (RowType.Column column : rows.columns()) {
      ColumnType type = requireNonNullElse(ColumnType.of(column.type()), ColumnType.JSON);
      String sqlType = type == ColumnType.TIMESTAMP ? "timestamptz" : PostgresColumns.sqlType(type);
      sql.add(
          name(column.name())
              + " "
              + sqlType
              + (column.name().equals(primary) ? " PRIMARY KEY" : ""));
    }
    return sql.add(name(RowType.OTHER_KEEP) + " jsonb").toString();
  }

  private static String name(String wanted) {
    return SqlDatabase.quote(PostgresColumns.name(SqlDatabase.printable(wanted)));
  }
}
