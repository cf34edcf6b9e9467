package dev.weir.kafka.registry;

import dev.weir.recipe.schema.AvroRows;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.Incompatibility;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a schema may follow a subject's earlier ones: fields may come and go, but each
 * keeps its type.
 *
 * <p>A registry's own check is not enough. Apicurio has none by default. And Avro's rules ignore
 * logical types, so they let a decimal be read as text, and a count as a timestamp.
 */
final class Evolution {
  /** A field's place in the recipe's words, such as {@code offers[].price}, and its type. */
  private record Field(String place, String type) {}

  private final Schema schema;

  /** The fields that no version so far has had, by their place in Avro's names. */
  private final Map<String, Field> open = new LinkedHashMap<>();

  private boolean latest = true;

  Evolution(Schema schema) {
    this.schema = schema;
    collect(schema, "", "", open, Integer.MAX_VALUE);
  }

  /**
   * Says what speaks against following this version, or returns null. Call it for each version,
   * from the latest back. A field is held against the last version that had it, so a type cannot
   * change by way of a version without the field.
   */
  @Nullable String conflictWith(Schema earlier) {
    Map<String, Field> old = new HashMap<>();
    int longest = open.keySet().stream().mapToInt(String::length).max().orElse(0);
    collect(earlier, "", "", old, longest);
    for (Map.Entry<String, Field> entry : open.entrySet()) {
      Field was = old.get(entry.getKey());
      Field now = entry.getValue();
      if (was != null && !was.type().equals(now.type())) {
        String place = now.place().isEmpty() ? "the row" : "the field " + now.place();
        return "%s would change from %s to %s".formatted(place, was.type(), now.type());
      }
    }
    open.keySet().removeAll(old.keySet());
    boolean first = latest;
    latest = false;
    return first ? unreadable(earlier) : null;
  }

  /** Avro's own rules matter if another program has made the subject. */
  private @Nullable String unreadable(Schema earlier) {
    List<Incompatibility> faults =
        SchemaCompatibility.checkReaderWriterCompatibility(schema, earlier)
            .getResult()
            .getIncompatibilities();
    return faults.isEmpty()
        ? null
        : "Weir's rows are not the records that it describes (%s)"
            .formatted(faults.get(0).getMessage());
  }

  /** Stops at keys longer than {@code longest}, since another program's record may hold itself. */
  private static void collect(
      Schema nullable, String key, String place, Map<String, Field> fields, int longest) {
    if (key.length() > longest) {
      return;
    }
    Schema schema = withoutNull(nullable);
    fields.put(key, new Field(place, describe(schema)));
    if (schema.getType() == Schema.Type.ARRAY) {
      collect(schema.getElementType(), key + "[]", place + "[]", fields, longest);
    } else if (schema.getType() == Schema.Type.RECORD) {
      for (Schema.Field field : schema.getFields()) {
        String name =
            Objects.requireNonNullElse(field.getProp(AvroRows.ORIGINAL_NAME), field.name());
        String inner = place.isEmpty() ? name : place + "." + name;
        collect(field.schema(), key + "." + field.name(), inner, fields, longest);
      }
    }
  }

  private static Schema withoutNull(Schema schema) {
    if (!schema.isUnion()) {
      return schema;
    }
    List<Schema> others = schema.getTypes().stream().filter(type -> !type.isNullable()).toList();
    return others.size() == 1 ? others.get(0) : schema;
  }

  /** The type in a recipe's words, where it has some. */
  private static String describe(Schema schema) {
    String logical = schema.getProp("logicalType");
    String type = logical == null ? schema.getType().getName() : logical;
    if (type.equals("decimal")) {
      type += "(" + schema.getObjectProp("precision") + "," + schema.getObjectProp("scale") + ")";
    }
    return switch (type) {
      case "string" -> "JSON".equals(schema.getProp(AvroRows.SQL_TYPE)) ? "JSON" : "text";
      case "decimal(38,18)" -> "number";
      case "long" -> "integer";
      case "date" -> "day";
      case "timestamp-millis" -> "timestamp";
      case "array" -> "a list";
      case "record" -> "an object";
      default -> type;
    };
  }
}
