package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.schema.AvroRows;
import dev.weir.recipe.schema.ConnectRowSchema;
import dev.weir.recipe.schema.JsonRowSchema;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.Row;
import dev.weir.recipe.type.RowType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Runs random recipes on random pages. Every value must have the type that its recipe promises, and
 * every row must suit that recipe's schemas, as other people's readers judge it.
 */
class TypedRowsTest extends Scraping {
  private static final int ROUNDS = Integer.getInteger("weir.rounds", 300);
  private static final SchemaRegistry VALIDATORS =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          builder ->
              builder.schemaRegistryConfig(
                  SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

  private final Random random = new Random(Long.getLong("weir.seed", 1));
  private final RandomRecipes recipes = new RandomRecipes(random);

  /**
   * The types of the values that were not null, which show that the test has had something to do.
   */
  private final Set<String> met = new TreeSet<>();

  @BeforeEach
  void serveRandomPages() {
    otherwise = RandomPages::serve;
    weir.files = folder.resolve("files");
    weir.checkSchemas = false;
  }

  @Test
  void everyRowSuitsTheSchemasOfItsRecipe() throws IOException {
    int rows = 0;
    for (int round = 0; round < ROUNDS; round++) {
      boolean joins = round % 10 == 0;
      Query query = joins ? recipes.items() : recipes.query();
      Query joined = joins ? recipes.items() : null;
      for (int page = 0; page < 6; page++) {
        ObjectNode event = source(query).put("id", round + "-" + page).put("maxPages", 8);
        if (page == 0) {
          event.putObject("keep").put("URL", 1).putArray("own").add(true);
        }
        if (joins) {
          event.put("joinKey", "a").putObject("join").set("c", source(joined).put("joinKey", "a"));
        }
        weir.send(event.toString());
      }
      ResultType type = joins ? query.type().joined(Map.of("c", joined.type())) : query.type();
      rows += check(query.text() + (joins ? " joined with " + joined.text() : ""), type);
    }
    assertThat(rows).isGreaterThan(2 * ROUNDS);
    assertThat(met)
        .contains("string", "decimal", "double", "long", "boolean", "date", "array", "record");
  }

  /** Within a recipe, too few XPaths get a page on which they have a value. */
  @Test
  void everyXPathGivesItsType() {
    int values = 0;
    for (int round = 0; round < 3 * ROUNDS; round++) {
      ObjectNode source = Json.object().put("css", "p").put("each", true);
      source.putObject("keep").put("a", "number(@n)");
      source.putObject("fields").putObject("x").put("xpath", recipes.xpath()).put("all", true);
      RowType type;
      try {
        type = new RowType(Query.compile(source, "").type());
      } catch (Fault refusedBySaxon) {
        continue;
      }
      weir.send(site.url("/html/" + random.nextInt(1000)), source).finish();
      for (JsonNode result : weir.results) {
        assertNoMisfit(source + " gave " + result, type.row(result));
        values += result.at("/value/x").size();
      }
      forget();
    }
    assertThat(values).isGreaterThan(ROUNDS);
  }

  private ObjectNode source(Query query) {
    return Json.object()
        .put("url", site.url(RandomPages.link(random)))
        .set("extract", Json.read(query.text()));
  }

  private void forget() {
    List.of(weir.results, weir.failures, weir.done, weir.internal).forEach(List::clear);
  }

  /** Checks the results of the events that have been sent, and counts them. */
  private int check(String recipe, ResultType results) throws IOException {
    weir.finish();
    assertThat(weir.reasons()).as(recipe).doesNotContain("invalid_event");
    RowType type = new RowType(results);
    var validator = VALIDATORS.getSchema(JsonRowSchema.of("r", type).toString(), InputFormat.JSON);
    AvroRows avro = new AvroRows(type);
    Schema schema = new Schema.Parser().parse(avro.schema());
    try (JsonConverter connect = new JsonConverter()) {
      connect.configure(Map.of("schema.content", ConnectRowSchema.of(type).toString()), false);
      for (JsonNode result : weir.results) {
        String what = recipe + " gave " + result;
        Row row = type.row(result);
        assertNoMisfit(what, row);
        assertThat(row.otherKeep().fieldNames()).toIterable().as(what).isSubsetOf("URL", "own");

        byte[] json = Json.bytes(type.toJson(row));
        assertThat(validator.validate(new String(json, UTF_8), InputFormat.JSON))
            .as(what)
            .isEmpty();
        ((Struct) connect.toConnectData("rows", json).value()).validate();

        byte[] bytes = avro.encode(1, row);
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null);
        Object read = new GenericDatumReader<>(schema).read(null, in);
        assertThat(in.isEnd()).as(what).isTrue();
        ObjectNode whole = row.cells().deepCopy();
        whole.set(RowType.OTHER_KEEP, row.otherKeep().isEmpty() ? null : row.otherKeep());
        assertSame(what, whole, read, schema);
      }
    }
    int count = weir.results.size();
    forget();
    return count;
  }

