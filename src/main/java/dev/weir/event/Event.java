package dev.weir.event;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A checked URL event, apart from its {@link JobOptions}. */
public record Event(EventPage source, ObjectNode keep, Map<String, EventPage> join) {
  /**
   * Under this key, an event without secrets lists what was removed from it. The list travels with
   * the event, and stands beside it in the failure record. An event that comes in with the key
   * still lacks those parts, and is refused.
   */
  public static final String OMITTED = "$omitted";

  /** The longest id, in characters. */
  public static final int MAX_ID = 4096;

  /** The most files that an event joins to its own. */
  private static final int MAX_JOINED = 32;

  private static final List<String> KEYS = EventKey.names(false);
  private static final ObjectReader READER =
      Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

  /** Reads a record's value as an object that is not yet checked. A bare URL becomes its url. */
  public static ObjectNode read(byte @Nullable [] value) {
    String text = value == null ? "" : text(value).strip();
    if (text.isEmpty()) {
      throw Fault.invalid("", "the record has no value; send a URL or a JSON object");
    }
    if ("{[\"".indexOf(text.charAt(0)) < 0) {
      if (text.chars().anyMatch(c -> c < ' ')) {
        throw Fault.invalid(
            "", "the value holds line breaks or binary data; send one URL or JSON object a record");
      }
      return Json.object().put("url", text);
    }
    try {
      JsonNode json = READER.readTree(text);
      if (json instanceof ObjectNode object) {
        return object;
      }
      if (json.isTextual()) {
        return Json.object().put("url", json.textValue());
      }
      throw Fault.invalid("", "the value is a list; send one URL or JSON object a record");
    } catch (JacksonException e) {
      // The parser's message goes on to quote the input, which may be a secret.
      String what = e.getOriginalMessage().split(" ?['(:]", 2)[0];
      JsonLocation at = e.getLocation();
      String where =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      throw Fault.invalid("", "the value is not valid JSON" + where + ": " + what);
    }
  }

  private static String text(byte[] value) {
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw Fault.invalid("", "the value is not UTF-8 text; send a URL or a JSON object");
    }
  }

  /** The id under this key, such as {@code id} or {@code cancel}, or null if there is none. */
  public static @Nullable String id(ObjectNode json, String key) {
    JsonNode id = json.get(key);
    if (id == null || id.isNull()) {
      return null;
    }
    if (!id.isTextual() && !id.isIntegralNumber()) {
      throw Fault.invalid(key, "must be a string or a whole number, not " + UserObject.kind(id));
    }
    if (id.asText().length() > MAX_ID) {
      throw Fault.invalid(key, "is longer than the limit of " + MAX_ID + " characters");
    }
    return id.asText();
  }

  /** Checks an event's keys and values. Its queries are compiled elsewhere. */
  public static Event parse(ObjectNode json) {
    if (json.has(OMITTED)) {
      throw Fault.invalid(
          "",
          "the failure record left out the request's "
              + Json.texts(json.path(OMITTED)).stream()
                  .map(UserObject::shorten)
                  .collect(Collectors.joining(" and "))
              + "; put that back into its event, or give headers with -H");
    }
    UserObject keys = new UserObject(json, "", KEYS);
    EventPage source = EventPage.parse(keys, "");
    ObjectNode keep = keys.object("keep");
    return new Event(source, keep == null ? Json.object() : keep, join(keys, source));
  }

  private static Map<String, EventPage> join(UserObject keys, EventPage main) {
    ObjectNode files = keys.object("join");
    if (files == null || files.isEmpty()) {
      if (main.joinKey() != null) {
        throw Fault.invalid("joinKey", "has no use without join; add join or remove joinKey");
      }
      return Map.of();
    }
    if (files.size() > MAX_JOINED) {
      throw Fault.invalid("join", "names more than the limit of " + MAX_JOINED + " files");
    }
    Map<String, EventPage> join = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> file : files.properties()) {
      String place = "join." + UserObject.shorten(file.getKey());
      join.put(
          file.getKey(),
          EventPage.parse(new UserObject(file.getValue(), place, EventKey.names(true)), place));
    }
    return join;
  }
}
