package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.value;
import static dev.weir.recipe.extract.Pages.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.weir.Schemas;
import dev.weir.event.EventKey;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the schema and the manual's examples against the compiler. */
class RecipeDocsTest {
  private static final String SOURCE = read("schemas/query.schema.json");
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(SOURCE, InputFormat.JSON);

  private static String read(String file) {
    try {
      return Files.readString(Path.of(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<JsonNode> examples(String file) {
    return Pattern.compile("(?s)```yaml\n(.*?)```")
        .matcher(read(file))
        .results()
        .map(block -> yaml(block.group(1)))
        .toList();
  }

  @Test
  void everyExampleCompilesAndFitsTheSchema() {
    assertThat(
            Stream.of("tutorial", "scraping", "recipes", "rendering", "watching")
                .flatMap(page -> examples("docs/" + page + ".md").stream()))
        .hasSizeGreaterThan(15)
        .allSatisfy(
            example -> {
              assertThatNoException()
                  .isThrownBy(() -> Recipe.compile("example", example, other -> null));
              assertThat(SCHEMA.validate(example.toString(), InputFormat.JSON)).isEmpty();
            });
  }

  @Test
  void theExampleOfEmbeddedStateWorks() {
    String html = "<script>window.state = {\"user\": {\"name\": \"Ann\"}};</script>";
    assertThat(value(examples("docs/scraping.md").get(2).toString(), HTML, html))
        .isEqualTo(json("{sku: null, stock: null, user: 'Ann'}"));
  }

  @Test
  void theExampleOfLargeXmlStreams() {
    assertThat(Query.compile(examples("docs/large-xml.md").get(0), "recipe").streams()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = QueryTest.MISSHAPEN)
  void theSchemaRefusesWhatIsMisshapen(String query) {
    assertThat(SCHEMA.validate(yaml(query).toString(), InputFormat.JSON)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      {topic: shop.products} ¦ true
      {topic: a, key: sku, format: avro, join: {stock: stock}} ¦ true
      {key: sku} ¦ false
      {topic: __consumer_offsets} ¦ false
      {topic: a b} ¦ false
      {topic: a, format: xml} ¦ false
      {topic: a, partitions: 3} ¦ false
      """)
  void theSchemaTakesASoundOutputInAFileButNoneInAnEvent(String output, boolean sound) {
    String recipe = yaml("{css: a, output: " + output + "}").toString();
    assertThat(Schemas.violations("query", recipe).isEmpty()).isEqualTo(sound);

    String event = "{\"url\": \"http://shop.test/\", \"extract\": %s}";
    assertThat(Schemas.violations("event", event.formatted("{\"css\": \"a\"}"))).isEmpty();
    assertThat(Schemas.violations("event", event.formatted(recipe))).isNotEmpty();
  }

  @Test
  void theSchemaKnowsTheCompilersKeys() {
    JsonNode parts = Json.read(SOURCE).get("$defs");
    assertThat(parts.at("/options/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(QueryKey.names(false).stream(), Stream.of(OutputSpec.KEY)).toList());
    assertThat(parts.at("/output/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(OutputSpec.KEYS);
    assertThat(parts.at("/next/anyOf/2/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(QueryKey.names(true));
  }

  @Test
  void theEventSchemaKnowsAnEventsKeys() {
    assertThat(Json.read(read("schemas/event.schema.json")).findValue("properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(EventKey.names(false));
  }

  @Test
  void theManualNamesEveryKey() {
    for (QueryKey key : QueryKey.values()) {
      assertThat(read("docs/recipes.md")).containsPattern("`" + key.json() + "[`:]");
    }
    for (EventKey key : EventKey.values()) {
      assertThat(read("docs/events.md")).containsPattern("`" + key.json() + "[`:]");
    }
  }

  @Test
  void theManualNamesEveryReason() {
    for (Reason reason : Reason.values()) {
      assertThat(read("docs/events.md"))
          .contains("| `" + reason.name().toLowerCase(Locale.ROOT) + "` |");
    }
  }
}
