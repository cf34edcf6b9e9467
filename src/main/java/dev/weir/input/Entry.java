package dev.weir.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;

/**
 * One event.
 *
 * @param place where the user wrote it, such as {@code urls.csv:12}
 * @param isRow it is a table's row, whose other cells are in the event's {@code keep}
 */
public record Entry(ObjectNode event, String place, boolean isRow) {
  public Entry(ObjectNode event, String place) {
    this(event, place, false);
  }

  public static Entry ofUrl(String url, String place) {
    return new Entry(Json.object().put("url", url), place);
  }

  /** An item of a JSON or YAML file: a URL, an event, or a failure record to try again. */
  public static Entry ofItem(JsonNode item, String place) {
    if (item.isTextual()) {
      return ofUrl(item.textValue().strip(), place);
    }
    if (!(item instanceof ObjectNode object)) {
      throw new InputException(
          place + ": expected an event or a URL, not " + UserObject.kind(item));
    }
    if (!object.has("reason") || !(object.has("message") || object.has("event"))) {
      return new Entry(object, place);
    }
    return new Entry(new RetryEvent(object), place);
  }
}
