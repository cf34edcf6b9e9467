package dev.weir.output.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.format.ChangeRows;
import dev.weir.output.format.Columns;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.recipe.type.ResultType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Weir's own reader checks these files. DuckDB reads such files in the CI step "parquet". */
class ParquetFileTest {
  @TempDir Path dir;
  private ParquetFile file;
  private Columns expected = new Columns(null, List.of());

  @BeforeEach
  void create() {
    file = new ParquetFile(dir.resolve("a.parquet"));
  }

  private static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'));
  }

  private void declare(String type) {
    expected = new Columns(ResultType.of(json(type)), null, false);
  }

  private static ParquetFile.Results results(List<JsonNode> values) {
    return reader ->
        values.forEach(
            value ->
                reader.accept(Json.object().put("id", "e").put("url", "u").set("value", value)));
  }

  private long write(String... values) throws IOException {
    return file.write(
        results(Stream.of(values).map(ParquetFileTest::json).toList()),
        new ParquetColumns(expected, false));
  }

  private long add(String... values) throws IOException {
    Path both = dir.resolve("both");
    List<JsonNode> added = Stream.of(values).map(ParquetFileTest::json).toList();
    long misfits =
        file.merge(
            results(added), new ParquetColumns(expected, false), new RetriedFailures(), both);
    Files.move(both, file.path(), StandardCopyOption.REPLACE_EXISTING);
    return misfits;
  }

  private JsonNode type() throws IOException {
    try (ParquetRowReader reader = new ParquetRowReader(file.path())) {
      return reader.type().results().toJson();
    }
  }

  private List<JsonNode> read(String pointer) throws IOException {
    List<JsonNode> all = new ArrayList<>();
    file.each(result -> all.add(result.at(pointer)));
    return all;
  }

  private void assertValues(String... values) throws IOException {
    assertThat(read("/value").stream().map(Json::canonical))
        .containsExactlyElementsOf(Stream.of(values).map(v -> Json.canonical(json(v))).toList());
  }

  @Test
  void everyTypeKeepsItsValuesToItsLimits() throws IOException {
    declare(
        "{'value':{'t':'text','n':['number'],'d':'double','i':'integer','b':'boolean','day':'day','at':'timestamp','j':'json','r':[{'a':[['text']]}]}}");
    String full =
        "{'t':'é日😀','n':[-99999999999999999999.999999999999999999,1e-18,0,null,-1.5],'d':1e300,'i':-9223372036854775808,'b':false,'day':'0001-01-01','at':'1969-12-31T23:59:59.999Z','j':{'x':[1.50]},'r':[{'a':[[],['x',null],null]},{'a':null},null]}";
    String empty =
        "{'t':'','n':[],'d':null,'i':null,'b':null,'day':null,'at':null,'j':'','r':null}";
    assertThat(write(full, empty)).isZero();
    assertValues(full, empty);
    assertThat(type()).isEqualTo(expected.type().toJson());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      1                          | null                   | 'integer'
      1                          | 2.50                   | 'number'
      1                          | 9223372036854775808    | 'number'
      0.5                        | 1e-30                  | 'double'
      9007199254740993           | 1e-30                  | 'json'
      1                          | 1e400                  | 'json'
      1                          | '1'                    | 'json'
      '007'                      | '1'                    | 'text'
      null                       | null                   | 'text'
      '2024-03-05'               | '2024-02-29'           | 'day'
      '2024-03-05'               | '2023-02-29'           | 'text'
      '2024-03-05T09:00:00.000Z' | null                   | 'timestamp'
      '2024-03-05T09:00:00.000Z' | '2024-03-05T09:00:00Z' | 'text'
      [true]                     | []                     | ['boolean']
      [1]                        | ['a']                  | ['json']
      {'a':1,'A':[2],'':3}       | null                   | {'a':'integer','A':['integer'],'':'integer'}
      {}                         | null                   | 'json'
      {'a':1}                    | [1]                    | 'json'
      """)
  void theValuesDecideWhereTheRecipeDoesNot(String one, String two, String type)
      throws IOException {
    String[] values = {"{'x':" + one + "}", "{'x':" + two + "}"};
    assertThat(write(values)).isZero();
    assertThat(type().at("/value/x")).isEqualTo(json(type));
    assertValues(values);
  }

  @Test
  void aRoundWithoutChangesHasTheColumnsOfAnyOther() throws IOException {
    declare("{'value':{'price':'number'}}");
    file.write(reader -> {}, new ParquetColumns(ChangeRows.columns(expected), true));
    assertThat(type().get("keep"))
        .isEqualTo(
            json(
                "{'watch':'text','change':'text','key':'text','fields':['text'],'before':'json','recipeChanged':'boolean'}"));
  }

  @Test
  void resultsOfSeveralRecipesShareAFile() throws IOException {
    declare("{'value':{'price':'number'}}");
    write("{'price':1}", "'a title'", "{'town':'Ulm'}");
    assertThat(type()).isEqualTo(json("{'value':{'price':'number','value':'text','town':'text'}}"));
    assertThat(read("/value/value").get(1).asText()).isEqualTo("a title");
  }

  @Test
  void aDeclaredTypeStaysAndItsMisfitOutlivesAnAddition() throws IOException {
    declare("{'value':{'n':'number'}}");
    assertThat(write("{'n':1e30}")).isEqualTo(1);
    assertThat(add("{'n':1e30}", "{'n':2e30}", "{'n':3}")).isEqualTo(1);
    assertValues("{'n':null}", "{'n':null}", "{'n':3}");
    assertThat(read("/problems/0/value"))
        .map(JsonNode::asText)
        .containsExactly("1E+30", "2E+30", "");
  }

  @Test
  void jsonWithHalfASurrogatePairIsAProblem() throws IOException {
    declare("{'value':{'j':'json'}}");
    assertThat(write("{'j':['\\ud800']}", "{'j':['😀']}")).isEqualTo(1);
    assertValues("{'j':null}", "{'j':['😀']}");
    assertThat(read("/problems/0/value").get(0).asText()).isEqualTo("[\"\\uD800\"]");
  }

  @Test
  void anAdditionWidensOnlyTheColumnsThatNeedIt() throws IOException {
    write("{'a':1,'b':2.0,'c':'2024-03-05','d':{'x':1},'e':true}");
    add("{'a':1.5,'b':3,'c':'soon','d':{'y':'z'},'e':'no','f':1}");
    assertThat(type().get("value").toString())
        .isEqualTo(
            json("{'a':'number','b':'number','c':'text','d':{'x':'integer','y':'text'},'e':'json','f':'integer'}")
                .toString());
    assertValues(
        "{'a':1,'b':2,'c':'2024-03-05','d':{'x':1,'y':null},'e':true,'f':null}",
        "{'a':1.5,'b':3,'c':'soon','d':{'x':null,'y':'z'},'e':'no','f':1}");
  }

  private static ObjectNode wide(int fields, String value) {
    ObjectNode object = Json.object();
    IntStream.range(0, fields).forEach(i -> object.set("f" + i, json(value)));
    return object;
  }

  @Test
  void dataPastTheLimitsIsJsonOrAProblem() throws IOException {
    String deep = "[".repeat(30) + "]".repeat(30);
    String sparse = "[" + "{},".repeat(3000) + wide(100, "1") + "]";
    write("{'map':%s,'deep':%s,'sparse':%s}".formatted(wide(101, "1"), deep, sparse));
    assertThat(type().get("value"))
        .isEqualTo(
            json(
                "{'map':'json','deep':%s'json'%s,'sparse':['json']}"
                    .formatted("[".repeat(20), "]".repeat(20))));
    assertThat(read("/value/deep")).containsExactly(json(deep));

    assertThat(write(wide(1001, "{'a':1,'b':2}").toString())).isEqualTo(1);
    assertThat(type().get("value")).isEqualTo(wide(1000, "'json'"));
    assertThat(read("/problems/0/value").get(0).asText()).isEqualTo("{\"a\":1,\"b\":2}");
  }

  @Test
  void aRecipePastTheLimitsIsRefused() {
    declare("{'value':{'a':%s}}".formatted(wide(1001, "'text'")));
    assertThatThrownBy(() -> ParquetLimits.check(expected.type()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("need 1001 columns");
    declare("{'value':%s'text'%s}".formatted("[".repeat(21), "]".repeat(21)));
    assertThatThrownBy(() -> ParquetLimits.check(expected.type()))
        .hasMessageContaining("21 levels");
  }

  @Test
  void randomValuesComeBackWholeAfterAnAddition() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 40; round++) {
      List<String> values = new ArrayList<>();
      for (int row = 0; row < 4; row++) {
        values.add(Json.object().put("row", row).set("x", random(random, 3)).toString());
      }
      assertThat(write(values.get(0), values.get(1)) + add(values.get(2), values.get(3))).isZero();
      assertThat(read("/value").stream().map(ParquetFileTest::withoutNulls))
          .containsExactlyElementsOf(values.stream().map(v -> withoutNulls(json(v))).toList());
    }
  }

  private static JsonNode random(Random random, int depth) {
    // The depth mostly decides the kind, so that values often share a type.
    int kind = random.nextInt(5) == 0 ? random.nextInt(4) : depth;
    if (depth > 0 && kind == 2) {
      ArrayNode list = Json.array();
      IntStream.range(0, random.nextInt(3)).forEach(i -> list.add(random(random, depth - 1)));
      return list;
    } else if (depth > 0 && kind > 0) {
      ObjectNode object = Json.object();
      for (String name : List.of("a", "A", "a.b", " ", "list")) {
        if (random.nextInt(3) == 0) {
          object.set(name, random(random, depth - 1));
        }
      }
      return object;
    }
    List<String> scalars = List.of("null", "7", "-0.25", "1e-40", "true", "'x'", "'2024-03-05'");
    return json(scalars.get(random.nextInt(scalars.size())));
  }

  /** A record has a null for each field that only other rows have. */
  private static String withoutNulls(JsonNode value) {
    JsonNode copy = value.deepCopy();
    dropNulls(copy);
    return Json.canonical(copy);
  }

  private static void dropNulls(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.removeNulls();
    }
    value.forEach(ParquetFileTest::dropNulls);
  }

  @Test
  void aDamagedFileIsNotRead() throws IOException {
    write("{'a':1}");
    byte[] bytes = Files.readAllBytes(file.path());
    IntStream.range(20, 60).forEach(i -> bytes[i] ^= 1);
    Files.write(file.path(), bytes);
    assertThatThrownBy(() -> add("{'a':2}")).isInstanceOf(IOException.class);
  }
}
