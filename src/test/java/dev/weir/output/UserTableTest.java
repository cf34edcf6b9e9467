package dev.weir.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.input.InputException;
import dev.weir.output.database.SqlSchema;
import dev.weir.output.format.Columns;
import dev.weir.output.report.Tally;
import dev.weir.recipe.type.RowType;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that the user made. */
class UserTableTest extends TableFixture {
  private static final Columns PRODUCT = typed("{'sku':'text','price':'number'}");
  private static final String SERIAL = either("serial PRIMARY KEY", "integer PRIMARY KEY");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTableOfWeirSchemaIsFilledWithOrWithoutTheRecipe(boolean known) throws SQLException {
    String name = "é".repeat(40);
    Columns columns =
        typed(
            "{'id':'integer','a':'text','A':'day','keep':['number'],'j':'json','%s':'boolean'}"
                .formatted(name),
            "{'url':'timestamp'}");
    db.execute(SqlSchema.createTable("results", new RowType(columns.type()), null));
    List<String> before = types();
    String value =
        "{'id':7,'a':'00123','A':'2024-03-05','keep':[1],'j':'x','%s':true},'keep':{'url':'2024-03-05T09:00:00.000Z','own':1}"
            .formatted(name);
    assertThat(tail(known ? columns : UNKNOWN, value).isComplete()).isTrue();
    assertThat(
            db.rows(
                "SELECT length(\"resultId\"), id, url, \"value.id\", a, \"value.A\", \"value.keep\", j, keep->>'own', problems FROM results"
                    + " WHERE \"fetchedAt\" = '2026-01-02T03:04:05.678Z' AND \"keep.url\" = '2024-03-05T09:00:00.000Z'"))
        .containsExactly("36|e|u|7|00123|2024-03-05|[1]|\"x\"|1|");
    assertThat(types()).isEqualTo(before);
    assertThat(err.toString(UTF_8)).isEmpty();
  }

  @Test
  void aValueThatOnlyThePageCanTellGoesWholeIntoItsColumn() throws SQLException {
    db.execute(SqlSchema.createTable("results", new RowType(UNKNOWN.type()), null));
    tail(UNKNOWN, "{'id':5,'url':'x','value':1}", "2");
    assertThat(db.rows("SELECT id, url, value->>'id', problems FROM results"))
        .containsExactly("e|u|5|", "e|u||");
  }

  @Test
  void theUsersOwnColumnsAndRowsStayAndEachRunAdds() throws SQLException {
    db.execute(
        "CREATE TABLE results (id %s, resultid text, fetched_at timestamp, SKU text, price numeric, state text NOT NULL DEFAULT 'new', twice numeric GENERATED ALWAYS AS (2 * price) STORED)"
            .formatted(SERIAL));
    db.execute("INSERT INTO results (sku, state) VALUES ('mine', 'old')");
    run(PRODUCT, "{'sku':'a','price':1}");
    run(PRODUCT, "{'sku':'b','price':2}");
    assertThat(
            db.rows(
                "SELECT id, length(resultid), substr(CAST(fetched_at AS text), 12, 12), sku, state, twice FROM results"))
        .containsExactly("1|||mine|old|", "2|36|03:04:05.678|a|new|2", "3|36|03:04:05.678|b|new|4");
  }

  @Test
  void aTableInThePlaceOfWeirsKeepsItsRowsEvenWithTheSameColumns() throws SQLException {
    run(PRODUCT, "{'sku':'a'}");
    String columns = String.join(", ", types());
    db.execute("DROP TABLE results");
    db.execute("CREATE TABLE results (" + columns + "); INSERT INTO results (sku) VALUES ('mine')");
    run(PRODUCT, "{'sku':'b'}");
    assertThat(db.rows("SELECT sku FROM results")).containsExactly("mine", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sku text | | no column for value.price (ALTER TABLE \"results\" ADD COLUMN \"price\" ",
        "sku integer, price numeric | | the column \"sku\" is",
        "sku text, price boolean | | cannot hold value.price",
        "sku text, price money | | cannot hold value.price",
        "sku text, price numeric, fetchedat date | | cannot hold fetchedAt",
        "sku text, price numeric, shop text NOT NULL | | \"shop\" is NOT NULL, and nothing fills it",
        "sku text, price numeric | url | no column for --key url"
      })
  void aTableThatDoesNotFitIsRefusedAtTheStart(String columns, String given, String message)
      throws SQLException {
    key = given;
    db.execute("CREATE TABLE results (" + columns + ")");
    List<String> before = types();
    assertThatThrownBy(() -> open(PRODUCT, null))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
    assertThat(types()).isEqualTo(before);
  }

  @Test
  void aViewIsRefused() throws SQLException {
    db.execute("CREATE VIEW results AS SELECT 1 AS value");
    assertThatThrownBy(() -> open(UNKNOWN, null)).hasMessageContaining("is a view");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "varchar(3) | '😀😀😀' | 😀😀😀 | 'abc '",
        "char(2) | 'ab' | ab | 'abc'",
        "text | [1] | [1] | 'a\\u0000'",
        "numeric(5,2) | 999.990 | 999.99 | 1.005",
        "numeric(5,2) | 0 | 0.00 | 1000",
        "integer | 2.0 | 2 | 2.5",
        "integer | -2147483648 | -2147483648 | 2147483648",
        "smallint | 32767 | 32767 | 32768",
        "real | 0.1 | 0.1 | 16777217",
        "double precision | 0.1 | 0.1 | 9007199254740993",
        "timestamp(0) | '2024-03-05T10:00:00+01:00' | 2024-03-05 09:00:00 | '2024-03-05T09:00:00.5Z'",
        "date | '2024-03-05' | 2024-03-05 | 'today'",
        "short | 'ab' | ab | 'abc'"
      })
  void postgresNeitherRoundsNorCuts(String type, String fits, String stored, String unfit)
      throws SQLException {
    assumeTrue(TestDatabase.isPostgres());
    db.execute("CREATE DOMAIN short AS varchar(2)");
    db.execute("CREATE TABLE results (v " + type + ", problems jsonb)");
    tail(typed("{'v':'json'}"), "{'v':" + fits + "}", "{'v':" + unfit + "}");
    assertThat(db.rows("SELECT v, problems->0->>'path' FROM results"))
        .containsExactly(stored + "|", "|value.v");
  }

