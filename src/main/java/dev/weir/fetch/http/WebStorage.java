package dev.weir.fetch.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a browser's scripts have stored for one origin.
 *
 * @param json has the {@code origin}, and the texts of {@code local} and {@code session} storage by
 *     key
 */
public record WebStorage(JsonNode json) {
  public Stream<Map.Entry<String, JsonNode>> items() {
    return Stream.of("local", "session").flatMap(store -> json.path(store).propertyStream());
  }

  /** Leaves out the values, which may be secret. */
  @Override
  public String toString() {
    return "the storage of " + json.path("origin").asText();
  }
}
