package dev.weir.output.database.dialect;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.weir.event.Json;
import org.apache.commons.io.function.Uncheck;

/** The one kind of value that a column holds. These names are stored. */
public enum ColumnType {
  TEXT,
  NUMBER,
  BOOLEAN,
  /** Lists and objects. */
  JSON,
  /** Any value that the database would refuse or change, written as JSON in plain ASCII. */
  ESCAPED;

  private static final ObjectWriter ASCII =
      Json.OWN.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

  /** The type for a value that is not null. */
  public static ColumnType of(JsonNode value, SqlDatabase database) {
    if (!database.holds(value)) {
      return ESCAPED;
    } else if (value.isContainerNode()) {
      return JSON;
    }
    return value.isNumber() ? NUMBER : value.isBoolean() ? BOOLEAN : TEXT;
  }

  /** A value of this type, as text. */
  public String text(JsonNode value) {
    return switch (this) {
      case TEXT, NUMBER, BOOLEAN -> value.asText();
      case JSON -> Uncheck.get(() -> Json.OWN.writeValueAsString(value));
      case ESCAPED -> Uncheck.get(() -> ASCII.writeValueAsString(value));
    };
  }
}
