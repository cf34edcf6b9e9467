package dev.weir.stage.watch.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.weir.recipe.value.Drafts;
import java.util.Comparator;
import java.util.Objects;

/** Says when a watch takes two values for equal, and when it takes one for blank. */
final class ValueRules {
  private static final Comparator<JsonNode> NUMBERS_BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  private ValueRules() {}

  static boolean same(JsonNode a, JsonNode b) {
    return a.equals(NUMBERS_BY_VALUE, b);
  }

  /** Whether nothing in it, at any depth, has a value. */
  static boolean isBlank(JsonNode value) {
    return value.isContainerNode()
        ? value.valueStream().allMatch(ValueRules::isBlank)
        : Drafts.isEmpty(value);
  }

  /** A field that is left out is the same as one that is null. */
  static JsonNode field(JsonNode object, String name) {
    return Objects.requireNonNullElse(object.get(name), NullNode.getInstance());
  }
}
