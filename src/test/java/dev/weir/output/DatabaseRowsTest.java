package dev.weir.output;

import static java.io.OutputStream.nullOutputStream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Json;
import dev.weir.output.format.Columns;
import dev.weir.output.report.Summary;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a table holds after some results. It runs on SQLite, and in CI on PostgreSQL too. */
class DatabaseRowsTest {
  private static final Columns UNKNOWN = new Columns(null, List.of());

  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private TestDatabase db;

  @BeforeEach
  void create(@TempDir Path dir) throws SQLException {
    db = new TestDatabase(dir);
  }

  /** One tail that writes these results in one transaction. */
  private Tally write(Columns columns, String key, String... results) {
    Destination table = new Destination.Database(db.table("results", key), "weir.results");
    Terminal terminal = new Terminal(new PrintStream(err, true, UTF_8), false, 80);
    try (Outputs outputs =
        new Outputs(
            new Outputs.Options(table, columns, null), nullOutputStream(), terminal, null)) {
      Stream.of(results).map(OutputsTest::json).forEach(outputs::result);
      outputs.checkpoint(Json.object());
      outputs.finish();
      return outputs.tally();
    }
  }

  private Tally values(String key, String... values) {
    return write(
        UNKNOWN,
        key,
        Stream.of(values)
            .map(v -> "{'id':'e','url':'u','value':" + v + "}")
            .toArray(String[]::new));
  }

  @Test
  void theColumnsAreThoseOfTheCsv() throws SQLException {
    Columns columns = new Columns(List.of("id", "tags", "new"), List.of("URL", "tags"));
    write(columns, null);
    assertThat(db.columns()).isEqualTo(columns.header());
    write(
        columns,
        null,
        "{'id':'1','url':'u','value':{'id':'00123','tags':[1],'new':true},'keep':{'URL':'=k'},'problems':['p']}");
    assertThat(db.columns()).isEqualTo(columns.header());
    assertThat(
            db.rows(
                "SELECT id, \"keep.URL\", \"value.id\", tags->>0, problems->>0 FROM results WHERE \"new\""))
        .containsExactly("1|=k|00123|1|p");
  }

  @Test
  void anUnknownQuerysObjectsAreSpreadAndNewFieldsAddColumns() throws SQLException {
    values(null, "null", "{'a':1,'b':null}");
    assertThat(db.columns()).containsExactly("id", "url", "a", "b", "problems");
    values(null, "{'c':'x','b':2}", "'plain'");
    assertThat(db.rows("SELECT a, b + 1, c, value FROM results"))
        .containsExactlyInAnyOrder("|||", "1|||", "|3|x|", "|||plain");
  }

  @Test
  void aTailThatFoundNothingLeavesAnEmptyTable() throws SQLException {
    values(null);
    assertThat(db.columns()).containsExactly("id", "url", "value", "problems");
  }

  @Test
  void numbersKeepEveryDigit() throws SQLException {
    String[] numbers = {
      "9007199254740993",
      "-19.99",
      "0.1234567890123456789012",
      "123456789012345678901234567890",
      "1E+400"
    };
    values(null, numbers);
    assertThat(db.rows("SELECT value FROM results").stream().map(BigDecimal::new))
        .usingElementComparator(Comparator.naturalOrder())
        .containsExactlyInAnyOrderElementsOf(Stream.of(numbers).map(BigDecimal::new).toList());
    assertThat(db.rows("SELECT value FROM results WHERE value < -5")).containsExactly("-19.99");
  }

  @Test
  void aValueOfAnotherTypeGetsAColumnOfItsOwn() throws SQLException {
    values(null, "{'price':5}", "{'price':'7'}");
    values(null, "{'price':[1]}", "{'price':6}", "{'price':'n/a','price.text':'own'}");
    assertThat(
            db.rows(
                "SELECT price, \"price.text\", \"price.json\", \"value.price.text\" FROM results"))
        .containsExactlyInAnyOrder("5|||", "|7||", "||[1]|", "6|||", "|n/a||own");
    assertThat(err.toString(UTF_8)).hasLineCount(2).contains("go to the column \"price.text\"");
  }

