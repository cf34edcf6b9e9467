package dev.weir.output.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives a change the shape of a result, for a CSV or a table. What is said about the change gets
 * columns before those of the record. A record that is gone shows its last values.
 */
public final class ChangeRows {
  private static final List<String> ABOUT =
      List.of("watch", "change", "key", "fetchedAt", "fields", "before", "recipeChanged");

  private ChangeRows() {}

  /** The columns for the changes of results that have these. */
  public static Columns columns(Columns results) {
    List<String> keep =
        Stream.concat(ABOUT.stream(), results.keep().stream().map(ChangeRows::kept)).toList();
    return new Columns(results.fields(), keep, results.fromFirstResult());
  }

  public static byte[] row(JsonNode change) {
    boolean gone = change.path("change").asText().equals("gone");
    ObjectNode row = Json.object();
    row.set("id", change.get("id"));
    row.set("url", change.get("url"));
    row.set("value", change.get(gone ? "before" : "value"));
    ObjectNode keep = row.putObject("keep");
    ABOUT.forEach(name -> keep.set(name, change.get(name)));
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
    return ABOUT.contains(name) || name.startsWith("keep.") ? "keep." + name : name;
  }
}
