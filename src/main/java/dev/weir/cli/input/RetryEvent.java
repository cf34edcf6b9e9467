package dev.weir.cli.input;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.Set;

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

  /** A record without an event gives one without a URL, so that it fails again and is counted. */
  RetryEvent(ObjectNode failure) {
    super(Json.MAPPER.getNodeFactory());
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

  /** Whether the record had no event. */
  public boolean lost() {
    return lost;
  }
}