  @Test
  void anyNameGetsAColumnAndKeepsItThroughARestart() throws SQLException {
    List<String> names =
        new ArrayList<>(List.of("a", "A", "a ", "", "ID", "problems", "xmin", "?", "{fn x}", "$1"));
    names.addAll(List.of("x\\\"); DROP TABLE results; --", "n\\u0000l", "n\\u0001l"));
    names.addAll(List.of("é".repeat(40) + "1", "é".repeat(40) + "2"));
    Supplier<String> value =
        () ->
            names.stream()
                .map(n -> "'%s':%d".formatted(n, n.hashCode()))
                .collect(joining(",", "{", "}"));
    String expected = names.stream().map(n -> "" + n.hashCode()).collect(joining("|", "e|u|", "|"));
    values(null, value.get());
    names.sort(null);
    values(null, value.get());
    assertThat(db.rows("SELECT * FROM results")).containsExactly(expected, expected);
    assertThat(db.columns()).contains("a", "value.A", "value.ID", "x\"); DROP TABLE results; --");
  }

  @Test
  void whatTheDatabaseWouldChangeIsKeptAsEscapedJson() throws SQLException {
    values(null, "'a\\ud800b'", "'\\u0027; -- 😀'", "['\\udc00']");
    assertThat(db.rows("SELECT value, \"value.escaped\" FROM results"))
        .containsExactly("|\"a\\uD800b\"", "'; -- 😀|", "|[\"\\uDC00\"]");
    db.execute("DELETE FROM results");
    values(null, "'a\\u0000b'");
    assertThat(db.rows("SELECT value, \"value.escaped\" FROM results"))
        .containsExactly(TestDatabase.isPostgres() ? "|\"a\\u0000b\"" : "a\0b|");
    values(null, "{'n':1E+200000}");
    assertThat(db.rows("SELECT * FROM results")).anyMatch(row -> row.endsWith("|1E+200000"));
  }

  @Test
  void fieldsBeyondTheLimitGoToTheProblemsButTheKeyHasRoom() throws SQLException {
    String wide =
        IntStream.range(0, 400)
            .mapToObj(n -> "'f%d':'%023d'".formatted(n, n))
            .collect(joining(",", "{", ",'sku':1}"));
    assertThat(values("sku", wide, wide).count(Tally.MISFITS)).isEqualTo(2);
    assertThat(db.columns()).hasSize(301).contains("f296", "sku");
    assertThat(db.rows("SELECT problems->102->>'path', problems->102->>'value' FROM results"))
        .containsExactly("value.f399|%023d".formatted(399));
  }

  @Test
  void aLaterResultReplacesTheWholeRowWithItsKey() throws SQLException {
    String longKey = new Random(1).ints(2000).mapToObj(Integer::toHexString).collect(joining());
    values("k", "{'k':1,'n':1,'old':'x'}", "{'k':'1','n':2}", "{'k':'" + longKey + "','n':3}");
    values("k", "{'k':1,'n':4}", "{'k':1.0,'n':5}", "{'k':'" + longKey + "','n':6}");
    values("k", "{'k':[2],'n':7}", "{'k':[2],'n':8}", "{'k':'A','n':9}", "{'k':'a','n':10}");
    assertThat(db.rows("SELECT n, \"old\" FROM results ORDER BY n"))
        .containsExactly("2|", "5|", "6|", "8|", "9|", "10|");
  }

  @Test
  void resultsWithoutTheKeyEachGetARow() throws SQLException {
    Tally tally =
        values("id", "null", "{'n':1}", "{'id':null}", "{'id':''}", "{'id':''}", "{'id':'a'}");
    assertThat(db.rows("SELECT count(*) FROM results")).containsExactly("6");
    assertThat(new Summary(tally).lines(1, OptionalLong.empty()))
        .contains("  5 results without the --key; each has its own row");
  }

