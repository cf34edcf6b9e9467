package dev.weir.output;

import static java.io.OutputStream.nullOutputStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.event.Json;
import dev.weir.output.database.DatabaseException;
import dev.weir.output.database.TableTarget;
import dev.weir.output.database.dialect.SqliteFile;
import dev.weir.output.file.RunState;
import dev.weir.output.file.RunState.Mode;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that stop, go on, and meet each other. On SQLite, and in CI on PostgreSQL too. */
class DatabaseRestartTest {
  private final Terminal terminal =
      new Terminal(new PrintStream(OutputStream.nullOutputStream()), false, 80);
  @TempDir Path dir;
  private TestDatabase db;
  private TableTarget table;

  @BeforeEach
  void create() throws SQLException {
    db = new TestDatabase(dir);
    table = db.table("results", null);
  }

  @AfterEach
  void deleteState() throws IOException {
    Path folder = table.database().stateFolder(table.table());
    if (Files.exists(folder)) {
      PathUtils.delete(folder);
    }
  }

  private Outputs open(String tailOf, RunState state) {
    Destination destination = new Destination.Database(table, tailOf);
    return new Outputs(
        new Outputs.Options(destination, new Columns(null, List.of()), dir.resolve("failed")),
        System.out,
        terminal,
        state);
  }

  private static void commit(Outputs outputs, String... values) {
    Stream.of(values).forEach(v -> outputs.result(OutputsTest.json("{'value':" + v + "}")));
    outputs.checkpoint(Json.object().put("next", values.length));
  }

  private void run(Mode mode, String... values) {
    try (RunState state = RunState.open(table, mode, "same");
        Outputs outputs = open(null, state)) {
      commit(outputs, values);
      outputs.finish();
      state.complete();
    }
  }

  private void interruptedRun(String... values) {
    try (RunState state = RunState.open(table, Mode.NEW, "same");
        Outputs outputs = open(null, state)) {
      commit(outputs, values);
    }
  }

  private void tail(String source, String... values) {
    try (Outputs outputs = open(source, null)) {
      commit(outputs, values);
    }
  }

