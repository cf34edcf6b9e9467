package dev.weir.output.database;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.output.database.ResultField.Part;
import dev.weir.output.database.dialect.Capacity;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.PostgresColumns;
import dev.weir.output.database.dialect.PresentColumn;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Matches the fields of results to the columns of a table that the user made, and says where they
 * do not fit. Case and punctuation do not count, so {@code fetchedAt} finds {@code fetched_at}.
 *
 * <p>The recipe's fields choose first, so in a table with one {@code url} that is the recipe's own.
 * Then come the result's ids, and last the fields that only a page or an event names.
 */
final class UserColumns {
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

  private final TableTarget target;
  private final SqlDatabase database;
  private final ResultType type;
  private final List<ResultField> declared;
  private final List<PresentColumn> free;
  private final Map<ResultField, Match> matches = new LinkedHashMap<>();
  private final Set<ResultField> sought = new HashSet<>();

  /** A field's name in the recipe's rows, and so in {@link SqlSchema}'s table. */
  private final Map<ResultField, String> rowNames = new HashMap<>();

  /** A field's column. Its {@code capacity} is null if Weir cannot fill that type. */
  record Match(SqlColumn column, PresentColumn present, @Nullable Capacity capacity) {
    @Nullable JsonNode fit(JsonNode value, SqlDatabase database) {
      JsonNode fitted = capacity == null ? null : capacity.fit(value);
      return fitted != null && database.holds(fitted) ? fitted : null;
    }

    boolean suits(ColumnType values) {
      return capacity != null && capacity.suits(values);
    }
  }

  /** {@code known} are further fields that choose before the result's ids do. */
  UserColumns(
      TableTarget target,
      Collection<PresentColumn> present,
      ResultType type,
      List<ResultField> known) {
    this.target = target;
    this.type = type;
    database = target.database();
    free = new ArrayList<>(present);
    declared = new ArrayList<>();
    for (RowType.Column column : new RowType(type).columns()) {
      if (column.source() != RowType.Source.RESULT) {
        ResultField field = new ResultField(Part.valueOf(column.source().name()), column.field());
        rowNames.put(field, column.name());
        declared.add(field);
      }
    }
    // Exact names go first, so that of the fields a and A neither takes the other's column.
    declared.forEach(field -> match(field, List.of(rowName(field)), UnaryOperator.identity()));
    declared.stream().filter(ResultField::isValue).forEach(this::match);
    declared.forEach(this::match);
    known.forEach(this::match);
    ResultField.OWN.forEach(this::match);
  }

  /** Whether the recipe tells all that a value holds. */
  boolean knowsValue() {
    return type.value() != ValueType.Scalar.JSON;
  }

  List<SqlColumn> columns() {
    return matches.values().stream().map(Match::column).toList();
  }

  Collection<Match> matches() {
    return matches.values();
  }

  /** The field that --key means, or null if none of that name has a column yet. */
  @Nullable ResultField key() {
    return target.keyFields().stream().filter(matches::containsKey).findFirst().orElse(null);
  }

  @Nullable Match get(ResultField field) {
    return matches.get(field);
  }

  /** The field's column, which it takes now if it has none and one is free. */
  @Nullable Match match(ResultField field) {
    if (sought.add(field)) {
      match(field, names(field), UnaryOperator.identity());
      match(field, names(field), UserColumns::fold);
    }
    return matches.get(field);
  }

  private List<String> names(ResultField field) {
    return field.part() == Part.RESULT
        ? List.of(field.name())
        : List.of(field.path(), rowName(field), field.name());
  }

  private String rowName(ResultField field) {
    return rowNames.getOrDefault(field, field.name());
  }

  private void match(ResultField field, List<String> names, UnaryOperator<String> spelling) {
    if (matches.containsKey(field)) {
      return;
    }
    for (String name : names) {
      String whole = spelling.apply(SqlDatabase.printable(name));
      // A long name is cut in SqlSchema's table, also where that is loaded into SQLite.
      String cut = spelling.apply(PostgresColumns.name(SqlDatabase.printable(name)));
      for (PresentColumn present : free) {
        String given = spelling.apply(present.name());
        if (!given.isEmpty() && (given.equals(whole) || given.equals(cut))) {
          Capacity capacity = database.capacity(present.baseType());
          ColumnType sent = capacity == null ? ColumnType.TEXT : capacity.type();
          SqlColumn column = new SqlColumn(present.name(), field, sent, present.sentAs(), true);
          Match match = new Match(column, present, capacity);
          if (mayTake(field, match)) {
            matches.put(field, match);
            free.remove(present);
            return;
          }
        }
      }
    }
  }

