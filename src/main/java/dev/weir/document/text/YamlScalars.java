package dev.weir.document.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.events.ScalarEvent;

/** Which type a YAML scalar has for Weir: 00123 and "no" are texts, unlike in YAML 1.1. */
public final class YamlScalars {
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?");

  private YamlScalars() {}

  public static JsonNode value(ScalarEvent scalar) {
    String text = scalar.getValue();
    String tag = scalar.getTag();
    if (!scalar.isPlain() || (tag != null && tag.endsWith(":str"))) {
      return TextNode.valueOf(text);
    }
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> NullNode.getInstance();
      case "true", "True", "TRUE" -> BooleanNode.TRUE;
      case "false", "False", "FALSE" -> BooleanNode.FALSE;
      // A number only if it would be written again just as it was typed.
      default ->
          NUMBER.matcher(text).matches() && new BigDecimal(text).toString().equals(text)
              ? Json.read(text)
              : TextNode.valueOf(text);
    };
  }
}