  @Test
  void sqliteConvertsNothing() throws SQLException {
    assumeFalse(TestDatabase.isPostgres());
    db.execute(
        "CREATE TABLE results (i integer, r real, n decimal(5,2), t varchar(1), a, problems)");
    tail(
        UNKNOWN,
        "{'i':true,'r':0.5,'n':0.1234567890123456789012,'t':1.10,'a':'007'}",
        "{'i':'007','r':9007199254740993,'n':'007','a':[1]}");
    assertThat(db.rows("SELECT i, r, n, t, a, json_array_length(problems) FROM results"))
        .containsExactly("1|0.5|0.1234567890123456789012|1.10|007|", "||||[1]|3");
  }

  @Test
  void withoutAColumnForProblemsTheyAreKeptBeside() throws SQLException {
    db.execute("CREATE TABLE results (sku text, price integer)");
    Tally tally = tail(PRODUCT, "{'sku':'a','price':1.5}", "{'sku':'b','more':'x'}");
    assertThat(db.rows("SELECT * FROM results")).containsExactly("a|", "b|");
    assertThat(db.rows("SELECT name, url, refusal, problems FROM weir_problems"))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("results|u||").contains("\"value\":1.5"),
            row -> assertThat(row).contains("value.more", "\"value\":\"x\""));
    assertThat(tally.isComplete()).isFalse();
  }

  @Test
  void rowsThatTheTableRefusesAreSetAsideAndTheRestAreWritten() throws SQLException {
    db.execute(
        "CREATE TABLE results (sku text UNIQUE %s, price numeric NOT NULL CHECK (price <> 50))"
            .formatted(either("DEFERRABLE INITIALLY DEFERRED", "ON CONFLICT REPLACE")));
    db.execute("INSERT INTO results VALUES ('7', -1)");
    Tally tally =
        tail(
            PRODUCT,
            IntStream.range(0, 100)
                .mapToObj(n -> "{'sku':'%d','price':%s}".formatted(n, n == 90 ? null : n))
                .toArray(String[]::new));
    assertThat(db.rows("SELECT count(*), min(price) FROM results")).containsExactly("98|-1");
    assertThat(
            db.rows(
                "SELECT %s->'value'->>'sku' FROM weir_problems WHERE refusal IS NOT NULL"
                    .formatted(either("CAST(result AS jsonb)", "result"))))
        .containsExactlyInAnyOrder("7", "50", "90");
    assertThat(tally.count(Tally.SET_ASIDE)).isEqualTo(3);
    assertThat(err.toString(UTF_8)).contains("with --key sku it would replace", "is NOT NULL");
  }

  @Test
  void aKeyReplacesOnlyWhatWeirFills() throws SQLException {
    db.execute(
        "CREATE TABLE results (id " + SERIAL + ", price numeric CHECK (price > 0), note text)");
    db.execute("INSERT INTO results VALUES (1, 1, 'mine'), (2, 2, 'too')");
    key = "id";
    tail(UNKNOWN, "{'id':1,'price':5}", "{'id':2,'price':-1}", "{'id':3,'price':3}", "{'price':4}");
    tail(UNKNOWN, "{'id':3}");
    assertThat(db.rows("SELECT * FROM results ORDER BY id"))
        .containsExactly("1|5|mine", "2|2|too", "3||");
    assertThat(db.rows("SELECT count(*) FROM weir_problems")).containsExactly("2");
  }

  @Test
  void aTableThatHasNothingToDoWithTheResultsGetsNoRows() throws SQLException {
    db.execute("CREATE TABLE results (url text, owner text)");
    assertThat(tail(UNKNOWN, "{'price':1}").count(Tally.SET_ASIDE)).isOne();
    assertThat(db.rows("SELECT * FROM results")).isEmpty();
  }

  @Test
  void aColumnThatTheUserAddsMeanwhileIsFilled() throws SQLException {
    db.execute("CREATE TABLE results (a integer)");
    try (Outputs outputs = open(UNKNOWN, null)) {
      all("{'a':1}").accept(outputs);
      outputs.checkpoint(outputs.position());
      db.execute("ALTER TABLE results ADD COLUMN b integer");
      all("{'a':2,'b':3}").accept(outputs);
      outputs.checkpoint(outputs.position());
    }
    assertThat(db.rows("SELECT * FROM results")).containsExactly("1|", "2|3");
  }
}
