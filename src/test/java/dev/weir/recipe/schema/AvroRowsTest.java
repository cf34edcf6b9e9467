package dev.weir.recipe.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.RowType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;

/** The first three tests pin a stored format. If one fails, mend the code and not the test. */
class AvroRowsTest {
  private static final RowType EVERY_TYPE =
      new RowType(
          ResultType.of(
              Json.read(
                  """
                  {"keep": {"shop": "text"},
                   "value": {"unit price": "number", "ratio": "double", "stock": "integer",
                             "sale": "boolean", "extra": "json", "offers": [{"until": "day"}]}}
                  """)));

  @Test
  void theSchemaOfATypeNeverChanges() {
    assertThat(new AvroRows(EVERY_TYPE).schema())
        .isEqualTo(
            Json.read(
                    """
                    {"type": "record", "name": "Row", "namespace": "weir", "fields": [
                      {"name": "resultId", "type": ["null", "string"], "default": null},
                      {"name": "id", "type": ["null", "string"], "default": null},
                      {"name": "url", "type": ["null", "string"], "default": null},
                      {"name": "fetchedAt",
                       "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}],
                       "default": null},
                      {"name": "shop", "type": ["null", "string"], "default": null},
                      {"name": "unit_price_bb8ee3c6",
                       "type": ["null", {"type": "bytes", "logicalType": "decimal",
                                         "precision": 38, "scale": 18}],
                       "default": null, "originalName": "unit price"},
                      {"name": "ratio", "type": ["null", "double"], "default": null},
                      {"name": "stock", "type": ["null", "long"], "default": null},
                      {"name": "sale", "type": ["null", "boolean"], "default": null},
                      {"name": "extra", "type": ["null", {"type": "string", "sqlType": "JSON"}],
                       "default": null},
                      {"name": "offers", "type": ["null", {"type": "array", "items": ["null",
                        {"type": "record", "name": "Fields", "namespace": "weir.offers", "fields": [
                          {"name": "until", "type": ["null", {"type": "int", "logicalType": "date"}],
                           "default": null}]}]}],
                       "default": null},
                      {"name": "problems", "type": ["null", {"type": "array", "items": ["null",
                        {"type": "record", "name": "Fields", "namespace": "weir.problems", "fields": [
                          {"name": "path", "type": ["null", "string"], "default": null},
                          {"name": "url", "type": ["null", "string"], "default": null},
                          {"name": "reason", "type": ["null", "string"], "default": null},
                          {"name": "message", "type": ["null", "string"], "default": null},
                          {"name": "value", "type": ["null", "string"], "default": null}]}]}],
                       "default": null},
                      {"name": "keep", "type": ["null", {"type": "string", "sqlType": "JSON"}],
                       "default": null}]}
                    """)
                .toString());
  }

  @Test
  void theBytesOfARowNeverChange() {
    String result =
        """
        {"resultId": "r", "url": "u", "fetchedAt": "2024-03-05T09:00:00.123Z",
         "keep": {"shop": "é", "n": 1},
         "value": {"unit price": -19.99, "ratio": 0.5, "stock": -3, "sale": true,
                   "extra": {"a": [1]}, "offers": [{"until": "2024-03-05"}, null]}}
        """;

    byte[] bytes = new AvroRows(EVERY_TYPE).encode(258, EVERY_TYPE.row(Json.read(result)));

    assertThat(HexFormat.of().formatHex(bytes))
        .isEqualTo(
            "0000000102" // the header
                + "02027200020275" // resultId, id, url
                + "02f6dbbaddc163" // fetchedAt
                + "0204c3a9" // shop
                + "0212feea9540e95bf10000" // unit price
                + "02000000000000e03f" // ratio
                + "0205" // stock
                + "0201" // sale
                + "02127b2261223a5b315d7d" // extra
                + "0204020296b5020000" // offers
                + "0200" // problems
                + "020e7b226e223a317d" // keep
            );
  }

  @Test
  void theNameOfAFieldNeverChanges() {
    assertThat(AvroNames.of("price")).isEqualTo("price");
    assertThat(AvroNames.of("_Unit_price2")).isEqualTo("_Unit_price2");
    assertThat(AvroNames.of("unit price")).isEqualTo("unit_price_bb8ee3c6");
    assertThat(AvroNames.of("unit-price")).isEqualTo("unit_price_0710f018");
    assertThat(AvroNames.of("value.id")).isEqualTo("value_id_ac13b9c5");
    assertThat(AvroNames.of("2nd")).isEqualTo("field_2nd_690f0b84");
    assertThat(AvroNames.of("Prix d'été (€)")).isEqualTo("Prix_d_ete_cf5cb169");
    assertThat(AvroNames.of("цена")).isEqualTo("field_2fc14f21");
    assertThat(AvroNames.of("价格")).isEqualTo("field_1a1a584d");
    assertThat(AvroNames.of("😀")).isEqualTo("field_054db544");
  }

