package example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.step.Step;

/** Cuts the site's name off a title: "Emma | The Weir Library" becomes "Emma". */
public final class Clean implements Step {
  @Override
  public String name() {
    return "clean";
  }

  @Override
  public JsonNode apply(String id, JsonNode value) {
    if (!value.isTextual()) {
      return value;
    }
    int bar = value.textValue().lastIndexOf(" | ");
    return bar < 0 ? value : TextNode.valueOf(value.textValue().substring(0, bar));
  }
}
