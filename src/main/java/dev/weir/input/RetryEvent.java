package dev.weir.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.Json;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.EventRedactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The event of a failure record. It is a type of its own since a page may have chosen its URL,
 * which must not count as one that the user named.
 */
@SuppressWarnings("unchecked") // Inherited: ObjectNode narrows the type of deepCopy.
public final class RetryEvent extends ObjectNode {
  private static final Set<String> AFTER_THE_GUARD =
      Set.of("robots", "connect", "tls", "timeout", "bad_response", "bad_document");

  /** What makes a request another one. Cookies count only as the session that a form began. */
  private static final Set<String> ESSENTIAL =
      Set.of("headers", "body", "password", "submit", "fill", "session");

  private final ObjectNode failure;
  private final boolean passedGuard;
  private final boolean lost;

  /** A record without an event gives one without a URL, so that it fails again and is counted. */
  RetryEvent(ObjectNode failure) {
    super(Json.MAPPER.getNodeFactory());
    this.failure = failure;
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
  public @Nullable String warning() {
    if (lost) {
      return "this failure has no event, so it will fail again; put a corrected event in its place";
    }
    if (omitted().contains("session")) {
      return "this page and any like it need the session that a form of their crawl began; run that crawl again, or give -H 'Cookie: …'";
    }
    return omitted().contains("cookies")
        ? "a failure record holds no cookies, so this page and any like it are loaded without those of the pages that led to them"
        : null;
  }

  /** The record that this event came in. */
  public JsonNode failure() {
    return failure;
  }

  /**
   * Puts back what the record had to leave out, as far as the command supplies it. If the event
   * still lacks some, it is marked so that admission refuses it, since another request's answer
   * would pass for this one's.
   *
   * @param usual the command's own query
   * @param headers the names that the command gives with {@code --header}
   */
  public void complete(@Nullable Query usual, Set<String> headers) {
    List<String> lacking = new ArrayList<>(omitted());
    lacking.retainAll(ESSENTIAL);
    if (lacking.isEmpty() || lost) {
      return;
    }
    if (usual != null) {
      ObjectNode whole = Json.object().set("extract", Json.read(usual.text()));
      if (EventRedactor.strip(whole).path("extract").equals(path("extract"))) {
        setAll(whole);
      }
    }
    List<String> back = secretsIn(this);
    lacking.removeAll(back);
    if (!headers.isEmpty() || back.contains("headers")) {
      lacking.removeAll(List.of("headers", "password"));
    }
    Stream<String> own = at("/request/headers").propertyStream().map(Map.Entry::getKey);
    if (Stream.concat(headers.stream(), own).anyMatch("Cookie"::equalsIgnoreCase)) {
      lacking.remove("session");
    }
    if (!lacking.isEmpty()) {
      lacking.forEach(putArray(Event.OMITTED)::add);
    }
  }

  private List<String> omitted() {
    return Json.texts(failure.path("omitted"));
  }

  /** A {@code fill} keeps its key when it loses its text, so an empty one is not back yet. */
  private static List<String> secretsIn(ObjectNode event) {
    boolean blank = event.findValuesAsText("with").stream().allMatch(String::isEmpty);
    return Json.texts(EventRedactor.strip(event).path(Event.OMITTED)).stream()
        .filter(name -> !(name.equals("fill") && blank))
        .toList();
  }

  /** Whether the record had no event. */
  public boolean lost() {
    return lost;
  }
}
