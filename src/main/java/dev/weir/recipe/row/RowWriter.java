package dev.weir.recipe.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.schema.AvroRows;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.Row;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.value.Drafts;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Makes the Kafka key and value of a result's row. Thread-safe. */
public final class RowWriter {
  private static final LoadingCache<RowTopic, RowWriter> KNOWN =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build(RowWriter::new);

  /** PostgreSQL cannot index much more, and one longer key would stop a sink for good. */
  private static final int MAX_KEY_BYTES = 2500;

  private final RowType rows;
  private final RowType.Column key;
  private final Function<Row, byte[]> encoder;

  /** A row for Kafka. */
  public record Keyed(String key, byte[] value) {}

  private RowWriter(RowTopic topic) {
    rows = new RowType(ResultType.of(Json.read(topic.type())));
    String named = topic.key();
    key = named == null ? rows.columns().get(0) : Objects.requireNonNull(rows.column(named));
    if (topic.format() == OutputSpec.Format.AVRO) {
      AvroRows avro = new AvroRows(rows);
      encoder = row -> avro.encode(topic.schemaId(), row);
    } else {
      encoder = row -> Json.bytes(rows.toJson(row));
    }
  }

  public static RowWriter of(RowTopic topic) {
    return KNOWN.get(topic);
  }

  /** The names of the kept values that are columns. */
  public Set<String> keptNames() {
    return rows.results().keep().keySet();
  }

  /**
   * The row for a result record.
   *
   * @throws Fault if the result lacks its key, or the key is too long
   */
  public Keyed write(JsonNode result) {
    Row row = rows.row(result);
    JsonNode value = row.cells().path(key.name());
    if (Drafts.isEmpty(value)) {
      throw new Fault(
          Reason.CHECK_FAILED,
          "the output's key '%s' is missing in a result of %s%s"
              .formatted(UserObject.shorten(key.name()), result.path("url").asText(), cause(row)));
    }
    String text = Json.keyText(value);
    if (text.length() > MAX_KEY_BYTES / 3 && text.getBytes(UTF_8).length > MAX_KEY_BYTES) {
      throw new Fault(
          Reason.CHECK_FAILED,
          "the output's key '%s' has over %s bytes in a result of %s; name a shorter field"
              .formatted(
                  UserObject.shorten(key.name()), MAX_KEY_BYTES, result.path("url").asText()));
    }
    return new Keyed(text, encoder.apply(row));
  }

  private String cause(Row row) {
    String path = key.source() == RowType.Source.KEEP ? "keep." + key.field() : key.field();
    return row.cells()
        .path(RowType.PROBLEMS)
        .valueStream()
        .filter(problem -> problem.path("path").asText().equals(path))
        .map(problem -> ": " + problem.path("message").asText())
        .findFirst()
        .orElse("");
  }
}
