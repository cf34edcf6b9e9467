package dev.weir.output.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Gives a change the shape of a result, for a CSV or a table. What is said about the change gets
 * columns before those of the record. A record that is gone shows its last values.
 */
public final class ChangeRows {
  private static final Map<String, ValueType> ABOUT = about();

  private ChangeRows() {}

  /** An earlier recipe may have made {@code before}, so its type is not known. */
  private static Map<String, ValueType> about() {
    Map<String, ValueType> about = new LinkedHashMap<>();
    about.put("watch", Scalar.TEXT);
    about.put("change", Scalar.TEXT);
    about.put("key", Scalar.JSON);
    about.put("fetchedAt", Scalar.TIMESTAMP);
    about.put("fields", new ValueType.ListOf(Scalar.TEXT));
    about.put("before", Scalar.JSON);
    about.put("recipeChanged", Scalar.BOOLEAN);
    return about;
  }

  /** The columns for the changes of results that have these. */
  public static Columns columns(Columns results) {
    Map<String, ValueType> keep = new LinkedHashMap<>(ABOUT);
    results.type().keep().forEach((name, type) -> keep.put(kept(name), type));
    return new Columns(
        new ResultType(results.type().value(), keep), results.fields(), results.fromFirstResult());
  }

  public static byte[] row(JsonNode change) {
    boolean gone = change.path("change").asText().equals("gone");
    ObjectNode row = Json.object();
    row.set("id", change.get("id"));
    row.set("url", change.get("url"));
    row.set("fetchedAt", change.get("fetchedAt"));
    row.set("value", change.get(gone ? "before" : "value"));
    ObjectNode keep = row.putObject("keep");
    ABOUT.keySet().forEach(name -> keep.set(name, change.get(name)));
    change.path("keep").forEachEntry((name, value) -> keep.set(kept(name), value));
    if (change.has("problems")) {
      row.set("problems", change.get("problems").deepCopy());
    }
    if (change.has("omitted")) {
      row.withArrayProperty("problems")
          .addObject()
          .put("message", "too large for one record")
          .set("omitted", change.get("omitted"));
    }
    return Json.bytes(row);
  }

  private static String kept(String name) {
    return ABOUT.containsKey(name) || name.startsWith("keep.") ? "keep." + name : name;
  }
}
