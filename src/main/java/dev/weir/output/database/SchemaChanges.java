package dev.weir.output.database;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.weir.input.InputException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Reads and changes a table's columns, within the connection's open transaction. */
record SchemaChanges(TableConnection sql) {
  /** The type of each column that the table has now, by name. Empty if there is no such table. */
  Map<String, String> present(String table) {
    return columns(sql.database.columnsQuery(), table);
  }

  private Map<String, String> columns(String query, String table) {
    Map<String, String> types = new HashMap<>();
    sql.query(query, List.of(table), row -> types.put(row.getString(1), row.getString(2)));
    return types;
  }

  /**
   * Checks that the table is as Weir left it, and gives the names of all its columns. A column of
   * another type could round or cut values without an error.
   */
  Set<String> check(List<SqlColumn> made) {
    Map<String, String> present = present(sql.target.table());
    if (made.isEmpty() && !present.isEmpty()) {
      throw new InputException(
          sql.target.name() + " was not made by Weir, and stays as it is; choose another --table");
    }
    for (SqlColumn column : made) {
      if (!sqlType(column).equals(present.get(column.name()))) {
        throw new InputException(
            "%s has another shape than Weir gave it: the column %s %s; put it back, or choose another --table"
                .formatted(
                    sql.target.name(),
                    column.quoted(),
                    present.containsKey(column.name()) ? "has another type" : "is gone"));
      }
    }
    return present.keySet();
  }

  /** Takes the table from one set of columns to the next. Without any before, it creates it. */
  void grow(List<SqlColumn> before, List<SqlColumn> after) {
    if (before.isEmpty()) {
      sql.execute(
          after.stream()
              .sorted(Comparator.comparingInt(column -> column.field().rank()))
              .map(this::definition)
              .collect(joining(", ", "CREATE TABLE " + sql.target.quoted() + " (", ")")));
      return;
    }
    Map<String, String> types = before.stream().collect(toMap(SqlColumn::name, this::sqlType));
    String alter = "ALTER TABLE " + sql.target.quoted();
    for (SqlColumn column : after) {
      String type = types.get(column.name());
      if (type == null) {
        sql.execute(alter + " ADD COLUMN " + definition(column));
      } else if (!type.equals(sqlType(column))) {
        // Only a column that holds nothing but nulls changes its type.
        sql.execute(
            alter + " ALTER " + column.quoted() + " TYPE " + sqlType(column) + " USING NULL");
      }
    }
  }

  /**
   * The columns that must keep their type, as for a view, a trigger or a constraint of the user's.
   */
  Set<String> pinned() {
    String query = sql.database.pinnedColumnsQuery();
    return query == null ? Set.of() : columns(query, sql.target.table()).keySet();
  }

  /** The index gets a random name, as an earlier one keeps its name if its table is renamed. */
  void index(SqlColumn column) {
    sql.execute(
        "CREATE INDEX weir_key_%s ON %s %s"
            .formatted(
                UUID.randomUUID().toString().replace("-", ""),
                sql.target.quoted(),
                sql.database.indexOn(column.quoted())));
  }

  private String definition(SqlColumn column) {
    return (column.quoted() + " " + sqlType(column)).strip();
  }

  private String sqlType(SqlColumn column) {
    return sql.database.sqlType(column.type());
  }
}
