package dev.weir.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Json;
import dev.weir.output.format.Columns;
import dev.weir.output.report.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Weir's own tables, where a recipe gives the types. */
class DatabaseTypesTest extends TableFixture {
  private static final Columns ALL =
      typed(
          "{'t':'text','n':'number','i':'integer','f':'double','b':'boolean','d':'day','s':'timestamp','l':['text'],'j':'json'}");
  private static final String FULL =
      "{'t':'00123','n':0.1234567890123456789012,'i':9007199254740993,'f':0.1,'b':true,'d':'0001-02-03','s':'1500-03-05T09:00:00.120Z','l':['a'],'j':1}";

  /** A keyed table as the build a495d74 left it, with numbers and days as that could read them. */
  private void restoreVersionOne() throws IOException, SQLException {
    Path dump =
        Path.of("src/test/resources/stored/table-v1." + either("postgres", "sqlite") + ".sql");
    for (String statement : Files.readString(dump).strip().split(";\n", -1)) {
      db.execute(statement);
    }
    key = "sku";
  }

  @Test
  void columnsHaveTheirTypesBeforeAnyValue() throws SQLException {
    tail(ALL);
    assertThat(String.join(", ", types()))
        .isEqualTo(
            either(
                "id text, url text, t text, n numeric, i bigint, f double precision, b boolean, d date, s timestamp with time zone, l jsonb, j text, problems jsonb",
                "id text, url text, t text, n numeric, i integer, f real, b boolean, d date, s timestamp, l json, j, problems json"));
    tail(ALL, FULL);
    assertThat(
            db.rows(
                "SELECT t, n, i, f, d, l->>0, j + 1 FROM results WHERE b AND s = '1500-03-05T09:00:00.120Z'"))
        .containsExactly("00123|0.1234567890123456789012|9007199254740993|0.1|0001-02-03|a|2");
  }

  @Test
  void aLoneValueAndAKeptOneHaveTheirTypesToo() throws SQLException {
    tail(typed("'day'", "{'page':'number'}"));
    assertThat(types()).contains("value date", "page numeric");
  }

  @Test
  void aValueThatDoesNotFitIsNullAndAProblemThatKeepsIt() throws SQLException {
    Columns columns = typed("{'v':'integer','d':'day','t':'text'}");
    tail(columns);
    List<String> before = types();
    Tally tally =
        tail(
            columns,
            "{'v':1.5}",
            "{'v':'n/a'}",
            "{'v':2.0}",
            "{'d':'2024-02-30'}",
            "{'t':'\\ud800'}");
    assertThat(types()).isEqualTo(before);
    assertThat(
            db.rows(
                "SELECT v, d, t, problems->0->>'path', problems->0->>'value', problems->0->>'escaped' FROM results"))
        .containsExactly(
            "|||value.v|1.5|",
            "|||value.v|n/a|",
            "2|||||",
            "|||value.d|2024-02-30|",
            "|||value.t||\"\\uD800\"");
    assertThat(tally.count(Tally.UNFIT)).isEqualTo(4);
    assertThat(tally.isComplete()).isFalse();
  }

  @Test
  void aTailWithoutTheRecipeGoesOnInTheTypedColumns() throws SQLException {
    tail(ALL, FULL);
    List<String> before = types();
    tail(UNKNOWN, FULL);
    assertThat(types()).isEqualTo(before);
    assertThat(db.rows("SELECT count(*) FROM (SELECT DISTINCT * FROM results) AS alike"))
        .containsExactly("1");
  }

  @Test
  void aChangedTypeGetsASecondColumnWhereOldRowsStay() throws SQLException {
    tail(typed("{'price':'text','day':'text'}"), "{'price':'5 €','day':'today'}");
    tail(typed("{'price':'number','day':'day'}"), "{'price':6,'day':'2024-03-05'}");
    assertThat(db.rows("SELECT price, \"price.number\", day FROM results"))
        .containsExactly("5 €||today", "|6|2024-03-05");
    assertThat(err.toString(UTF_8)).hasLineCount(1).contains("\"price.number\"");
  }

  @Test
  void aRunThatReplacesTheRowsChangesTheTypeUnlessAViewReliesOnIt() throws SQLException {
    run(typed("{'a':'text','b':'text'}"), "{'a':'x','b':'y'}");
    db.execute("CREATE VIEW mine AS SELECT b FROM results");
    run(typed("{'a':'number','b':'number'}"), "{'a':1,'b':2}");
    assertThat(types()).contains("a numeric", "b text", "b.number numeric");
    assertThat(db.rows("SELECT a, b, \"b.number\" FROM results")).containsExactly("1||2");
  }

  @Test
  void aChangedTypeOfTheKeyIsRefusedAtTheStart() {
    key = "k";
    run(typed("{'k':'text'}"), "{'k':'1'}");
    assertThatThrownBy(() -> run(typed("{'k':'integer'}"), outputs -> {}))
        .hasMessageContaining("the key \"k\"");
  }

  @Test
  void aRetryKnowsTheRowsThatAreThereAlready() throws SQLException {
    String unfit = "{'i':'many','t':'\\udc00'}";
    run(ALL, FULL, unfit);
    run(
        ALL,
        all(FULL, unfit, "{'t':'new'}")
            .andThen(
                outputs ->
                    outputs.retried().add(Json.read(OutputsTest.json("{'id':'e','url':'u'}")))));
    assertThat(db.rows("SELECT t FROM results")).containsExactlyInAnyOrder("00123", "", "new");
  }

  @Test
  void theKeyMayBeTheResultId() throws SQLException {
    key = "resultId";
    Columns columns = typed("{'n':'integer'}");
    KeyCheck.requireKnown(new Destination.Database(target(), null), columns);
    byte[] twice = result("{'n':1}");
    run(columns, all("{'n':2}", "{'n':3}").andThen(outputs -> outputs.result(twice)));
    run(columns, outputs -> outputs.result(twice));
    assertThat(db.rows("SELECT count(DISTINCT \"resultId\"), sum(n) FROM results"))
        .containsExactly("3|6");
  }

  @Test
  void aTableOfVersionOneGoesOnBeingFilled() throws Exception {
    restoreVersionOne();
    List<String> before = db.columns();
    run(
        typed(
            "{'sku':'text','name':'text','price':'number','stock':'integer','added':'day','tags':['text'],'sale':'number'}"),
        "{'sku':'2','price':1.0000000000000000000001,'stock':5,'added':'2024-04-01','sale':9}",
        "{'sku':'3','name':'Rug','tags':['y']}");
    assertThat(db.columns()).isEqualTo(before);
    assertThat(
            db.rows(
                "SELECT sku, name, price, stock, added, tags->>0, sale + 1, problems FROM results ORDER BY 1"))
        .containsExactly(
            "1|Lamp|24.5|3|2024-03-05|x||",
            "2||1.0000000000000000000001|5|2024-04-01||10|",
            "3|Rug||||y||");
  }

  @Test
  void aUsersTableInThePlaceOfOneOfVersionOneIsTheUsers() throws Exception {
    restoreVersionOne();
    db.execute("DROP TABLE results");
    db.execute("CREATE TABLE results (sku text); INSERT INTO results VALUES ('mine')");
    key = null;
    run(typed("{'sku':'text'}"), "{'sku':'1'}");
    assertThat(db.rows("SELECT * FROM results")).containsExactly("mine", "1");
  }
}
