package dev.weir.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.apache.kafka.common.header.Header;

/** A committed record of an output topic. */
record Answer(Kind kind, String key, JsonNode body, List<Header> headers) {
  enum Kind {
    RESULTS,
    FAILURES,
    DONE
  }

  String id() {
    return body.path("id").asText();
  }

  String reason() {
    return body.path("reason").asText();
  }

  String message() {
    return body.path("message").asText();
  }

  JsonNode value() {
    return body.path("value");
  }
}
