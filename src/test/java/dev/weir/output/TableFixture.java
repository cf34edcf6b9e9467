package dev.weir.output;

import static java.io.OutputStream.nullOutputStream;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Json;
import dev.weir.output.database.TableTarget;
import dev.weir.output.file.RunState;
import dev.weir.output.format.Columns;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.type.ResultType;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs and tails into the table "results", on SQLite, and in CI on PostgreSQL too. */
abstract class TableFixture {
  static final Columns UNKNOWN = new Columns(null, List.of());

  final ByteArrayOutputStream err = new ByteArrayOutputStream();
  TestDatabase db;
  String key;

  @BeforeEach
  void create(@TempDir Path dir) throws SQLException {
    db = new TestDatabase(dir);
  }

  /** The columns for a value whose type has this stored form. */
  static Columns typed(String value) {
    return typed(value, "{}");
  }

  static Columns typed(String value, String keep) {
    ResultType type =
        ResultType.of(Json.read(OutputsTest.json("{'value':%s,'keep':%s}".formatted(value, keep))));
    List<String> fields =
        Json.read(OutputsTest.json(value)).propertyStream().map(field -> field.getKey()).toList();
    return new Columns(type, fields.isEmpty() ? null : fields, false);
  }

  /** A result with this value, which further keys may follow. */
  static byte[] result(String value) {
    return OutputsTest.json(
        "{'id':'e','resultId':'%s','url':'u','fetchedAt':'2026-01-02T03:04:05.678Z','value':%s}"
            .formatted(UUID.randomUUID(), value));
  }

  TableTarget target() {
    return db.table("results", key);
  }

  Outputs open(Columns columns, RunState state) {
    Destination table = new Destination.Database(target(), state == null ? "weir.results" : null);
    Terminal terminal = new Terminal(new PrintStream(err, true, UTF_8), false, 80);
    return new Outputs(
        new Outputs.Options(table, columns, null), nullOutputStream(), terminal, state);
  }

  Tally tail(Columns columns, String... values) {
    try (Outputs outputs = open(columns, null)) {
      return finish(outputs, all(values));
    }
  }

  Tally run(Columns columns, String... values) {
    return run(columns, all(values));
  }

  Tally run(Columns columns, Consumer<Outputs> work) {
    try (RunState state = RunState.open(target(), RunState.Mode.RESTART, "same")) {
      try (Outputs outputs = open(columns, state)) {
        return finish(outputs, work);
      } finally {
        state.complete();
      }
    }
  }

  static Consumer<Outputs> all(String... values) {
    return outputs -> List.of(values).forEach(value -> outputs.result(result(value)));
  }

  private static Tally finish(Outputs outputs, Consumer<Outputs> work) {
    work.accept(outputs);
    outputs.checkpoint(Json.object().put("next", 1));
    outputs.finish();
    return outputs.tally();
  }

  /** Each column's name and declared type, in lower case. */
  List<String> types() throws SQLException {
    return db.rows(
        TestDatabase.isPostgres()
            ? "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'results'::regclass AND attnum > 0 ORDER BY attnum"
            : "SELECT trim(name || ' ' || lower(type)) FROM pragma_table_info('results')");
  }

  static <T> T either(T postgres, T sqlite) {
    return TestDatabase.isPostgres() ? postgres : sqlite;
  }
}
