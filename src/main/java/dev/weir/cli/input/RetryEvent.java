package dev.weir.cli.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The event of a failure record. It is a type of its own since a page may have chosen its URL,
 * which must not count as one that the user named.
 */
@SuppressWarnings("unchecked") // Inherited: ObjectNode narrows the type of deepCopy.
public final class RetryEvent extends ObjectNode {
  private static final Set<String> AFTER_THE_GUARD =
      Set.of("robots", "connect", "tls", "timeout", "bad_response", "bad_document");

  private final boolean passedGuard;
  private final boolean lost;
  private final String omitted;

  /** A record without an event gives one without a URL, so that it fails again and is counted. */
  RetryEvent(ObjectNode failure) {
    super(Json.MAPPER.getNodeFactory());
    omitted =
        failure
            .path("omitted")
            .valueStream()
            .map(JsonNode::asText)
            .collect(Collectors.joining(", "));
    String reason = failure.path("reason").asText();
    passedGuard =
        AFTER_THE_GUARD.contains(reason)
            || (failure.has("status") && !reason.equals("blocked_address"));
    if (failure.get("event") instanceof ObjectNode event && !event.isEmpty()) {
      lost = false;
      setAll(event);
    } else {
      lost = true;
      setAll(failure.deepCopy().retain("id", "keep"));
    }
  }

  /** Whether the failure shows that the address guard let its URL pass. */
  public boolean passedGuard() {
    return passedGuard;
  }

  /** What the user should know before the event is sent, or null. */
  @Nullable String warning() {
    if (lost) {
      return "this failure has no event, so it will fail again; put a corrected event in its place";
    }
    return omitted.isEmpty()
        ? null
        : "a failure record holds no secrets, so this event goes out without what it first had ("
            + UserObject.shorten(omitted)
            + "), and so do any like it; give headers with -H, and add the rest to the event";
  }

  /** Whether the record had no event. */
  public boolean lost() {
    return lost;
  }
}