  @ParameterizedTest
  @ValueSource(strings = {"url", "id", "sku", "keep.sku", "result.url"})
  void theKeyMayBeKeptOrTheResultsOwn(String key) throws SQLException {
    String result = "{'id':'%1$s','url':'%1$s','keep':{'sku':'%1$s'},'value':%2$d}";
    write(UNKNOWN, key, result.formatted("a", 1), result.formatted("b", 2));
    write(UNKNOWN, key, result.formatted("a", 3));
    assertThat(db.rows("SELECT value FROM results ORDER BY 1")).containsExactly("2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"url", "id", "sku"})
  void aKeyThatThePagesItemsShareIsRefusedBeforeAnyIsLost(String key) throws SQLException {
    String item = "{'id':'e','url':'u','keep':{'sku':1},'fetchedAt':'%s','value':{'n':%d}}";
    write(UNKNOWN, key, item.formatted("01", 1), item.formatted("02", 2), item.formatted("02", 2));
    assertThatThrownBy(
            () ->
                write(
                    UNKNOWN,
                    key,
                    item.formatted("03", 3),
                    item.formatted("03", 4),
                    item.formatted("03", 5)))
        .hasMessageContaining("would replace one another");
    assertThat(db.rows("SELECT n FROM results")).containsExactly("2");
  }

  @Test
  void aResultThatWasFetchedEarlierNeverReplacesALaterOne() throws SQLException {
    String result = "{'fetchedAt':'2026-01-0%d','value':{'k':%s,'n':%1$d}}";
    write(
        UNKNOWN, "k", result.formatted(3, "1"), result.formatted(2, "1"), result.formatted(2, "2"));
    write(
        UNKNOWN,
        "k",
        result.formatted(1, "1.0"),
        result.formatted(4, "2"),
        result.formatted(1, "'1'"));
    assertThat(db.rows("SELECT n FROM results ORDER BY n")).containsExactly("1", "3", "4");
    db.execute("DROP TABLE results");
    write(UNKNOWN, "k", result.formatted(1, "1"));
    assertThat(db.rows("SELECT n FROM results")).containsExactly("1");
  }

  @Test
  void thePagesOfACrawlShareTheirIdButNotTheirUrls() throws SQLException {
    Consumer<String> crawl =
        key -> {
          Destination table = new Destination.Database(db.table(key, key), "weir.results");
          try (Outputs outputs =
              new Outputs(
                  new Outputs.Options(table, UNKNOWN, null),
                  nullOutputStream(),
                  Terminal.STDERR,
                  null)) {
            outputs.done(OutputsTest.json("{'id':'e','results':2,'pages':3}"));
            outputs.done(OutputsTest.json("{'id':'older','results':50,'pages':1}"));
            outputs.result(OutputsTest.json("{'id':'e','url':'a','fetchedAt':'t','value':1}"));
            outputs.result(OutputsTest.json("{'id':'e','url':'b','fetchedAt':'t','value':2}"));
            outputs.checkpoint(Json.object());
          }
        };
    crawl.accept("url");
    assertThat(db.rows("SELECT value FROM url")).containsExactly("1", "2");
    assertThatThrownBy(() -> crawl.accept("id")).hasMessageContaining("would replace one another");
  }

  @Test
  void aLaterPagesFieldDoesNotChangeWhatTheKeyMeans() throws SQLException {
    values("url", "{'n':1}");
    Tally tally = values("url", "{'url':'x','n':2}", "{'n':3}");
    assertThat(db.rows("SELECT n FROM results")).containsExactly("3");
    assertThat(new Summary(tally).lines(1, OptionalLong.empty()))
        .contains("  2 results replaced a row with the same --key");
  }

  @Test
  void aViewOnAColumnWithoutValuesStopsNothing() throws SQLException {
    values(null, "{'a':null,'b':null}");
    db.execute("CREATE VIEW mine AS SELECT a FROM results");
    values(null, "{'a':5,'b':6}");
    String column = TestDatabase.isPostgres() ? "\"a.number\"" : "a";
    assertThat(db.rows("SELECT " + column + " + b FROM results WHERE b > 0")).containsExactly("11");
  }

  @Test
  void aColumnThatTheUserAddedIsLeftAlone() throws SQLException {
    values("k", "{'k':1}");
    db.execute("ALTER TABLE results ADD COLUMN note text");
    db.execute("UPDATE results SET note = 'mine'");
    values("k", "{'k':1,'note':'scraped'}");
    assertThat(db.rows("SELECT note, \"value.note\" FROM results")).containsExactly("mine|scraped");
  }
}
