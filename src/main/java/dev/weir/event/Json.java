package dev.weir.event;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Weir's one way to read and write JSON: numbers stay exact, and nesting is bounded. */
public final class Json {
  /** The deepest nesting of an event, a JSON page or the value of a result. */
  public static final int MAX_DEPTH = 500;

  /** For JSON from outside. */
  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxStringLength(Integer.MAX_VALUE)
                          .build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /** For JSON that Weir wrote. It may nest deeper, as a query wraps the values of its pages. */
  public static final ObjectMapper OWN = MAPPER.copy();

  static {
    OWN.getFactory()
        .setStreamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(4 * MAX_DEPTH)
                .maxStringLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .build())
        .setStreamWriteConstraints(
            StreamWriteConstraints.builder().maxNestingDepth(4 * MAX_DEPTH).build());
  }

  private Json() {}

  /** Whether the node has more than this many levels of lists and objects. */
  public static boolean isDeeperThan(int levels, JsonNode node) {
    for (JsonNode member : node) {
      if (member.isContainerNode() && (levels <= 1 || isDeeperThan(levels - 1, member))) {
        return true;
      }
    }
    return false;
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** Reads JSON that is known to be well formed. */
  public static JsonNode read(byte[] json) {
    try {
      return OWN.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads JSON that is known to be well formed. */
  public static JsonNode read(String json) {
    try {
      return OWN.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compact UTF-8. */
  public static byte[] bytes(JsonNode json) {
    try {
      return OWN.writeValueAsBytes(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
