package dev.weir.app.learn;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.RetryEvent;
import dev.weir.input.format.TableHeader;
import dev.weir.input.source.FileSource;
import dev.weir.output.format.CsvLayout;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads pages' URLs with their values: JSON as Weir's results are, or a table with a column of
 * URLs. Every method throws {@link InputException}.
 */
final class ResultRecords implements AutoCloseable {
  /** The columns that Weir writes beside a result's fields. */
  private static final List<String> OWN_COLUMNS = List.of("id", "problems");

  private static final List<String> COLUMNS_OF_CHANGES =
      List.of("watch", "change", "key", "fetchedAt", "fields", "before", "recipeChanged");

  /**
   * One record.
   *
   * @param typed false for a table's row, in which every value is a text
   * @param byWeir it has what only Weir's own results have
   * @param place such as {@code results.csv:12}
   */
  record Row(String url, JsonNode value, boolean typed, boolean byWeir, String place) {}

  private final EntryReader entries;

  ResultRecords(FileSource file) {
    entries = file.open();
  }

  /** The file with this name, or standard input for {@code -}. */
  static FileSource source(String name, InputStream stdin) {
    return FileSource.of(name, stdin, new TableHeader.Wanted(null, null));
  }

  /** The next record, or null at the end. It passes over failures. */
  @Nullable Row next() {
    Entry entry = entries.next();
    while (entry != null && entry.event() instanceof RetryEvent) {
      entry = entries.next();
    }
    if (entry == null) {
      return null;
    }
    ObjectNode record = entry.event();
    String url = record.path("url").isTextual() ? record.get("url").asText().strip() : "";
    if (url.isEmpty()) {
      throw new InputException(entry.place() + ": there is no url; name the page of these values");
    } else if (entry.isRow()) {
      JsonNode cells = record.path("keep");
      return new Row(url, value(cells), false, isByWeir(cells), entry.place());
    } else if (!record.has("value")) {
      throw new InputException(
          entry.place()
              + ": there is no value; write a line as {\"url\": \"…\", \"value\": {\"name\": \"Lamp\"}}, or a table with a url column and one for each field");
    }
    return new Row(url, record.get("value"), true, record.has("fetchedAt"), entry.place());
  }

  private static boolean isByWeir(JsonNode cells) {
    return OWN_COLUMNS.stream().allMatch(cells::has);
  }

  private static JsonNode value(JsonNode cells) {
    ObjectNode own = cells.isObject() ? cells.deepCopy() : Json.object();
    if (isByWeir(cells)) {
      own.remove(OWN_COLUMNS);
    }
    if (COLUMNS_OF_CHANGES.stream().allMatch(cells::has)) {
      own.remove(COLUMNS_OF_CHANGES);
    }
    ObjectNode fields = Json.object();
    own.forEachEntry(
        (column, cell) -> {
          if (!column.startsWith("keep.") && !cell.asText().isBlank()) {
            fields.set(column.replaceFirst("^value\\.", ""), cell(cell.asText()));
          }
        });
    // Weir gives this one column to a value that has no fields.
    boolean lone = own.size() == 1 && own.has("value");
    return lone ? Objects.requireNonNullElse(fields.get("value"), NullNode.instance) : fields;
  }

  /** A list or an object stands in a cell as JSON. */
  private static JsonNode cell(String text) {
    if (text.startsWith("[") || text.startsWith("{")) {
      try {
        return asTexts(Json.MAPPER.readTree(text));
      } catch (JsonProcessingException noJson) {
        return TextNode.valueOf(text);
      }
    }
    return TextNode.valueOf(CsvLayout.unguarded(text));
  }

  private static JsonNode asTexts(JsonNode value) {
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(ResultRecords::asTexts).toList());
    } else if (value.isObject()) {
      ObjectNode texts = Json.object();
      value.forEachEntry((name, part) -> texts.set(name, asTexts(part)));
      return texts;
    }
    return value.isNull() ? value : TextNode.valueOf(value.asText());
  }

  @Override
  public void close() {
    entries.close();
  }
}
