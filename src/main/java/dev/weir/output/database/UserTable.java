package dev.weir.output.database;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.database.ResultField.Part;
import dev.weir.output.database.ResultTable.Report;
import dev.weir.output.database.UserColumns.Match;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.output.database.dialect.SqlFault;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fills a table that the user made. It never alters the table, and never deletes a row.
 *
 * <p>A value that its column would refuse, round or cut is null, and a problem that keeps it. A row
 * that the table refuses, as for a constraint, is set aside whole in {@link ProblemRows}.
 */
final class UserTable implements ResultTable.Writer {
  private static final int MOST_NOTICES = 20;

  /** Rows that are refused together are tried again in this many parts. */
  private static final int PARTS = 8;

  private final TableConnection sql;
  private final TableTarget target;
  private final SchemaChanges schema;
  private final ResultType type;
  private final ProblemRows problemRows;
  private final Set<String> told = new HashSet<>();

  UserTable(TableConnection sql, ResultType type) {
    this.sql = sql;
    this.type = type;
    target = sql.target;
    schema = new SchemaChanges(sql);
    problemRows = new ProblemRows(sql);
  }

  @Override
  public void check(TableMetadata metadata) {
    UserColumns columns = columns(metadata, List.of());
    problemRows.prepare(schema);
    if (keepsTimes(metadata)) {
      new KeyFetchTimes(sql).prepare(schema, metadata.columns().isEmpty());
    }
    try {
      new RowStore(sql, columns.columns()).explain(keyColumns(columns));
    } catch (DatabaseException fault) {
      if (fault.kind() != SqlFault.Kind.DENIED) {
        throw fault;
      }
      throw new InputException(
          "this role may not fill %s; GRANT %s ON %s"
              .formatted(
                  target.name(),
                  target.key() == null ? "INSERT" : "SELECT, INSERT, UPDATE",
                  target.quoted()));
    }
  }

  /** Reads the columns anew for each transaction, since the user may alter them at any time. */
  private UserColumns columns(TableMetadata metadata, List<JsonNode> results) {
    List<ResultField> known = new ArrayList<>();
    for (SqlColumn column : metadata.columns()) {
      Part part = column.field().part();
      // A row that is replaced must lose what its result lacks, also after a restart.
      if (part == Part.KEEP || (part == Part.VALUE && type.value() == ValueType.Scalar.JSON)) {
        known.add(column.field());
      }
    }
    if (metadata.keyField() == null) {
      target.keyFields().stream()
          .filter(field -> field.part() != Part.RESULT)
          .filter(field -> results.stream().anyMatch(result -> !field.in(result).isMissingNode()))
          .forEach(known::add);
    }
    UserColumns columns =
        new UserColumns(target, schema.present(target.table()).values(), type, known);
    List<String> faults = columns.faults();
    if (!faults.isEmpty()) {
      throw new InputException(
          "%s does not fit the results: %s; Weir alters no table that you made, so change that or the recipe, or choose another --table"
              .formatted(target.name(), String.join("; ", faults)));
    }
    return columns;
  }

  @Override
  public TableMetadata write(TableMetadata metadata, List<JsonNode> results, Report report) {
    UserColumns columns = columns(metadata, results);
    List<SqlRow> rows = results.stream().map(result -> place(result, columns, report)).toList();
    advise(columns, report);
    List<SqlRow> accepted = new ArrayList<>();
    for (SqlRow row : rows) {
      String refusal = refusal(row, columns);
      if (refusal == null) {
        accepted.add(row);
      } else {
        setAside(row, refusal, report);
      }
    }
    sql.use(sql.database::checkAtOnce);
    store(accepted, columns, keepsTimes(metadata), report);
    problemRows.flush();
    boolean shown = results.stream().anyMatch(result -> result.hasNonNull("value"));
    return shown ? metadata.withColumns(columns.columns(), columns.key()) : metadata;
  }

  private boolean keepsTimes(TableMetadata metadata) {
    return metadata.owner().tail() && target.key() != null;
  }

  private static List<SqlColumn> keyColumns(UserColumns columns) {
    ResultField key = columns.key();
    return key == null ? List.of() : List.of(requireNonNull(columns.get(key)).column());
  }

  private SqlRow place(JsonNode result, UserColumns columns, Report report) {
    SqlRow row = new SqlRow(result);
    Map<ResultField, JsonNode> fields = ResultField.of(result);
    List.of(ResultField.RESULT_ID, ResultField.FETCHED_AT)
        .forEach(own -> fields.put(own, own.in(result)));
    boolean whole = placeWhole(row, columns, fields);
    ObjectNode otherKeep = Json.object();
    fields.forEach(
        (field, value) -> {
          Match match = columns.match(field);
          if (match != null) {
            put(row, match, value, report);
          } else if (field.part() == Part.KEEP && columns.get(ResultField.OTHER_KEEP) != null) {
            otherKeep.set(field.name(), value);
          } else if (!value.isNull() && (field.isValue() ? !whole : field.part() == Part.KEEP)) {
            row.noColumn(field, value);
            tell(
                report,
                "the table has no column for %s; it is kept %s"
                    .formatted(field.path(), where(columns)));
          }
        });
    if (!otherKeep.isEmpty()) {
      put(row, requireNonNull(columns.get(ResultField.OTHER_KEEP)), otherKeep, report);
    }
    Match problems = columns.get(ResultField.PROBLEMS);
    if (problems != null && (!row.problems.isEmpty() || problems.present().notNull())) {
      JsonNode fitted = problems.fit(row.problems, sql.database);
      if (fitted != null || problems.present().notNull()) {
        row.cells.put(
            problems.column().name(),
            fitted != null ? fitted : requireNonNull(problems.fit(Json.array(), sql.database)));
      }
    }
    return row;
  }

