package dev.weir.output.database.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a column that the user made can hold, such as the 20 characters of a {@code varchar(20)}.
 * Databases round and cut without an error, so Weir checks each value before it is sent.
 *
 * @param type how the values are sent
 * @param fitter gives a value as it is sent, or null if the column would refuse or change it
 */
public record Capacity(ColumnType type, Function<JsonNode, @Nullable JsonNode> fitter) {
  /** All that a column of Weir's with this type takes. */
  static Capacity of(ColumnType type) {
    return new Capacity(type, value -> type.takes(value) ? value : null);
  }

  /** Any value, as JSON. */
  static Capacity json() {
    return new Capacity(ColumnType.JSON, value -> value);
  }

  /** Text, and any other value as its JSON. */
  static Capacity text() {
    return new Capacity(
        ColumnType.TEXT,
        value -> value.isTextual() ? value : TextNode.valueOf(ColumnType.JSON.text(value)));
  }

  /** The same, for only those values that pass a further test. */
  Capacity only(Predicate<JsonNode> limit) {
    return new Capacity(
        type,
        value -> {
          JsonNode fitted = fit(value);
          return fitted != null && limit.test(fitted) ? fitted : null;
        });
  }

  public @Nullable JsonNode fit(JsonNode value) {
    return fitter.apply(value);
  }

  /** Whether it takes at least the smallest values of this type. */
  public boolean suits(ColumnType values) {
    JsonNode smallest =
        switch (values) {
          case TEXT, ESCAPED, ANY -> TextNode.valueOf("");
          case NUMBER, INTEGER, DOUBLE -> IntNode.valueOf(0);
          case BOOLEAN -> BooleanNode.TRUE;
          case DAY -> TextNode.valueOf("2000-01-01");
          case TIMESTAMP -> TextNode.valueOf("2000-01-01T00:00:00.000Z");
          case JSON -> Json.array();
        };
    return fit(smallest) != null;
  }
}
