package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;

/** What the output formats share about the engine's records. */
final class Records {
  private Records() {}

  /** The page that a record is about or, for an event that named none, its id. */
  static String subject(JsonNode record) {
    String url = record.path("url").asText("");
    return url.isEmpty() ? record.path("id").asText("") : url;
  }
}