  private List<String> values() throws SQLException {
    return db.rows("SELECT value FROM results ORDER BY 1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommandCutShortAnywhereWritesEachRecordOnce(boolean tail) throws Exception {
    Random random = new Random(1);
    for (int n = 0; n < 60; ) {
      try (RunState state = tail ? null : RunState.open(table, Mode.RESUME, "same");
          Outputs outputs = open(tail ? "weir.results" : null, state)) {
        n = outputs.position().path("next").asInt();
        assertThat(outputs.tally().results() + outputs.tally().failures()).isEqualTo(tail ? 0 : n);
        for (int stop = Math.min(60, n + random.nextInt(15)); n < stop; n++) {
          if (n % 5 == 0) {
            outputs.failure(OutputsTest.json("{'url':'" + n + "'}"));
          } else {
            outputs.result(OutputsTest.json("{'value':" + n + "}"));
          }
          outputs.flush();
          if (random.nextInt(5) == 0 || n == 59) {
            outputs.checkpoint(Json.object().put("next", n + 1));
          }
        }
      }
    }
    assertThat(values())
        .isEqualTo(IntStream.range(0, 60).filter(n -> n % 5 > 0).mapToObj(n -> "" + n).toList());
    assertThat(Files.readAllLines(dir.resolve("failed")))
        .isEqualTo(IntStream.range(0, 12).mapToObj(n -> "{\"url\":\"" + 5 * n + "\"}").toList());
  }

  @Test
  void aTransactionThatFailsHalfwayMovesNeitherRowsNorColumnsNorPosition() throws SQLException {
    tail("weir.results", "1");
    db.execute("CREATE UNIQUE INDEX mine ON results (value)");
    assertThatThrownBy(() -> tail("weir.results", "2", "{'new':1}", "1"))
        .isInstanceOf(DatabaseException.class)
        .message()
        .startsWith("cannot write to table results of ")
        .containsIgnoringCase("unique")
        .hasLineCount(1);
    assertThat(values()).containsExactly("1");
    assertThat(db.columns()).doesNotContain("new");
    try (Outputs outputs = open("weir.results", null)) {
      assertThat(outputs.position().path("next").asInt()).isOne();
    }
  }

  @Test
  void aNewRunReplacesOnlyItsOwnTableAndOnlyOnceItHasAValue() throws SQLException {
    db.execute("CREATE TABLE mine AS SELECT 7 AS n");
    run(Mode.NEW, "'a'", "'b'");
    run(Mode.NEW, "null");
    interruptedRun("null");
    assertThat(values()).containsExactly("a", "b");
    run(Mode.RESUME, "10", "9");
    assertThat(values()).containsExactlyInAnyOrder("", "9", "10");
    db.execute("CREATE VIEW cheap AS SELECT value FROM results WHERE value < 5");
    interruptedRun("1");
    run(Mode.RESTART, "2");
    assertThat(db.rows("SELECT * FROM cheap")).containsExactly("2");

    assertThat(db.rows("SELECT n FROM mine")).containsExactly("7");
  }

  @Test
  void aNewRunKeepsTheTableWhicheverOfItsColumnsComeFirst() throws SQLException {
    run(Mode.NEW, "{'a':1}", "{'a':'n/a','b':2}");
    db.execute("CREATE VIEW mine AS SELECT \"a.text\" FROM results");
    db.execute("ALTER TABLE results ADD COLUMN note text");
    run(Mode.NEW, "{'a':3}", "{'a':'none'}");
    assertThat(db.rows("SELECT a, \"a.text\", b, note FROM results"))
        .containsExactly("3|||", "|none||");
  }

  @Test
  void aRunWithOtherFieldsKeepsAllThatTheUserAdded() throws SQLException {
    run(Mode.NEW, "{'a':1,'b':[1]}");
    db.execute("ALTER TABLE results ADD COLUMN note text DEFAULT 'mine'");
    db.execute("CREATE UNIQUE INDEX once ON results (a)");
    db.execute("CREATE VIEW notes AS SELECT a, note FROM results");
    if (TestDatabase.isPostgres()) {
      db.execute("CREATE INDEX words ON results USING gin (b)");
      db.execute("GRANT SELECT ON results TO pg_monitor");
    }

    run(Mode.NEW, "{'c':1}");
    assertThat(db.rows("SELECT * FROM notes")).containsExactly("|mine");
    run(Mode.NEW, "{'b':2}");
    assertThatThrownBy(() -> run(Mode.NEW, "{'a':1}", "{'a':1}"))
        .hasMessageMatching("(?i).*unique.*");
    if (TestDatabase.isPostgres()) {
      assertThat(
              db.rows(
                  "SELECT \"b.number\", has_table_privilege('pg_monitor', 'results', 'SELECT') FROM results"))
          .containsExactly("2|t");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowsCanBeReplacedInATableThatIsPublishedLater(boolean keyed) throws SQLException {
    assumeTrue(TestDatabase.isPostgres());
    table = db.table("results", keyed ? "k" : null);
    run(Mode.NEW, "{'k':1,'n':1}");
    db.execute("CREATE PUBLICATION everything FOR ALL TABLES");
    try {
      run(Mode.NEW, "{'k':1,'n':2}");
    } finally {
      db.execute("DROP PUBLICATION everything");
    }
    assertThat(db.rows("SELECT n FROM results")).containsExactly("2");
  }

  @Test
  void aTailWithoutResultsYetKeepsItsPosition() {
    tail("weir.results");
    assertThatThrownBy(() -> run(Mode.NEW, "1"))
        .hasMessageContainingAll("is filled by a tail", "weir_tables");
  }

  @Test
  void aNewRunWithAKeyKeepsTheOtherRows() throws SQLException {
    table = db.table("results", "k");
    run(Mode.NEW, "{'k':1,'n':1}", "{'k':2,'n':2}");
    run(Mode.NEW, "{'k':2,'n':3}");
    table = db.table("results", null);
    assertThatThrownBy(() -> run(Mode.NEW, "1")).hasMessageContaining("was made with --key k");
    assertThat(db.rows("SELECT n FROM results ORDER BY n")).containsExactly("1", "3");
  }

  @Test
  void onlyTheRunThatLastWroteATableCanResume() throws SQLException {
    run(Mode.NEW, "1");
    assertThatThrownBy(() -> run(Mode.RESUME, "2")).hasMessageContaining("nothing to resume");
    interruptedRun("3");
    tail("weir.results", "4");
    assertThatThrownBy(() -> run(Mode.RESUME, "5")).hasMessageContaining("by another command");
    assertThat(values()).containsExactly("1", "4");
  }

  @Test
  void ofTwoTailsTheOlderStopsAndOtherCommandsAreRefused() throws SQLException {
    try (Outputs older = open("weir.results", null)) {
      commit(older, "1");
      assertThatThrownBy(() -> tail("weir.results with --id a", "0"))
          .hasMessageContaining("is filled by a tail of weir.results;");
      assertThatThrownBy(() -> run(Mode.NEW, "0")).hasMessageContaining("is filled by a tail");
      commit(older, "2");
      tail("weir.results", "3");
      assertThatThrownBy(() -> commit(older, "3")).hasMessageContaining("has taken the table over");
    }
    assertThat(values()).containsExactly("1", "2", "3");
  }

  @Test
  void droppingTheTableForgetsItsPosition() throws SQLException {
    tail("weir.results", "1");
    db.execute("DROP TABLE results");
    try (Outputs outputs = open("weir.results", null)) {
      assertThat(outputs.position()).isEmpty();
    }
  }

  @Test
  void aTableOfAnotherShapeIsRefusedAndLeftAsItIs() throws SQLException {
    run(Mode.NEW, "1");
    db.execute("ALTER TABLE results DROP COLUMN url");
    assertThatThrownBy(() -> run(Mode.NEW, "2")).hasMessageContaining("column \"url\" is gone");
    db.execute("ALTER TABLE results ADD COLUMN url varchar(5)");
    assertThatThrownBy(() -> run(Mode.NEW, "2")).hasMessageContaining("has another type");
    db.execute("UPDATE weir_tables SET notes = '{\"version\":99}'");
    assertThatThrownBy(() -> run(Mode.NEW, "2")).hasMessageContaining("another version of Weir");
    assertThat(values()).containsExactly("1");
  }

  @Test
  void aUsersFileIsNeverOverwritten() throws Exception {
    assumeFalse(TestDatabase.isPostgres());
    Path file = ((SqliteFile) table.database()).file();
    Files.writeString(file, "my notes ".repeat(200));
    assertThatThrownBy(() -> run(Mode.NEW, "1")).hasMessageContaining("is not a SQLite database");
    assertThat(file).hasContent("my notes ".repeat(200));
    Files.delete(file);
    run(Mode.NEW, "1");
    Outputs.Options text =
        new Outputs.Options(OutputFormat.CSV, new Columns(null, List.of()), file, null);
    assertThatThrownBy(() -> new Outputs(text, nullOutputStream(), terminal, null))
        .hasMessageContaining("is a SQLite database");
    assertThat(values()).containsExactly("1");
  }
}
