package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.url.Url;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes an event fit for an output topic. It also works on events that are not valid. */
public final class Secrets {
  /** As in a browser, any run of slashes and backslashes may follow the scheme, or none. */
  private static final Pattern USER_INFO =
      Pattern.compile("(?i)^([^/?#]*//|\\s*https?:[/\\\\\\s]*+)[^/?#]*@");

  /** In what is no URL, the scheme may be missing, and a password may hold / ? or #. */
  private static final Pattern LOOSE_USER_INFO =
      Pattern.compile("(?s)^((?:[^:/]*+:[/\\\\]++)?+)[^:/?#]*+:.*@");

  private Secrets() {}

  /**
   * A copy of the event with no header, body or password at any depth. A key that Weir does not
   * know may be a misspelt place for a secret, so it stays with a null value.
   */
  public static ObjectNode strip(JsonNode event) {
    ObjectNode copy = Json.object();
    for (Map.Entry<String, JsonNode> entry : event.properties()) {
      String key = entry.getKey();
      JsonNode value = entry.getValue();
      switch (key) {
        case "extract" -> copy.set(key, query(value));
        case "url", "request" -> copyTarget(key, value, copy);
        case "join" -> {
          ObjectNode files = copy.putObject(key);
          value.properties().forEach(file -> files.set(file.getKey(), strip(file.getValue())));
        }
        default -> copy.set(key, Event.KEYS.contains(key) ? value : null);
      }
    }
    return copy;
  }

  /** The text of a URL, valid or not, without {@code user:password@}. */
  public static String withoutPassword(String url) {
    if (url.indexOf('@') < 0) {
      return url;
    }
    String loose = Url.parse(url) == null ? LOOSE_USER_INFO.matcher(url).replaceFirst("$1") : url;
    return USER_INFO.matcher(loose).replaceFirst("$1");
  }

  private static JsonNode query(JsonNode query) {
    if (query.isArray()) {
      return Json.MAPPER.createArrayNode().addAll(query.valueStream().map(Secrets::query).toList());
    }
    if (!query.isObject()) {
      return query;
    }
    ObjectNode copy = Json.object();
    for (Map.Entry<String, JsonNode> entry : query.properties()) {
      String key = entry.getKey();
      JsonNode value = entry.getValue();
      switch (key) {
        case "follow", "next" -> copy.set(key, query(value));
        case "url", "request" -> copyTarget(key, value, copy);
        case "fields", "keep" -> {
          ObjectNode fields = copy.putObject(key);
          value.properties().forEach(field -> fields.set(field.getKey(), query(field.getValue())));
        }
        default ->
            copy.set(
                key, QueryKeys.PART.contains(key) || QueryKeys.NEXT.contains(key) ? value : null);
      }
    }
    return copy;
  }

  private static void copyTarget(String key, JsonNode value, ObjectNode copy) {
    if (key.equals("url")) {
      copy.put(key, withoutPassword(value.asText()));
    } else if (value instanceof ObjectNode request) {
      ObjectNode safe = request.deepCopy().retain("method", "timeout");
      if (!safe.has("method")
          && (request.has("body") || request.has("json") || request.has("form"))) {
        safe.put("method", "POST");
      }
      if (!safe.isEmpty()) {
        copy.set(key, safe);
      }
    }
  }
}
