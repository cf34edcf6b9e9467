package dev.weir.document.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Nuxt's data, in the format of the devalue library: a list of all values, in which an object or a
 * list holds only the indexes of its members. The first value is the whole.
 */
final class NuxtPayload {
  private static final String NAME = "the page's Nuxt data";
  private static final int NEGATIVE_ZERO = -6;
  private static final int SPARSE = -7;

  private final JsonNode values;
  private final Expansion expansion;

  private NuxtPayload(JsonNode values, long length) {
    this.values = values;
    expansion = new Expansion(NAME, length);
  }

  /** Whether some JSON begins as such a list does. */
  static boolean isOne(JsonNode json) {
    JsonNode first = json.path(0);
    return first.isObject()
        ? first.has("data") && first.valueStream().allMatch(JsonNode::isInt)
        : first.path(0).asText().endsWith("Reactive");
  }

  static JsonNode read(JsonNode values, long length) {
    return new NuxtPayload(values, length).at(IntNode.valueOf(0));
  }

  /** A negative index stands for undefined, NaN and the like. */
  private JsonNode at(JsonNode index) {
    if (!index.isInt() || (index.intValue() >= 0 && !values.has(index.intValue()))) {
      throw new Fault(Reason.BAD_DOCUMENT, NAME + " refers to a value that it does not have");
    } else if (index.intValue() < 0) {
      return expansion.leaf(
          index.intValue() == NEGATIVE_ZERO ? IntNode.valueOf(0) : NullNode.instance);
    }
    JsonNode value = values.get(index.intValue());
    return value.isContainerNode()
        ? expansion.once(value, () -> container(value))
        : expansion.leaf(value);
  }

  private JsonNode container(JsonNode value) {
    if (value.isObject()) {
      return expansion.object(value, this::at);
    }
    List<JsonNode> rest = value.valueStream().skip(1).toList();
    if (value.path(0).asInt() == SPARSE) {
      // Its length, and then the place and the index of each member.
      return Expansion.list(
          IntStream.range(1, value.size() / 2).mapToObj(i -> value.path(2 * i + 1)).toList(),
          this::at);
    } else if (!value.path(0).isTextual()) {
      return Expansion.list(value, this::at);
    }
    JsonNode first = rest.isEmpty() ? NullNode.instance : rest.get(0);
    return switch (value.get(0).textValue()) {
      case "Set" -> Expansion.list(rest, this::at);
      case "Map" -> pairs(rest, this::at);
      case "null" -> pairs(rest, UnaryOperator.identity());
      case "BigInt" -> AppData.wholeNumber(first.asText());
      case "EmptyRef", "EmptyShallowRef" -> falsy(at(first).asText());
      // Wrappers such as Reactive and Ref hold an index. A date or a URL holds its text.
      default ->
          first.isInt()
              ? at(first)
              : first.isContainerNode() ? NullNode.instance : expansion.leaf(first);
    };
  }

  private JsonNode pairs(List<JsonNode> flat, UnaryOperator<JsonNode> key) {
    ObjectNode object = Json.object();
    for (int i = 0; i + 1 < flat.size(); i += 2) {
      JsonNode name = key.apply(flat.get(i));
      object.set(name.isContainerNode() ? name.toString() : name.asText(), at(flat.get(i + 1)));
    }
    return object;
  }

  private static JsonNode falsy(String written) {
    return switch (written) {
      case "0", "0n" -> IntNode.valueOf(0);
      case "false" -> BooleanNode.FALSE;
      case "\"\"" -> TextNode.valueOf("");
      default -> NullNode.instance;
    };
  }
}
