package dev.weir.output.database;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.SqlDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides which column each value goes to, and adds columns as results need them. It only plans:
 * {@link SchemaChanges} makes the table match.
 *
 * <p>A field's first value sets its column's type. A later value of another type gets a second
 * column, such as {@code price.text} beside {@code price}, so no value is ever converted.
 */
final class ColumnPlan {
  /** A PostgreSQL row must fit 8 KB, and a value can take 24 bytes of that even if it is moved. */
  static final int MOST_COLUMNS = 300;

  /** A longer name is more likely a page's text than a heading, and would be in every statement. */
  private static final int LONGEST_FIELD = 1000;

  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");

  private final SqlDatabase database;
  private final List<ResultField> keyFields;
  private final Set<String> pinned;
  private final Map<String, SqlColumn> columns = new LinkedHashMap<>();
  private final Map<ResultField, List<String>> namesByField = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  /**
   * Starts from the columns that Weir made before.
   *
   * @param keyFields what --key may mean, the likeliest first
   * @param pinned the columns whose type must stay, since something of the user's relies on it
   * @param present the names of all the table's columns, with any that the user has added
   */
  ColumnPlan(
      SqlDatabase database,
      List<ResultField> keyFields,
      List<SqlColumn> made,
      Set<String> pinned,
      Set<String> present) {
    this.database = database;
    this.keyFields = keyFields;
    this.pinned = pinned;
    present.forEach(name -> taken.add(fold(name)));
    made.forEach(this::add);
  }

  List<SqlColumn> columns() {
    return List.copyOf(columns.values());
  }

  /** The field that --key means in this table, or null if no result has had one of that name. */
  @Nullable ResultField key() {
    return keyFields.stream().filter(namesByField::containsKey).findFirst().orElse(null);
  }

  /** Gives the field a column, under this name if it is free. False if there is no room. */
  boolean declare(ResultField field, String name) {
    if (!namesByField.containsKey(field) && hasRoom(field)) {
      ColumnType type = field.equals(ResultField.PROBLEMS) ? ColumnType.JSON : ColumnType.TEXT;
      add(new SqlColumn(freeName(field, name), field, type, false));
    }
    return namesByField.containsKey(field);
  }

  /** Puts a result's values into columns. What has no room goes to its problems, as in a CSV. */
  SqlRow place(JsonNode result) {
    Map<String, JsonNode> cells = new HashMap<>();
    ArrayNode problems = ResultField.problems(result);
    int reported = problems.size();
    ResultField.of(result)
        .forEach(
            (field, value) -> {
              if (!put(field, value, cells)) {
                ResultField.addMisfit(problems, field.path(), value);
              }
            });
    if (!problems.isEmpty()) {
      put(ResultField.PROBLEMS, problems, cells);
    }
    return new SqlRow(cells, problems.size() > reported);
  }

  private boolean put(ResultField field, JsonNode value, Map<String, JsonNode> cells) {
    boolean declared = declare(field, field.name());
    if (value.isNull() || value.isMissingNode()) {
      return true;
    }
    String column = declared ? columnFor(field, ColumnType.of(value, database)) : null;
    if (column != null) {
      cells.put(column, value);
    }
    return column != null;
  }

  private @Nullable String columnFor(ResultField field, ColumnType type) {
    List<String> names = requireNonNull(namesByField.get(field));
    for (String name : names) {
      SqlColumn column = requireNonNull(columns.get(name));
      boolean open = !column.used() && name.equals(names.get(0)) && !pinned.contains(name);
      if (column.type() == type || (open && type != ColumnType.ESCAPED)) {
        columns.put(name, new SqlColumn(name, field, type, true));
        return name;
      }
    }
    if (!hasRoom(field)) {
      return null;
    }
    String name = freeName(field, names.get(0) + "." + type.name().toLowerCase(Locale.ROOT));
    add(new SqlColumn(name, field, type, true));
    return name;
  }

  /** The key and the result's own fields, which are few, always have room. */
  private boolean hasRoom(ResultField field) {
    return (taken.size() < MOST_COLUMNS && field.name().length() <= LONGEST_FIELD)
        || field.part() == ResultField.Part.RESULT
        || keyFields.contains(field);
  }

  private String freeName(ResultField field, String wanted) {
    String name = UNPRINTABLE.matcher(wanted).replaceAll("\uFFFD");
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
