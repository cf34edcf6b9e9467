package dev.weir.recipe.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.UserObject;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells what of a row would not reach a typed column by way of {@link ConnectRowSchema}. */
public final class ConnectGaps {
  /** PostgreSQL cuts longer names, and the sink then cannot find their columns. */
  private static final int LONGEST_NAME = 63;

  private static final String WHOLE_ROWS = "send whole rows as docs/warehouse.md shows";

  private final List<String> notes = new ArrayList<>();
  private final Set<String> flatNames = new HashSet<>();
  private boolean leavesOut;

  public ConnectGaps(RowType rows) {
    for (RowType.Column column : rows.columns()) {
      // Every row has this list of records, and text serves for reading it.
      if (!column.name().equals(RowType.PROBLEMS)) {
        checkColumn(column.name(), column.type());
      }
    }
  }

  /** A sentence for each gap, with its remedy. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Whether the schema lacks a value, which no connector would then see. */
  public boolean leavesOut() {
    return leavesOut;
  }

  /** Names the fields of a record as Connect's Flatten does. */
  private void checkColumn(String name, ValueType type) {
    if (type instanceof ValueType.Fields object) {
      object.fields().forEach((field, of) -> checkColumn(name + "." + field, of));
      return;
    }
    if (!flatNames.add(name)) {
      note(name, "is the name of two columns once records are flattened; rename one field");
    } else if (!sinkCanName(name)) {
      note(
          name,
          "cannot name a column of Debezium's JDBC sink; use up to %s bytes, with no quotes, outer brackets or outer spaces"
              .formatted(LONGEST_NAME));
    }
    if (type instanceof ValueType.ListOf list && !(list.item() instanceof Scalar)) {
      note(
          name,
          "has records or lists as items, which Debezium's JDBC sink writes as plain text; to get JSON, "
              + WHOLE_ROWS);
    }
    findJson(name, type);
  }

  /** The sink puts a name between double quotes as it is, after it has cut off other quotes. */
  private static boolean sinkCanName(String name) {
    return name.getBytes(UTF_8).length <= LONGEST_NAME
        && name.equals(name.trim())
        && !name.matches("(?s).*[\"`].*|\\[.*]");
  }

  private void findJson(String path, ValueType type) {
    if (type instanceof ValueType.ListOf list) {
      findJson(path + "[]", list.item());
    } else if (type instanceof ValueType.Fields object) {
      object.fields().forEach((field, of) -> findJson(path + "." + field, of));
    } else if (type == Scalar.JSON) {
      leavesOut = true;
      note(
          path,
          "is left out, because it may be any JSON and Kafka Connect has no type for that; give it a type with as, or "
              + WHOLE_ROWS);
    }
  }

  private void note(String name, String message) {
    notes.add("'" + UserObject.shorten(name) + "' " + message);
  }
}
