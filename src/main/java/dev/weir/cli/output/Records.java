package dev.weir.cli.output;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.event.Json;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads the engine's records, which nest deeper than the pages and events that they hold. */
final class Records {
  static final ObjectMapper MAPPER = Json.MAPPER.copy();

  static {
    MAPPER
        .getFactory()
        .setStreamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(2 * Json.MAX_DEPTH)
                .maxStringLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .build());
  }

  private Records() {}

  static JsonNode read(byte[] json) {
    try {
      return MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The page that a record is about or, for an event that named none, its id. */
  static String subject(JsonNode record) {
    String url = record.path("url").asText("");
    return url.isEmpty() ? record.path("id").asText("") : url;
  }
}
