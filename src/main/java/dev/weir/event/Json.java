package dev.weir.event;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** Weir's one way to read and write JSON: numbers stay exact, and nesting is bounded. */
public final class Json {
  /** The deepest nesting of an event, a JSON page or the value of a result. */
  public static final int MAX_DEPTH = 500;

  /** For JSON from outside. */
  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              new JsonFactoryBuilder()
                  .addDecorator((factory, out) -> new SoundNames(out))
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

  /**
   * Writes U+FFFD for half a surrogate pair in a key. Jackson would write it, and then refuse to
   * read the record.
   */
  private static final class SoundNames extends JsonGeneratorDelegate {
    private static final Pattern HALF_A_PAIR = Pattern.compile("\\p{Cs}");

    SoundNames(JsonGenerator out) {
      super(out, false);
    }

    @Override
    public void writeFieldName(String name) throws IOException {
      boolean plain = true;
      for (int i = 0; i < name.length(); i++) {
        plain &= !Character.isSurrogate(name.charAt(i));
      }
      super.writeFieldName(plain ? name : HALF_A_PAIR.matcher(name).replaceAll("\uFFFD"));
    }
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
