package dev.weir.output.database;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.weir.input.InputException;
import dev.weir.output.database.TableMetadata.Maker;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.PresentColumn;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.output.database.dialect.SqlFault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and changes a table's columns, within the connection's open transaction. */
record SchemaChanges(TableConnection sql) {
  /** The columns that the table has now, in their order. Empty if there is no such table. */
  Map<String, PresentColumn> present(String table) {
    Map<String, PresentColumn> columns = new LinkedHashMap<>();
    sql.query(
        sql.database.columnsQuery(),
        List.of(table),
        row -> columns.put(row.getString(1), PresentColumn.of(row)));
    return columns;
  }

  /**
   * Who made the table that is there now, or null if there is none.
   *
   * @param noted the maker in the stored metadata, whose table may have been dropped since
   */
  @Nullable Maker maker(@Nullable Maker noted) {
    Map<String, PresentColumn> present = present(sql.target.table());
    if (present.isEmpty()) {
      return null;
    }
    List<Boolean> marked = new ArrayList<>();
    sql.query(
        sql.database.tableQuery(),
        List.of(sql.target.table()),
        row -> marked.add(row.getBoolean(1)));
    if (marked.isEmpty()) {
      throw new InputException(
          sql.target.name() + " is a view or the like; give a table as --table");
    } else if (noted == Maker.WEIR_UNMARKED) {
      PresentColumn first = present.values().iterator().next();
      boolean same =
          first.name().equals("id")
              && first.sqlType().equals(sql.database.guessedType(ColumnType.TEXT));
      return same ? noted : Maker.USER;
    }
    return noted == Maker.WEIR && marked.get(0) ? noted : Maker.USER;
  }

  /** Creates one of the tables in which Weir keeps its own records, unless it is there. */
  boolean createOwn(String table, String definition) {
    if (!present(table).isEmpty()) {
      return false;
    }
    try {
      sql.execute("CREATE TABLE IF NOT EXISTS " + table + " " + definition);
      return true;
    } catch (DatabaseException fault) {
      if (fault.kind() != SqlFault.Kind.DENIED) {
        throw fault;
      }
      throw new InputException(
          "Weir needs the table %s beside %s, and this role may not create it; GRANT CREATE on the schema, or have it made as \"Databases\" in the manual shows"
              .formatted(table, sql.target.name()));
    }
  }

  /**
   * Checks that the table is as Weir left it, and gives the names of all its columns. A column of
   * another type could round or cut values without an error.
   */
  Set<String> check(List<SqlColumn> made) {
    Map<String, PresentColumn> present = present(sql.target.table());
    if (made.isEmpty() && !present.isEmpty()) {
      throw new InputException(
          sql.target.name() + " was made by another program just now; start again");
    }
    for (SqlColumn column : made) {
      PresentColumn now = present.get(column.name());
      if (now == null || !now.sqlType().equals(column.sqlType())) {
        throw new InputException(
            "%s has another shape than Weir gave it: the column %s %s; put it back, choose another --table, or delete its row of weir_tables to make it a table of your own"
                .formatted(
                    sql.target.name(),
                    column.quoted(),
                    now != null ? "has another type" : "is gone"));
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
              .collect(
                  joining(
                      ", ",
                      "CREATE TABLE " + sql.target.quoted() + " (",
                      ", CONSTRAINT " + SqlDatabase.MARK + " CHECK (1 = 1))")));
      return;
    }
    Map<String, String> types = before.stream().collect(toMap(SqlColumn::name, SqlColumn::sqlType));
    String alter = "ALTER TABLE " + sql.target.quoted();
    for (SqlColumn column : after) {
      String type = types.get(column.name());
      if (type == null) {
        sql.execute(alter + " ADD COLUMN " + definition(column));
      } else if (!type.equals(column.sqlType())) {
        // Only a column that holds nothing but nulls changes its type.
        sql.database
            .retype(column.quoted(), column.sqlType())
            .forEach(change -> sql.execute(alter + " " + change));
      }
    }
  }

  /**
   * Whether the column must keep its type, as for a view, a trigger or a constraint of the user's.
   */
  boolean isPinned(String column) {
    boolean[] pinned = {false};
    sql.use(jdbc -> pinned[0] = sql.database.isPinned(jdbc, sql.target.table(), column));
    return pinned[0];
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
    return (column.quoted() + " " + column.sqlType()).strip();
  }
}
