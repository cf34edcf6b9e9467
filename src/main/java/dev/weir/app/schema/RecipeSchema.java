package dev.weir.app.schema;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.output.database.SqlSchema;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.schema.AvroRows;
import dev.weir.recipe.schema.ConnectGaps;
import dev.weir.recipe.schema.ConnectRowSchema;
import dev.weir.recipe.schema.JsonRowSchema;
import dev.weir.recipe.type.RowType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a recipe's rows.
 *
 * @param notes what its reader must know, such as a field that the format cannot hold
 * @param complete false if it lacks a field, which the notes then name
 */
public record RecipeSchema(String text, List<String> notes, boolean complete) {
  /** A language for schemas. */
  public enum Format {
    JSON_SCHEMA,
    AVRO,
    CONNECT,
    SQL;

    /** Reads a name such as {@code json-schema}, or throws a {@link Fault} for this place. */
    public static Format named(String name, String place) {
      List<String> names =
          Stream.of(values())
              .map(format -> format.name().toLowerCase(Locale.ROOT).replace('_', '-'))
              .toList();
      int index = names.indexOf(name.toLowerCase(Locale.ROOT));
      if (index < 0) {
        throw Fault.invalid(place, "no such format of schemas; " + UserObject.remedy(name, names));
      }
      return values()[index];
    }
  }

  /** Throws a {@link Fault} if the format cannot tell two of the recipe's fields apart. */
  public static RecipeSchema of(Recipe recipe, Format format) {
    RowType rows = new RowType(recipe.type());
    return switch (format) {
      case JSON_SCHEMA -> whole(indented(JsonRowSchema.of(recipe.name(), rows)));
      case AVRO -> whole(indented(Json.read(new AvroRows(rows).schema())));
      case CONNECT -> forConnect(rows);
      case SQL -> whole(SqlSchema.createTable(recipe.name(), rows, keyColumn(recipe, rows)));
    };
  }

  private static RecipeSchema whole(String text) {
    return new RecipeSchema(text, List.of(), true);
  }

  private static @Nullable String keyColumn(Recipe recipe, RowType rows) {
    String key = recipe.output() == null ? null : recipe.output().key();
    RowType.Column column = key == null ? null : rows.column(key);
    return column == null ? null : column.name();
  }

  /** It stands on one line, since it is the value of a connector's setting. */
  private static RecipeSchema forConnect(RowType rows) {
    ConnectGaps gaps = new ConnectGaps(rows);
    return new RecipeSchema(ConnectRowSchema.of(rows).toString(), gaps.notes(), !gaps.leavesOut());
  }

  private static String indented(JsonNode json) {
    Separators separators =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter());
    return Uncheck.get(() -> Json.OWN.writer(printer).writeValueAsString(json));
  }
}
