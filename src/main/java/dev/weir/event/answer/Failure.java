package dev.weir.event.answer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import org.jspecify.annotations.Nullable;

/**
 * An event or a page that gave no answer.
 *
 * @param url null if the event named none
 * @param status the HTTP status, or 0 if none arrived
 * @param event one that would try the page again, without secrets
 */
public record Failure(
    String id,
    @Nullable String url,
    Reason reason,
    int status,
    String message,
    int attempts,
    ObjectNode keep,
    @Nullable ObjectNode event) {

  /** A failure for which no page can be named, and no event would try again. */
  public static Failure withoutPage(String id, Reason reason, String message) {
    return new Failure(id, null, reason, 0, message, 0, Json.object(), null);
  }

  public Failure with(ObjectNode newKeep, @Nullable ObjectNode newEvent) {
    return new Failure(id, url, reason, status, message, attempts, newKeep, newEvent);
  }

  /** The failure that takes the place of a result. */
  public static Failure of(Result result, Fault fault, @Nullable ObjectNode event) {
    return new Failure(
        result.id(),
        result.url(),
        fault.reason(),
        result.status(),
        fault.getMessage(),
        1,
        result.keep(),
        event);
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("id", id).put("url", url).put("reason", reason.json());
    if (status != 0) {
      json.put("status", status);
    }
    json.put("message", message).put("attempts", attempts);
    if (!keep.isEmpty()) {
      json.set("keep", keep);
    }
    if (event != null) {
      ObjectNode again = Json.object().setAll(event);
      JsonNode omitted = again.remove(Event.OMITTED);
      json.set("event", again);
      if (omitted != null && omitted.isArray()) {
        json.set("omitted", omitted);
      }
    }
    return json;
  }

  /** A failure record as one line for people. */
  public static String line(JsonNode failure) {
    String message = failure.path("message").asText("");
    return "failed: %s: %s (%s)"
        .formatted(
            UserObject.shorten(subject(failure)),
            message.length() > 1000 ? UserObject.shorten(message) : message,
            failure.path("reason").asText());
  }

  /** The page that a result or a failure is about or, for an event that named none, its id. */
  public static String subject(JsonNode record) {
    String url = record.path("url").asText("");
    return url.isEmpty() ? record.path("id").asText("") : url;
  }
}
