package dev.weir.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.input.InputException;
import dev.weir.output.Destination;
import dev.weir.output.KeyCheck;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.recipe.query.Query;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputSettingsTest {
  private OutputFormat format;
  private String table;
  private String key;

  private Destination destination(String name) {
    return new OutputSettings(name, format, table, null).forResults(key, null);
  }

  @ParameterizedTest
  @CsvSource({
    "a.CSV,,CSV",
    "a.jsonl,,JSONL",
    "a.json,,JSONL",
    "a.csv,CSV_RAW,CSV_RAW",
    "a.db,MAP,MAP",
    "a.md,CSV,CSV",
    "tmp.Xq3zA1,,JSONL"
  })
  void theExtensionPicksTheFormatUnlessOneIsGiven(
      String name, OutputFormat given, OutputFormat is) {
    format = given;
    assertThat(destination(name)).isEqualTo(new Destination.Text(is, Path.of(name)));
  }

  @Test
  void parquetNeedsARegularFileAndACommandThatEnds() {
    assertThat(destination("a.Parquet")).isEqualTo(new Destination.Parquet(Path.of("a.Parquet")));
    assertThatThrownBy(new OutputSettings("a.parquet", null, null, null)::requireGrowing)
        .hasMessageContaining("add --no-follow");
    format = OutputFormat.PARQUET;
    assertThat(destination("a.db")).isEqualTo(new Destination.Parquet(Path.of("a.db")));
    assertThatThrownBy(() -> destination(null)).hasMessageContaining("give --output FILE");
    assertThatThrownBy(() -> destination("/dev/stdout")).hasMessageContaining("a regular file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a.db", "a.SQLite", "a.sqlite3", "jdbc:postgresql://db.test/shop?user=a@b"})
  void theseAreDatabases(String name) {
    assertThat(((Destination.Database) destination(name)).target().name())
        .isEqualTo("table results of " + name.replace("?user=a@b", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://db.test/shop?user=a&password=hunter2",
        "jdbc:postgresql://db.test/shop?user=a;Password=hunter2",
        "jdbc:postgresql://db.test/shop?sslpassword=hunter2",
        "jdbc:postgresql://ann:hunter2@db.test/shop",
        "jdbc:postgresql://ann:hunter2?/@db.test/shop",
        "jdbc:postgresql://ann:hunter2/shop",
        "postgres://ann:hunter2@db.test/shop",
        "jdbc:mysql://db.test/hunter2"
      })
  void aUrlThatIsRefusedIsNotRepeated(String url) {
    assertThatThrownBy(() -> destination(url))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("jdbc:postgresql://HOST")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.md", "a.XLSX", "a.tsv", "a.csv.gz", "a.orc"})
  void theNameOfAnotherFormatIsRefused(String name) {
    assertThatThrownBy(() -> destination(name)).hasMessageContaining("or give --format");
    OutputSettings output = new OutputSettings(null, null, null, Path.of(name));
    assertThatThrownBy(output::failureFile).hasMessageContaining("end the name in .jsonl");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      url | true  | {'css':'p','each':true}
      sku | true  | {'css':'p','each':true,'fields':{'a':'a'}}
      id  | true  | {'css':'a','each':true,'follow':'//h1'}
      url | true  | {'css':'a','each':true,'follow':{'css':'p','each':true}}
      url | false | {'css':'a','each':true,'follow':'//h1'}
      url | false | {'css':'p','each':true,'fields':{'url':'a'}}
      sku | false | {'css':'a','each':true,'keep':{'sku':'@sku'},'follow':'//h1'}
      id  | false | {'jsonpath':'$[*]','each':true}
      url | false | {'css':'p','all':true}
      """)
  void aKeyMustTellItemsApart(String given, boolean refused, String recipe) {
    key = given;
    List<Query> queries = List.of(Query.of(recipe.replace('\'', '"')));
    Columns columns = Columns.of(queries, List.of("sku"));
    Throwable refusal =
        catchThrowable(() -> KeyCheck.requireDistinct(destination("a.db"), columns, queries));
    assertThat(refusal instanceof InputException).isEqualTo(refused);
  }

  @Test
  void aTableAndAKeyAreChecked() {
    key = "skew";
    assertThatThrownBy(() -> destination("a.csv")).hasMessageContaining("--key needs a database");
    Columns columns = new Columns(List.of("sku"), List.of());
    assertThatThrownBy(() -> KeyCheck.requireKnown(destination("a.db"), columns))
        .hasMessageContainingAll("no field 'skew'", "sku");
    for (String name : List.of("", "../a", "public.a", "a".repeat(64), "Weir_tables")) {
      table = name;
      assertThatThrownBy(() -> destination("a.db")).hasMessageStartingWith("--table");
    }
  }
}
