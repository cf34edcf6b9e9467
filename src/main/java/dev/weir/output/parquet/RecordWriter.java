package dev.weir.output.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Hands records, whose values all have their types, to the columns of one row group. */
final class RecordWriter {
  private final ValueType.Fields record;
  private final MessageType schema;
  private final RecordConsumer out;
  private long bytes;
  private @Nullable String lastTime;
  private long lastMillis;

  RecordWriter(ValueType.Fields record, MessageType schema, RecordConsumer out) {
    this.record = record;
    this.schema = schema;
    this.out = out;
  }

  void write(JsonNode row) {
    out.startMessage();
    fields(row, record, schema);
    out.endMessage();
  }

  /** About how large the values so far are, before compression. */
  long bytes() {
    return bytes;
  }

  /** Passes on the nulls that the library holds back. */
  void flush() {
    out.flush();
  }

  private void fields(JsonNode object, ValueType.Fields type, GroupType group) {
    int position = 0;
    for (Map.Entry<String, ValueType> field : type.fields().entrySet()) {
      field(object.get(field.getKey()), field.getValue(), group, position++);
    }
  }

  private void field(JsonNode value, ValueType type, GroupType parent, int position) {
    if (value.isNull()) {
      bytes++;
      return;
    }
    bytes += Long.BYTES;
    Type field = parent.getType(position);
    out.startField(field.getName(), position);
    if (type instanceof Scalar scalar) {
      scalar(value, scalar);
    } else {
      out.startGroup();
      if (type instanceof ValueType.ListOf list) {
        items(value, list.item(), field.asGroupType().getType(0).asGroupType());
      } else {
        fields(value, (ValueType.Fields) type, field.asGroupType());
      }
      out.endGroup();
    }
    out.endField(field.getName(), position);
  }

  /** In Parquet, a list holds a repeated group, which holds the item unless that is null. */
  private void items(JsonNode list, ValueType type, GroupType repeated) {
    if (!list.isEmpty()) {
      out.startField(repeated.getName(), 0);
      for (JsonNode item : list) {
        out.startGroup();
        field(item, type, repeated, 0);
        out.endGroup();
      }
      out.endField(repeated.getName(), 0);
    }
  }

  private void scalar(JsonNode value, Scalar type) {
    switch (type) {
      case TEXT -> binary(value.textValue().getBytes(UTF_8));
      case JSON -> binary(Json.bytes(value));
      case NUMBER -> binary(decimal(value.decimalValue()));
      case DOUBLE -> out.addDouble(value.doubleValue());
      case INTEGER -> out.addLong(value.longValue());
      case BOOLEAN -> out.addBoolean(value.booleanValue());
      case DAY -> out.addInteger((int) LocalDate.parse(value.textValue()).toEpochDay());
      case TIMESTAMP -> out.addLong(millis(value.textValue()));
    }
  }

  /** All rows of one page have the same time, and parsing it costs more than the rest of a row. */
  private long millis(String time) {
    if (!time.equals(lastTime)) {
      lastMillis = Instant.parse(time).toEpochMilli();
      lastTime = time;
    }
    return lastMillis;
  }

  private void binary(byte[] value) {
    bytes += value.length;
    out.addBinary(Binary.fromConstantByteArray(value));
  }

  /** The digits as one whole number, in two's complement and of a fixed length. */
  private static byte[] decimal(BigDecimal number) {
    byte[] digits = number.setScale(RowType.SCALE).unscaledValue().toByteArray();
    byte[] padded = new byte[ParquetSchema.DECIMAL_BYTES];
    int start = padded.length - digits.length;
    Arrays.fill(padded, 0, start, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, padded, start, digits.length);
    return padded;
  }
}