  /**
   * Puts an object whole into a column {@code value}, and says whether it did. Unless that column
   * is for JSON, a field named {@code value} is what it takes.
   */
  private boolean placeWhole(SqlRow row, UserColumns columns, Map<ResultField, JsonNode> fields) {
    Match match = columns.get(ResultField.WHOLE_VALUE);
    JsonNode value = row.result.path("value");
    if (match == null || !value.isObject()) {
      return false;
    } else if (value.has("value") && match.column().type() != ColumnType.JSON) {
      fields.put(ResultField.WHOLE_VALUE, fields.remove(new ResultField(Part.VALUE, "value")));
      return false;
    }
    JsonNode fitted = match.fit(value, sql.database);
    if (fitted != null) {
      row.cells.put(match.column().name(), fitted);
    }
    return fitted != null;
  }

  private void put(SqlRow row, Match match, JsonNode value, Report report) {
    if (value.isNull() || value.isMissingNode()) {
      return;
    }
    SqlColumn column = match.column();
    JsonNode fitted = match.fit(value, sql.database);
    if (fitted != null) {
      row.cells.put(column.name(), fitted);
    } else {
      row.unfit(column.field(), value, column, sql.database);
      tell(
          report,
          "a value does not fit the column %s (%s); it is null there, and kept as a problem"
              .formatted(column.quoted(), match.present().sqlType()));
    }
  }

  /** Why the row cannot be written, as far as that is plain without asking the database. */
  private static @Nullable String refusal(SqlRow row, UserColumns columns) {
    boolean valueHasColumn = false;
    for (Match match : columns.matches()) {
      valueHasColumn |= match.column().field().isValue();
      if (match.present().notNull() && !row.cells.containsKey(match.column().name())) {
        return "the column %s is NOT NULL, and the result has no value that fits it"
            .formatted(match.present().quoted());
      }
    }
    boolean nothingFound = !row.result.hasNonNull("value") && !row.cells.isEmpty();
    return valueHasColumn || nothingFound ? null : "none of the result's fields has a column";
  }

  /**
   * Writes the rows that the table takes. A savepoint keeps a refusal from ending the transaction.
   */
  private void store(List<SqlRow> rows, UserColumns columns, boolean timed, Report report) {
    if (rows.isEmpty()) {
      return;
    }
    List<SqlColumn> key = keyColumns(columns);
    sql.execute("SAVEPOINT weir_rows");
    try {
      List<SqlRow> wanted = timed ? new KeyFetchTimes(sql).newest(rows, key) : rows;
      report.add(rows, new RowStore(sql, columns.columns()).write(wanted, key));
    } catch (DatabaseException fault) {
      if (fault.kind() != SqlFault.Kind.ROW) {
        throw fault;
      }
      sql.execute("ROLLBACK TO weir_rows");
      sql.execute("RELEASE weir_rows");
      if (rows.size() == 1) {
        setAside(rows.get(0), fault.reason(), report);
        return;
      }
      int size = (rows.size() + PARTS - 1) / PARTS;
      for (int from = 0; from < rows.size(); from += size) {
        store(rows.subList(from, Math.min(rows.size(), from + size)), columns, timed, report);
      }
      return;
    }
    sql.execute("RELEASE weir_rows");
    Match problems = columns.get(ResultField.PROBLEMS);
    for (SqlRow row : rows) {
      if (!row.problems.isEmpty()
          && (problems == null || problems.fit(row.problems, sql.database) == null)) {
        problemRows.add(row, null);
      }
    }
  }

  private void setAside(SqlRow row, String reason, Report report) {
    problemRows.add(row, reason);
    report.setAside++;
    tell(
        report,
        "the table refuses a row, which is set aside in %s: %s"
            .formatted(ProblemRows.TABLE, reason));
  }

  private void advise(UserColumns columns, Report report) {
    for (Match match : columns.matches()) {
      ResultField field = match.column().field();
      if (field.equals(columns.key()) && !match.present().indexed()) {
        tell(
            report,
            "the column %s has no index, so --key gets slower as the table grows; create one"
                .formatted(match.present().quoted()));
      } else if (target.key() == null
          && match.present().unique()
          && !field.equals(ResultField.RESULT_ID)) {
        tell(
            report,
            "the column %s is unique, so a result that repeats it is set aside; with --key %s it would replace that row"
                .formatted(match.present().quoted(), field.name()));
      }
    }
  }

  private static String where(UserColumns columns) {
    return columns.get(ResultField.PROBLEMS) == null ? "in " + ProblemRows.TABLE : "as a problem";
  }

  /** Gives each notice once. */
  private void tell(Report report, String notice) {
    if (told.size() < MOST_NOTICES && told.add(notice)) {
      report.notices.add(SqlDatabase.printable(notice));
    }
  }
}
