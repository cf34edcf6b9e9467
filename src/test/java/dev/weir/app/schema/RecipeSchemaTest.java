package dev.weir.app.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.weir.app.schema.RecipeSchema.Format;
import dev.weir.event.Json;
import dev.weir.input.settings.RecipeFile;
import dev.weir.recipe.Recipe;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real Kafka Connect makes of these schemas is checked by the step warehouse of .ci/run. */
class RecipeSchemaTest {
  private static final String PRODUCTS =
      """
      output: {topic: shop, key: url}
      fields:
        url: {css: a, as: link}
        price: {css: b, as: number}
        stock: {css: i, as: integer, all: true}
        seller: {fields: {since: {css: u, as: day}}}
      """;
  private static final String ROW =
      """
      {"resultId": "r", "id": null, "url": "u", "fetchedAt": "2026-03-01T06:00:01.250Z",
       "value.url": "v", "price": 1.5, "stock": [1, null], "seller": {"since": "2024-03-05"},
       "problems": [], "keptByTheEvent": {}}
      """;

  private static RecipeSchema schema(String yaml, Format format) {
    JsonNode source = RecipeFile.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)), "a.yaml");
    return RecipeSchema.of(Recipe.compile("products", source, other -> null), format);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          price  | null                        | true
          price  | "1.5"                       | false
          price  | 100000000000000000000       | false
          stock  | [1.5]                       | false
          stock  | [9223372036854775808]       | false
          seller | {"since": null}             | true
          seller | {}                          | false
          seller | {"since": null, "other": 1} | false
          """)
  void theJsonSchemaTakesOnlyWhatAColumnCanHold(String column, String value, boolean valid) {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(schema(PRODUCTS, Format.JSON_SCHEMA).text(), InputFormat.JSON);
    ObjectNode row = ((ObjectNode) Json.read(ROW)).set(column, Json.read(value));

    assertThat(schema.validate(row.toString(), InputFormat.JSON).isEmpty()).isEqualTo(valid);
  }

  @Test
  void theTableHasTheRecipesNameAndTheKeyOfItsOutput() {
    assertThat(schema(PRODUCTS, Format.SQL).text())
        .startsWith("CREATE TABLE \"products\" (")
        .contains("\"url\" text,", "\"value.url\" text PRIMARY KEY,");
    assertThat(schema("css: h1", Format.SQL).text()).contains("\"resultId\" text PRIMARY KEY,");
  }

  @Test
  void connectGetsEveryColumnOnOneLine() {
    RecipeSchema schema = schema(PRODUCTS, Format.CONNECT);

    assertThat(schema.text()).hasLineCount(1);
    assertThat(Json.read(schema.text()).get("fields"))
        .extracting(field -> field.get("field").asText() + " " + field.get("type").asText())
        .containsExactly(
            "resultId string",
            "id string",
            "url string",
            "fetchedAt string",
            "value.url string",
            "price bytes",
            "stock array",
            "seller struct",
            "problems array");
    assertThat(schema.notes()).isEmpty();
    assertThat(schema.complete()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          a: {fields: {any: {jsonpath: $.a}}}               | false | 'a.any' is left out
          a: {css: p, all: true, fields: {b: //b}}          | true  | 'a' has records or lists as items
          a.b: //a, a: {fields: {b: //b}}                   | true  | 'a.b' is the name of two columns
          'size in "': //a                                  | true  | 'size in "' cannot name a column
          éééééééééééééééé: {fields: {éééééééééééééééé: //a}} | true  | cannot name a column
          """)
  void whatConnectCannotCarryIsNamed(String fields, boolean complete, String note) {
    RecipeSchema schema = schema("fields: {" + fields + "}", Format.CONNECT);

    assertThat(schema.notes()).singleElement().asString().contains(note);
    assertThat(schema.complete()).isEqualTo(complete);
    assertThat(schema.text()).doesNotContain("\"any\"");
  }
}