  /** Many tables have an {@code id} of their own, and some a {@code value} or a {@code keep}. */
  private boolean mayTake(ResultField field, Match match) {
    PresentColumn present = match.present();
    if (present.computed()) {
      return false;
    } else if (field.equals(ResultField.ID)) {
      return !present.hasDefault() && match.suits(ColumnType.TEXT);
    } else if (fold(present.name()).equals("id") && present.hasDefault()) {
      return target.keyFields().contains(field);
    } else if (field.equals(ResultField.OTHER_KEEP)
        || (field.equals(ResultField.WHOLE_VALUE) && type.value() instanceof ValueType.Fields)) {
      return match.suits(ColumnType.JSON);
    }
    return match.capacity() != null || isExpected(field);
  }

  private boolean isExpected(ResultField field) {
    return field.part() == Part.RESULT || declared.contains(field);
  }

  private static String fold(String name) {
    return PUNCTUATION.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** Each thing that keeps the table from taking the results, with its way out. */
  List<String> faults() {
    List<String> faults = new ArrayList<>();
    for (ResultField field : declared) {
      ResultField shared = field.isValue() ? ResultField.WHOLE_VALUE : ResultField.OTHER_KEEP;
      if (!matches.containsKey(field) && !matches.containsKey(shared)) {
        faults.add(missing(field));
      }
    }
    if (knowsValue()
        && !(type.value() instanceof ValueType.Fields)
        && !matches.containsKey(ResultField.WHOLE_VALUE)) {
      faults.add(missing(ResultField.WHOLE_VALUE));
    }
    matches.forEach(
        (field, match) -> {
          if (isExpected(field) && !suits(field, match)) {
            faults.add(
                "the column %s is %s, which cannot hold %s (make it %s)"
                    .formatted(
                        match.present().quoted(),
                        match.present().sqlType(),
                        field.path(),
                        sqlType(field)));
          }
        });
    for (PresentColumn other : free) {
      if (knowsValue() && other.notNull() && !other.hasDefault()) {
        faults.add(
            "the column %s is NOT NULL, and nothing fills it (give it a default, or allow null)"
                .formatted(other.quoted()));
      } else if (!other.deniedSequence().isEmpty()) {
        faults.add(
            "this role may not number the column %s (GRANT USAGE ON SEQUENCE %s)"
                .formatted(other.quoted(), other.deniedSequence()));
      }
    }
    if (target.key() != null && lacksKey()) {
      faults.add("it has no column for --key " + target.key() + " (add one)");
    }
    return faults;
  }

  private boolean lacksKey() {
    ResultField meant =
        target.keyFields().stream().filter(declared::contains).findFirst().orElse(null);
    if (meant != null) {
      return !matches.containsKey(meant);
    }
    // A page or an event may yet bring a field of that name.
    return key() == null
        && target.keyFields().stream()
            .flatMap(field -> names(field).stream())
            .noneMatch(
                name -> free.stream().anyMatch(other -> fold(other.name()).equals(fold(name))));
  }

  private boolean suits(ResultField field, Match match) {
    ColumnType values = typeOf(field);
    if (field.equals(ResultField.RESULT_ID)) {
      return match.fit(TextNode.valueOf(new UUID(0, 0).toString()), database) != null;
    } else if (field.equals(ResultField.FETCHED_AT)) {
      return match.fit(TextNode.valueOf("2000-01-01T00:00:00.001Z"), database) != null;
    }
    return values == null ? match.capacity() != null : match.suits(values);
  }

  private String missing(ResultField field) {
    boolean taken =
        free.stream().anyMatch(other -> fold(other.name()).equals(fold(rowName(field))));
    String name = database.columnName(SqlDatabase.printable(taken ? field.path() : rowName(field)));
    return "it has no column for %s (ALTER TABLE %s ADD COLUMN %s %s)"
        .formatted(field.path(), target.quoted(), SqlDatabase.quote(name), sqlType(field));
  }

  private String sqlType(ResultField field) {
    return database.sqlType(requireNonNullElse(typeOf(field), ColumnType.JSON));
  }

  private @Nullable ColumnType typeOf(ResultField field) {
    if (field.part() != Part.RESULT || field.equals(ResultField.WHOLE_VALUE)) {
      return field.typeIn(type);
    }
    return switch (field.name()) {
      case "fetchedAt" -> ColumnType.TIMESTAMP;
      case "problems", "keep" -> ColumnType.JSON;
      default -> ColumnType.TEXT;
    };
  }
}
