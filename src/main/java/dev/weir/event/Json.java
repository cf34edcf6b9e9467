package dev.weir.event;

import static java.util.stream.Collectors.joining;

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
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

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

  public static ArrayNode array() {
    return MAPPER.createArrayNode();
  }

  /** The members of a list, as texts. */
  public static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** The members of a list. Any other value stands for a list of one. */
  public static List<JsonNode> oneOrMany(JsonNode value) {
    return value.isArray() ? value.valueStream().toList() : List.of(value);
  }

  /**
   * A text that two values share if they differ only in the order of keys, or as 1.0 does from 1.
   */
  public static String canonical(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(
              entry -> entry.getKey().length() + ":" + entry.getKey() + canonical(entry.getValue()))
          .sorted()
          .collect(joining(",", "{", "}"));
    } else if (value.isArray()) {
      return value.valueStream().map(Json::canonical).collect(joining(",", "[", "]"));
    }
    return value.isNumber()
        ? value.decimalValue().stripTrailingZeros().toString()
        : value.toString();
  }

  /** Reads JSON that is known to be well formed. */
  public static JsonNode read(byte[] json) {
    return Uncheck.get(() -> OWN.readTree(json));
  }

  /** Reads JSON that is known to be well formed. */
  public static JsonNode read(String json) {
    return Uncheck.get(() -> OWN.readTree(json));
  }

  /** Compact UTF-8. */
  public static byte[] bytes(JsonNode json) {
    return Uncheck.get(() -> OWN.writeValueAsBytes(json));
  }

  /** A value as the text of a key. The numbers 12 and 12.0 are one key. */
  public static String keyText(JsonNode key) {
    if (!key.isNumber()) {
      return key.isContainerNode() ? key.toString() : key.asText();
    }
    BigDecimal number = key.decimalValue().stripTrailingZeros();
    // A huge exponent is not written out in digits.
    return Math.abs(number.scale()) < 100 ? number.toPlainString() : number.toString();
  }
}
