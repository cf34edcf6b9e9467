package dev.weir.learn.text;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.history.Queries;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Changes queries in the text of a user's recipe. Only the keys that differ are touched, so the
 * comments, the order, the quotes and the line breaks stay.
 */
public final class RecipeEditor {
  private RecipeEditor() {}

  /**
   * The line, from 1, of the place with which a message starts, such as {@code fields.price.css}.
   */
  public static int lineOf(String text, Syntax syntax, String message) {
    Span span = syntax == Syntax.JSON ? JsonSpans.of(text) : YamlSpans.of(text);
    int start = span.start();
    String rest = message;
    while (span instanceof Span.Group group) {
      Span.Entry found = null;
      int length = 0;
      for (int i = 0; i < group.entries().size(); i++) {
        Span.Entry entry = group.entries().get(i);
        String step = group.isMap() ? entry.name() : "[" + i + "]";
        if (step.length() > length
            && Stream.of(".", "[", ":").map(step::concat).anyMatch(rest::startsWith)) {
          found = entry;
          length = step.length();
        }
      }
      if (found == null) {
        break;
      }
      start = found.start();
      span = found.value();
      rest = rest.substring(length).replaceFirst("^\\.", "");
    }
    return 1 + (int) text.substring(0, start).chars().filter(c -> c == '\n').count();
  }

  /**
   * A copy of the recipe with each pointer's query replaced. A change within another is made after
   * it.
   */
  public static JsonNode changed(JsonNode recipe, Map<JsonPointer, JsonNode> changes) {
    JsonNode result = recipe;
    List<Map.Entry<JsonPointer, JsonNode>> outerFirst =
        changes.entrySet().stream()
            .sorted(Comparator.comparingInt(change -> change.getKey().length()))
            .toList();
    for (Map.Entry<JsonPointer, JsonNode> change : outerFirst) {
      result = Queries.replace(result, change.getKey(), change.getValue());
    }
    return result;
  }

  /**
   * The text, edited to say {@code wanted}. Empty if its layout is so unusual that the edited text
   * does not read back as that.
   *
   * @param text a recipe that {@code reader} can read
   * @param reader reads a recipe as Weir does, and gives nothing for one that it refuses
   */
  public static Optional<String> edit(
      String text, Syntax syntax, JsonNode wanted, Function<String, Optional<JsonNode>> reader) {
    String edited = SpanEditor.edit(text, syntax, wanted);
    return reader.apply(edited).filter(wanted::equals).map(same -> edited);
  }
}
