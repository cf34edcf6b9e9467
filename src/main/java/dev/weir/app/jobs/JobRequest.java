package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.stage.store.JobKeys;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events of a new job, or further ones for an existing job, as a client has written them.
 *
 * @param id null if the client has left that to Weir
 * @param events by their place in the request, such as {@code events[3]} or {@code line 4}
 * @param digest of all that the client sent
 */
public record JobRequest(@Nullable String id, Map<String, ObjectNode> events, String digest) {
  public static final int MOST_EVENTS = 10_000;

  private static final String CURL =
      "; curl -d drops the line ends of a file, and --data-binary keeps them";

  /** A second URL after a slash or in a query may be meant, as in an archive's links. */
  private static final Pattern JOINED_URLS =
      Pattern.compile("https?://[^\\s?]{1,2000}?[^\\s/=?]https?://");

  /**
   * Reads {@code {"id", "events"}}, one event, or a line for each. A mistake throws a {@link
   * Fault}.
   *
   * @param givenId from outside the body
   */
  public static JobRequest parse(byte[] body, @Nullable String givenId) {
    Map<String, ObjectNode> events = new LinkedHashMap<>();
    String id = givenId;
    if (JOINED_URLS.matcher(new String(body, StandardCharsets.ISO_8859_1)).lookingAt()) {
      throw Fault.invalid(
          "",
          "the body looks like several URLs on one line"
              + CURL
              + ". If it is one, send it as JSON");
    }
    ObjectNode whole = wholeOrNull(body);
    if (whole == null) {
      readLines(body, events);
    } else if (whole.has("events") || !whole.has("url")) {
      JsonNode list = new UserObject(whole, "", List.of("id", "events")).any("events");
      if (list == null || !list.isArray()) {
        throw Fault.invalid("events", "must be a list of events or URLs");
      }
      id = agreed(id, whole, "");
      for (JsonNode event : list) {
        add(events, "events[" + events.size() + "]", () -> event(event));
      }
    } else {
      events.put("line 1", whole);
    }
    if (events.isEmpty()) {
      throw Fault.invalid("events", "is empty; send at least one");
    }
    for (Map.Entry<String, ObjectNode> event : events.entrySet()) {
      id = agreed(id, event.getValue(), event.getKey());
    }
    return new JobRequest(
        id == null ? null : Jobs.checkId(id, "id"),
        events,
        HexFormat.of().formatHex(JobKeys.digest(new String(body, StandardCharsets.ISO_8859_1))));
  }

  /** Null if the body has a value on each line. */
  private static @Nullable ObjectNode wholeOrNull(byte[] body) {
    try {
      return Event.read(body);
    } catch (Fault notOneValue) {
      String first = lines(body).filter(line -> !line.isBlank()).findFirst().orElse(null);
      if (first == null) {
        throw Fault.invalid("", "the body is empty; send {\"events\": […]}, or one event a line");
      } else if (first.strip().startsWith("[")) {
        throw Fault.invalid(
            "", "the body is a list; send it as {\"events\": […]}, or one event a line");
      } else if (first.strip().matches("(?s)\\{(\\s*\"(id|events)\".*[^}])?")
          || lines(body).count() == 1) {
        throw notOneValue.getMessage().endsWith("Trailing token")
            ? Fault.invalid("", "the body has several values on one line" + CURL)
            : notOneValue;
      }
      return null;
    }
  }

  /** One character for each byte, so that a line's bytes can be had back. */
  private static Stream<String> lines(byte[] body) {
    return new String(body, StandardCharsets.ISO_8859_1).lines();
  }

  private static void readLines(byte[] body, Map<String, ObjectNode> events) {
    Iterator<String> lines = lines(body).iterator();
    for (long number = 1; lines.hasNext(); number++) {
      String line = lines.next();
      if (!line.isBlank()) {
        add(events, "line " + number, () -> Event.read(line.getBytes(StandardCharsets.ISO_8859_1)));
      }
    }
  }

  private static ObjectNode event(JsonNode json) {
    if (json instanceof ObjectNode object) {
      return object;
    } else if (!json.isTextual()) {
      throw Fault.invalid("", "must be an event or a URL, not " + UserObject.kind(json));
    }
    return Json.object().put("url", json.textValue());
  }

  private static void add(
      Map<String, ObjectNode> events, String place, Supplier<ObjectNode> event) {
    if (events.size() == MOST_EVENTS) {
      throw new Fault(
          Reason.TOO_LARGE,
          "a request has up to %s events; send the others in further requests with the same id"
              .formatted(MOST_EVENTS));
    }
    try {
      events.put(place, event.get());
    } catch (Fault fault) {
      throw at(place, fault);
    }
  }

  private static @Nullable String agreed(@Nullable String id, ObjectNode json, String place) {
    try {
      String own = Event.id(json, "id");
      if (own != null && id != null && !own.equals(id)) {
        throw Fault.invalid(
            "id", "differs from the job's; all its events have one id, so put this one in keep");
      }
      return own != null ? own : id;
    } catch (Fault fault) {
      throw at(place, fault);
    }
  }

  /** An event's fault, with the event's place before its own. */
  static Fault at(String place, Fault fault) {
    String message = fault.getMessage();
    boolean ofKey = place.endsWith("]") && message.matches("(?s)[^\\s:]+: .*");
    return ofKey ? Fault.invalid("", place + "." + message) : Fault.invalid(place, message);
  }
}
