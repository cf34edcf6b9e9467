package dev.weir.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query in a file, with what only a file can say: where its rows go.
 *
 * @param version a short digest of all in the file but its comments and its layout
 * @param joined the queries of the files that its output joins, by the name of their list
 */
public record Recipe(
    String name,
    String version,
    Query query,
    @Nullable OutputSpec output,
    Map<String, Query> joined) {

  /**
   * Checks a recipe, or throws a {@link Fault} that names the place of its first mistake.
   *
   * @param others the source of the recipe with a name, or null if there is none
   */
  public static Recipe compile(
      String name, JsonNode source, Function<String, @Nullable JsonNode> others) {
    Query query = query(source, "");
    StringBuilder text = new StringBuilder(query.text());
    Map<String, Query> joined = new LinkedHashMap<>();
    OutputSpec output = null;
    if (source.has(OutputSpec.KEY)) {
      output = OutputSpec.parse(source.get(OutputSpec.KEY));
      output.join().forEach((list, file) -> joined.put(list, joined(list, file, others)));
      text.append(source.get(OutputSpec.KEY));
      joined.values().forEach(file -> text.append(file.text()));
    }
    String digest = UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
    Recipe recipe =
        new Recipe(
            name,
            digest.replace("-", "").substring(0, 12),
            query,
            output,
            Collections.unmodifiableMap(joined));
    joined.keySet().forEach(recipe::checkJoin);
    if (output != null && output.key() != null) {
      recipe.checkKey(output.key());
    }
    return recipe;
  }

  public boolean writesAvro() {
    return output != null && output.format() == OutputSpec.Format.AVRO;
  }

  /** The key for a watch that names none: that of the output, where URLs cannot serve. */
  public @Nullable String watchKey() {
    String key = output == null || !query.sharesPages() ? null : output.key();
    RowType.Column column = key == null ? null : new RowType(type()).column(key);
    return column == null || column.source() == RowType.Source.RESULT ? null : column.field();
  }

  /** The type of its results, with the lists of the files that its output joins. */
  public ResultType type() {
    Map<String, ResultType> files = new LinkedHashMap<>();
    joined.forEach((list, file) -> files.put(list, file.type()));
    return query.type().joined(files);
  }

  private static Query query(JsonNode source, String place) {
    return Query.compile(
        source instanceof ObjectNode keys
            ? Json.object().<ObjectNode>setAll(keys).<ObjectNode>without(OutputSpec.KEY)
            : source,
        place);
  }

  private static Query joined(String list, String name, Function<String, @Nullable JsonNode> all) {
    String place = "output.join." + UserObject.shorten(list);
    JsonNode source = all.apply(name);
    if (source == null) {
      throw Fault.invalid(place, "no recipe beside it is named '" + UserObject.shorten(name) + "'");
    }
    Query query = query(source, place);
    if (!query.each()) {
      throw Fault.invalid(place, "a join matches items; give that recipe each: true");
    }
    return query;
  }

  private void checkJoin(String list) {
    if (!query.each() || !(query.type().value() instanceof ValueType.Fields item)) {
      throw Fault.invalid("output.join", "a join matches items; give the recipe each and fields");
    } else if (item.fields().containsKey(list)) {
      throw Fault.invalid(
          "output.join." + UserObject.shorten(list),
          "the recipe has a field of this name; rename one");
    }
  }

  private void checkKey(String key) {
    RowType rows = new RowType(type());
    RowType.Column column = rows.column(key);
    if (column == null) {
      List<String> names = rows.columns().stream().map(RowType.Column::name).toList();
      throw Fault.invalid(
          "output.key", "the rows have no such column; " + UserObject.remedy(key, names));
    } else if (!(column.type() instanceof ValueType.Scalar)) {
      throw Fault.invalid("output.key", "is a list or an object; name a field with one value");
    } else if (isShared(column)) {
      throw Fault.invalid(
          "output.key",
          "with each, many results have the same %s, and would replace each other; name a field that tells them apart"
              .formatted(column.name()));
    }
  }

  private boolean isShared(RowType.Column column) {
    return column.source() == RowType.Source.RESULT
        && switch (column.field()) {
          case "id" -> query.each();
          case "url", "fetchedAt" -> query.sharesPages();
          default -> false;
        };
  }
}