  @Test
  void namesThatLookAlikeStayApart() throws IOException {
    RowType type =
        type("{'unit price': 'integer', 'unit-price': 'integer', 'unit_price': 'integer'}");

    GenericRecord row = read(type, type, "{'unit price': 1, 'unit-price': 2, 'unit_price': 3}");

    assertThat(List.of("unit_price_bb8ee3c6", "unit_price_0710f018", "unit_price"))
        .map(row::get)
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void refusesAFieldThatHasTheMappedNameOfAnother() {
    assertThatThrownBy(
            () -> new AvroRows(type("{'unit price': 'text', 'unit_price_bb8ee3c6': 'text'}")))
        .isInstanceOf(Fault.class)
        .hasMessageContainingAll("\"unit price\"", "rename one");
  }

  @Test
  void recordsMayHaveTheNamesOfTypesAndOfEachOther() throws IOException {
    RowType type =
        type("{'string': {'Fields': {'null': 'integer'}}, 'Row': [[{'Row': {'a': 'text'}}]]}");

    GenericRecord row = read(type, type, "{'string': {'Fields': {'null': 1}}, 'Row': [[{}], []]}");

    assertThat(row.get("string")).hasToString("{\"Fields\": {\"null\": 1}}");
    assertThat(row.get("Row")).hasToString("[[{\"Row\": null}], []]");
  }

  @Test
  void oldAndNewReadersReadEachOthersRows() throws IOException {
    RowType old = type("{'a b': 'integer', 'seller': {'age': 'integer'}}");
    RowType next = type("{'maker': {'x': 'day'}, 'seller': {'since': 'day', 'age': 'integer'}}");

    GenericRecord forward = read(next, old, "{'maker': {}, 'seller': {'age': 7}}");
    GenericRecord backward = read(old, next, "{'a b': 1, 'seller': {'age': 8}}");

    assertThat(forward.get("seller")).hasToString("{\"age\": 7}");
    assertThat(backward.get("seller")).hasToString("{\"since\": null, \"age\": 8}");
    assertThat(backward.get("maker")).isNull();
  }

  @Test
  void avroReadsBackAnyNumberAndTimeThatARowHolds() throws IOException {
    RowType type = type("{'n': ['number'], 't': ['timestamp'], 'd': ['day']}");
    Instant first = Instant.parse("0001-01-01T00:00:00Z");
    Instant last = Instant.parse("9999-12-31T23:59:59.999Z");
    BigDecimal most = new BigDecimal("9".repeat(20) + "." + "9".repeat(18));
    List<Instant> times = new ArrayList<>(List.of(first, last, Instant.ofEpochMilli(-1)));
    List<BigDecimal> numbers = new ArrayList<>(List.of(most, most.negate(), BigDecimal.ZERO));
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      times.add(Instant.ofEpochMilli(random.nextLong(first.toEpochMilli(), last.toEpochMilli())));
      numbers.add(new BigDecimal(BigInteger.valueOf(random.nextLong()), random.nextInt(-1, 19)));
    }
    List<LocalDate> days = times.stream().map(t -> LocalDate.ofInstant(t, ZoneOffset.UTC)).toList();
    ObjectNode value = Json.object();
    numbers.forEach(number -> value.withArray("n").add(number));
    times.forEach(time -> value.withArray("t").add(time.toString()));
    days.forEach(day -> value.withArray("d").add(day.toString()));

    GenericRecord row = read(type, type, value.toString());

    assertThat(List.copyOf((List<?>) row.get("n")))
        .isEqualTo(numbers.stream().map(n -> n.setScale(18)).toList());
    assertThat(List.copyOf((List<?>) row.get("t"))).isEqualTo(times);
    assertThat(List.copyOf((List<?>) row.get("d"))).isEqualTo(days);
  }

  private static RowType type(String value) {
    return new RowType(ResultType.of(json(value)));
  }

  private static ObjectNode json(String value) {
    return Json.object().set("value", Json.read(value.replace('\'', '"')));
  }

  /** Writes a value with Weir, and reads it with Avro's own reader. */
  private static GenericRecord read(RowType writer, RowType reader, String value)
      throws IOException {
    byte[] bytes = new AvroRows(writer).encode(1, writer.row(json(value)));
    GenericData data = new GenericData();
    data.addLogicalTypeConversion(new Conversions.DecimalConversion());
    data.addLogicalTypeConversion(new TimeConversions.DateConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null);
    GenericRecord row =
        new GenericDatumReader<GenericRecord>(schema(writer), schema(reader), data).read(null, in);
    assertThat(in.isEnd()).isTrue();
    return row;
  }

  private static Schema schema(RowType type) {
    return new Schema.Parser().parse(new AvroRows(type).schema());
  }
}
