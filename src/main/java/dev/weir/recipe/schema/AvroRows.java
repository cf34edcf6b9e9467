package dev.weir.recipe.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.recipe.type.Row;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;

/**
 * The Avro schema of a {@link RowType}, and its rows in Confluent's wire format. Thread-safe.
 *
 * <p>Every field is nullable and defaults to null, and a record is named only by its place in the
 * row. So a schema with a field more or less is compatible in both directions.
 *
 * <p><b>The schema and the bytes for a given type are a stored format.</b> Waiting work holds only
 * its type and its schema's id, and a later release must write bytes that fit the schema with that
 * id. {@code AvroRowsTest} pins both.
 */
public final class AvroRows {
  /** The property of a field that holds its name in the recipe, if Avro forbids that name. */
  public static final String ORIGINAL_NAME = "originalName";

  /** The property that marks a string as JSON text. */
  public static final String SQL_TYPE = "sqlType";

  private static final String NAMESPACE = "weir";
  private static final int HEADER_BYTES = 5;

  private final ValueType.Fields columns;
  private final String schema;

  /** Throws a {@link Fault} if two fields would get the same name in Avro. */
  public AvroRows(RowType type) {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    type.columns().forEach(column -> fields.put(column.name(), column.type()));
    columns = new ValueType.Fields(fields);
    fields.put(RowType.OTHER_KEEP, Scalar.JSON);
    schema = record(fields, NAMESPACE, "Row").toString();
  }

  /** The schema as compact JSON. */
  public String schema() {
    return schema;
  }

  /** A zero byte, the schema's id in four bytes, and the row, which must be of this type. */
  public byte[] encode(int schemaId, Row row) {
    var bytes = UnsynchronizedByteArrayOutputStream.builder().setBufferSize(512).get();
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      out.writeFixed(ByteBuffer.allocate(HEADER_BYTES).putInt(1, schemaId).array());
      writeFields(columns, row.cells(), out);
      write(Scalar.JSON, row.otherKeep().isEmpty() ? NullNode.instance : row.otherKeep(), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static Schema record(Map<String, ValueType> types, String namespace, String recordName) {
    List<Schema.Field> fields = new ArrayList<>();
    Map<String, String> originals = new HashMap<>();
    types.forEach(
        (original, type) -> {
          String name = AvroNames.of(original);
          String other = originals.put(name, original);
          if (other != null) {
            throw Fault.invalid(
                "",
                "the fields \"%s\" and \"%s\" would both be %s in Avro; rename one"
                    .formatted(other, original, name));
          }
          Schema nullable = nullable(type, namespace + "." + name);
          Schema.Field field = new Schema.Field(name, nullable, null, JsonProperties.NULL_VALUE);
          if (!name.equals(original)) {
            field.addProp(ORIGINAL_NAME, original);
          }
          fields.add(field);
        });
    return Schema.createRecord(recordName, null, namespace, false, fields);
  }

  /** A record's place is its namespace, since Avro forbids a record a name such as "string". */
  private static Schema nullable(ValueType type, String place) {
    Schema schema;
    if (type instanceof ValueType.ListOf list) {
      schema = Schema.createArray(nullable(list.item(), place));
    } else if (type instanceof ValueType.Fields object) {
      schema = record(object.fields(), place, "Fields");
    } else {
      schema = scalar((Scalar) type);
    }
    return Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
  }

  private static Schema scalar(Scalar type) {
    return switch (type) {
      case TEXT -> Schema.create(Schema.Type.STRING);
      case NUMBER ->
          LogicalTypes.decimal(RowType.PRECISION, RowType.SCALE)
              .addToSchema(Schema.create(Schema.Type.BYTES));
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case INTEGER -> Schema.create(Schema.Type.LONG);
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case DAY -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIMESTAMP -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
      case JSON -> {
        Schema text = Schema.create(Schema.Type.STRING);
        text.addProp(SQL_TYPE, "JSON");
        yield text;
      }
    };
  }

  private static void writeFields(ValueType.Fields type, JsonNode value, Encoder out)
      throws IOException {
    for (Map.Entry<String, ValueType> field : type.fields().entrySet()) {
      write(field.getValue(), value.path(field.getKey()), out);
    }
  }

  private static void write(ValueType type, JsonNode value, Encoder out) throws IOException {
    if (value.isNull() || value.isMissingNode()) {
      out.writeIndex(0);
      return;
    }
    out.writeIndex(1);
    if (type instanceof Scalar scalar) {
      writeScalar(scalar, value, out);
    } else if (type instanceof ValueType.Fields object) {
      writeFields(object, value, out);
    } else if (type instanceof ValueType.ListOf list) {
      out.writeArrayStart();
      out.setItemCount(value.size());
      for (JsonNode item : value) {
        out.startItem();
        write(list.item(), item, out);
      }
      out.writeArrayEnd();
    }
  }

  /** Avro writes a string as it does bytes. */
  private static void writeScalar(Scalar type, JsonNode value, Encoder out) throws IOException {
    switch (type) {
      case TEXT -> out.writeBytes(value.textValue().getBytes(UTF_8));
      case NUMBER ->
          out.writeBytes(
              value.decimalValue().setScale(RowType.SCALE).unscaledValue().toByteArray());
      case DOUBLE -> out.writeDouble(value.doubleValue());
      case INTEGER -> out.writeLong(value.longValue());
      case BOOLEAN -> out.writeBoolean(value.booleanValue());
      case DAY -> out.writeInt((int) LocalDate.parse(value.textValue()).toEpochDay());
      case TIMESTAMP -> out.writeLong(epochMillis(value.textValue()));
      case JSON -> out.writeBytes(Json.bytes(value));
    }
  }

  /** Every row has a timestamp, always in one form, and {@code Instant.parse} is slow. */
  private static long epochMillis(String time) {
    LocalDate day = LocalDate.of(digits(time, 0, 4), digits(time, 5, 7), digits(time, 8, 10));
    long minutes = (day.toEpochDay() * 24 + digits(time, 11, 13)) * 60 + digits(time, 14, 16);
    return (minutes * 60 + digits(time, 17, 19)) * 1000 + digits(time, 20, 23);
  }

  private static int digits(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }
}
