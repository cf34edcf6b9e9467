package dev.weir.page.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.devtools.Tab;
import org.jspecify.annotations.Nullable;

/**
 * The functions of {@code page.js} in one document: the page's own, or that of a frame. For the
 * tab's thread alone. Any method throws {@link DevTools.CommandFailed} once the document has been
 * replaced.
 *
 * @param id the browser's handle on them
 */
record PageTools(Tab tab, String id) {
  static PageTools ofPage(Tab tab) {
    JsonNode tools = tab.evaluate("window.__weir");
    if (!tools.has("objectId")) {
      throw RenderException.permanent("the browser shows no document that scripts can run in");
    }
    return new PageTools(tab, tools.get("objectId").asText());
  }

  /** Those of the frame whose element has this place; null if it has no document. */
  @Nullable PageTools ofFrame(int place) {
    JsonNode element = invoke("element", Json.array().add(place), false);
    // Scripts cannot reach into another origin's frame, but the browser's own tools can.
    ObjectNode node =
        Json.object().put("objectId", element.path("objectId").asText()).put("pierce", true);
    JsonNode content = tab.call("DOM.describeNode", node).at("/node/contentDocument/backendNodeId");
    if (content.isMissingNode()) {
      return null;
    }
    String document =
        tab.call("DOM.resolveNode", Json.object().set("backendNodeId", content))
            .at("/object/objectId")
            .asText();
    JsonNode tools =
        tab.call(
                "Runtime.callFunctionOn",
                Json.object()
                    .put("objectId", document)
                    .put("functionDeclaration", "function () { return window.__weir; }"))
            .at("/result/objectId");
    return tools.isMissingNode() ? null : new PageTools(tab, tools.asText());
  }

  /** The arguments travel as data, never within a script. */
  JsonNode use(String tool, ArrayNode arguments) {
    return invoke(tool, arguments, true).path("value");
  }

  private JsonNode invoke(String tool, ArrayNode arguments, boolean byValue) {
    ObjectNode call =
        Json.object()
            .put("objectId", id)
            .put("functionDeclaration", "function (tool, values) { return this[tool](...values); }")
            .put("awaitPromise", true)
            .put("returnByValue", byValue);
    call.putArray("arguments")
        .add(Json.object().put("value", tool))
        .add(Json.object().set("value", arguments));
    JsonNode reply = tab.call("Runtime.callFunctionOn", call);
    if (reply.has("exceptionDetails")) {
      String error = reply.at("/exceptionDetails/exception/description").asText();
      throw RenderException.permanent(
          "the page's scripts keep Weir from reading it: "
              + UserObject.shorten(error.lines().findFirst().orElse("")));
    }
    return reply.path("result");
  }
}
