package dev.weir.output.database;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.recipe.type.ResultType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which column each value goes to, and adds columns as results need them. It only plans:
 * {@link SchemaChanges} makes the table match.
 *
 * <p>Where the recipe gives a field's type, that is its column's, and a value that does not fit is
 * a problem. If the table's column has values of another type, as after an edit of the recipe, the
 * field gets a second column, such as {@code price.number} beside {@code price}.
 *
 * <p>Any other field's first value sets its column's type, and a later value of another type gets a
 * second column. So no value is ever converted.
 */
final class ColumnPlan {
  /** A PostgreSQL row must fit 8 KB, and a value can take 24 bytes of that even if it is moved. */
  static final int MOST_COLUMNS = 300;

  /** A longer name is more likely a page's text than a heading, and would be in every statement. */
  private static final int LONGEST_FIELD = 1000;

  private final SchemaChanges schema;
  private final SqlDatabase database;
  private final ResultType results;
  private final List<ResultField> keyFields;
  private final @Nullable ResultField keyAtStart;
  private final Map<String, SqlColumn> columns = new LinkedHashMap<>();
  private final Map<ResultField, List<String>> namesByField = new HashMap<>();

  /** The column of each field that has its type from the recipe. */
  private final Map<ResultField, String> typed = new HashMap<>();

  private final Map<String, Boolean> pinned = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final List<String> notices = new ArrayList<>();

  /**
   * Starts from the columns that Weir made before.
   *
   * @param keyFields what --key may mean, the likeliest first
   */
  ColumnPlan(
      SchemaChanges schema, ResultType results, List<ResultField> keyFields, List<SqlColumn> made) {
    this.schema = schema;
    this.results = results;
    this.keyFields = keyFields;
    database = schema.sql().database;
    schema.check(made).forEach(name -> taken.add(fold(name)));
    for (SqlColumn column : made) {
      add(column);
    }
    keyAtStart = key();
  }

  List<SqlColumn> columns() {
    return List.copyOf(columns.values());
  }

  /** The field that --key means in this table, or null if no result has had one of that name. */
  @Nullable ResultField key() {
    return keyFields.stream().filter(namesByField::containsKey).findFirst().orElse(null);
  }

  @Nullable ResultField keyAtStart() {
    return keyAtStart;
  }

  /** A line for each second column that was added. */
  List<String> notices() {
    return notices;
  }

  /**
   * Gives the field a column, under this name if it is free. False if there is no room.
   *
   * @throws InputException if it is the key, and the table has keys of another type
   */
  boolean declare(ResultField field, String name) {
    ColumnType type = typed.containsKey(field) ? null : field.typeIn(results);
    if (!namesByField.containsKey(field)) {
      if (!hasRoom(field)) {
        return false;
      }
      ColumnType own = field.equals(ResultField.PROBLEMS) ? ColumnType.JSON : ColumnType.TEXT;
      ColumnType first = type == null ? own : type;
      boolean guessed = type == null && (field.isValue() || field.part() == ResultField.Part.KEEP);
      String sqlType = guessed ? database.guessedType(first) : database.sqlType(first);
      add(new SqlColumn(freeName(field, name), field, first, sqlType, false));
    }
    if (type != null) {
      typed.put(field, typedColumn(field, type).name());
    }
    return true;
  }

  /** A column that has the field's values goes on being filled, if it can hold the new ones. */
  private SqlColumn typedColumn(ResultField field, ColumnType type) {
    List<SqlColumn> all = columnsOf(field);
    List<SqlColumn> able = all.stream().filter(column -> column.type().includes(type)).toList();
    SqlColumn filled = able.stream().filter(SqlColumn::used).findFirst().orElse(null);
    SqlColumn main = all.get(0);
    if (filled != null) {
      return filled;
    } else if (field.equals(keyAtStart) && all.stream().anyMatch(SqlColumn::used)) {
      throw new InputException(
          "the key %s of %s holds values of another type than the recipe now gives, so no result would replace its row; change the recipe back, or choose another --table"
              .formatted(main.quoted(), schema.sql().target.name()));
    } else if (main.type() == type || retype(main, type, database.sqlType(type))) {
      return columnsOf(field).get(0);
    } else if (!able.isEmpty() || !hasRoom(field)) {
      return able.isEmpty() ? main : able.get(0);
    }
    return addSecond(main, type, database.sqlType(type), "the recipe's type");
  }