  /** But for what no row can hold: too many digits, and text that is no text to a database. */
  private static void assertNoMisfit(String what, Row row) {
    for (JsonNode problem : row.cells().get(RowType.PROBLEMS)) {
      if (problem.hasNonNull("value")) {
        String message = problem.get("message").asText();
        String json = problem.get("value").asText();
        boolean excused =
            message.contains("digits before the point")
                ? Json.read(json).isNumber()
                : json.matches("(?is).*\\\\u(0000|d83d).*")
                    && message.startsWith(json.startsWith("\"") ? "is not " : "is not JSON")
                    && message.endsWith("that a table can hold");
        assertThat(excused).as("%s, with the misfit %s", what, problem).isTrue();
      }
    }
  }

  /** Holds what Avro has read against the cell, by nothing but the Avro schema. */
  private void assertSame(String what, JsonNode cell, Object read, Schema nullable) {
    if (read == null || cell.isNull()) {
      assertThat(read == null && cell.isNull()).as("%s: %s is %s", what, cell, read).isTrue();
      return;
    }
    Schema schema = nullable.isUnion() ? nullable.getTypes().get(1) : nullable;
    String kind =
        schema.getLogicalType() != null
            ? schema.getLogicalType().getName()
            : schema.getType().getName();
    met.add(kind);
    switch (kind) {
      case "record" -> {
        assertThat(cell).as(what).hasSameSizeAs(schema.getFields());
        for (Schema.Field field : schema.getFields()) {
          String original = field.getProp(AvroRows.ORIGINAL_NAME);
          JsonNode inner = cell.get(original != null ? original : field.name());
          assertSame(what, inner, ((GenericRecord) read).get(field.pos()), field.schema());
        }
      }
      case "array" -> {
        List<?> items = (List<?>) read;
        assertThat(cell).as(what).hasSameSizeAs(items);
        for (int i = 0; i < items.size(); i++) {
          assertSame(what, cell.get(i), items.get(i), schema.getElementType());
        }
      }
      case "decimal" -> {
        BigDecimal number =
            new Conversions.DecimalConversion()
                .fromBytes((ByteBuffer) read, schema, schema.getLogicalType());
        assertThat(number).as(what).isEqualByComparingTo(cell.decimalValue());
        assertThat(number.precision()).as(what).isLessThanOrEqualTo(RowType.PRECISION);
      }
      case "double" -> assertThat(read).as(what).isEqualTo(cell.doubleValue());
      case "date" ->
          assertThat(LocalDate.ofEpochDay((Integer) read)).as(what).hasToString(cell.asText());
      case "timestamp-millis" ->
          assertThat(Instant.ofEpochMilli((Long) read)).as(what).isEqualTo(cell.asText());
      default -> {
        if (schema.getProp(AvroRows.SQL_TYPE) != null) {
          assertThat(Json.read(read.toString())).as(what).isEqualTo(cell);
        } else {
          assertThat(read).as(what).hasToString(cell.asText());
        }
      }
    }
  }
}