  /** Puts a result's values into columns. What has no room goes to its problems, as in a CSV. */
  SqlRow place(JsonNode result) {
    SqlRow row = new SqlRow(result);
    ResultField.of(result).forEach((field, value) -> put(field, value, row));
    if (namesByField.containsKey(ResultField.RESULT_ID)) {
      put(ResultField.RESULT_ID, ResultField.RESULT_ID.in(result), row);
    }
    if (!row.problems.isEmpty()) {
      put(ResultField.PROBLEMS, row.problems, row);
    }
    return row;
  }

  private void put(ResultField field, JsonNode value, SqlRow row) {
    boolean declared = declare(field, field.name());
    if (value.isNull() || value.isMissingNode()) {
      return;
    }
    SqlColumn own = columns.get(typed.get(field));
    SqlColumn column = declared ? columnFor(field, value, own) : null;
    if (column != null) {
      row.cells.put(column.name(), value);
      if (!column.used()) {
        columns.put(column.name(), column.withUsed(true));
      }
    } else if (own != null) {
      row.unfit(field, value, own, database);
    } else {
      row.noColumn(field, value);
    }
  }

  /**
   * With a column of its {@code own} type, a field may use its others, but never gets a new one.
   */
  private @Nullable SqlColumn columnFor(
      ResultField field, JsonNode value, @Nullable SqlColumn own) {
    ColumnType type = ColumnType.of(value, database);
    if (own != null && takes(own, type, value)) {
      return own;
    }
    List<SqlColumn> all = columnsOf(field);
    SqlColumn main = all.get(0);
    boolean guesses = own == null && type != ColumnType.ESCAPED;
    if (guesses && !takes(main, type, value) && retype(main, type, database.guessedType(type))) {
      return columns.get(main.name());
    }
    for (SqlColumn column : all) {
      if (takes(column, type, value)) {
        return column;
      }
    }
    return own == null && hasRoom(field)
        ? addSecond(main, type, database.guessedType(type), "a value")
        : null;
  }

  private static boolean takes(SqlColumn column, ColumnType type, JsonNode value) {
    return column.type() == type
        || (type != ColumnType.ESCAPED
            && type.includes(column.type())
            && column.type().takes(value));
  }

  /** Changes the type of a column of nulls, unless something of the user's relies on it. */
  private boolean retype(SqlColumn column, ColumnType type, String sqlType) {
    // A SQLite column without a type takes anything, and so need not be made anew.
    String now = column.sqlType().isEmpty() ? "" : sqlType;
    if (column.used()
        || (!now.equals(column.sqlType())
            && pinned.computeIfAbsent(column.name(), schema::isPinned))) {
      return false;
    }
    columns.put(column.name(), new SqlColumn(column.name(), column.field(), type, now, false));
    return true;
  }

  private SqlColumn addSecond(SqlColumn main, ColumnType type, String sqlType, String cause) {
    String name = freeName(main.field(), main.name() + "." + type.name().toLowerCase(Locale.ROOT));
    SqlColumn second = new SqlColumn(name, main.field(), type, sqlType, false);
    add(second);
    notices.add(
        "%s does not fit the column %s; such values go to the column %s"
            .formatted(cause, main.quoted(), second.quoted()));
    return second;
  }

  private List<SqlColumn> columnsOf(ResultField field) {
    List<SqlColumn> all = new ArrayList<>();
    requireNonNull(namesByField.get(field)).forEach(name -> all.add(columns.get(name)));
    return all;
  }

  /** The key and the result's own fields, which are few, always have room. */
  private boolean hasRoom(ResultField field) {
    return (taken.size() < MOST_COLUMNS && field.name().length() <= LONGEST_FIELD)
        || field.part() == ResultField.Part.RESULT
        || keyFields.contains(field);
  }

  private String freeName(ResultField field, String wanted) {
    String name = SqlDatabase.printable(wanted);
    while (name.isEmpty() || taken.contains(fold(database.columnName(name)))) {
      name = field.part().prefix() + name;
    }
    return database.columnName(name);
  }

  private void add(SqlColumn column) {
    columns.put(column.name(), column);
    namesByField.computeIfAbsent(column.field(), field -> new ArrayList<>()).add(column.name());
    taken.add(fold(column.name()));
  }

  private static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }
}
