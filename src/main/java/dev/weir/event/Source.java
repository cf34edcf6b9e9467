package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.url.Url;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A page that an event names: its own, or a file of its {@code join}. A user name and password in
 * the URL have moved to an Authorization header, so that they stay out of every output.
 *
 * @param place where it stands in the event; empty for the event's own page
 * @param named the URL as the event spelled it
 */
public record Source(
    String place,
    String named,
    Url url,
    Request request,
    @Nullable JsonNode extract,
    @Nullable String recipe,
    @Nullable String joinKey) {

  static final List<String> KEYS = List.of("url", "extract", "recipe", "request", "joinKey");

  static Source parse(Keys keys, String place) {
    String named = keys.text("url");
    if (named == null || named.isBlank()) {
      throw Fault.invalid(keys.place("url"), "is missing; name the page to load");
    }
    Url url = Url.parse(named);
    if (url == null) {
      throw Fault.invalid(
          keys.place("url"),
          "'"
              + Keys.shorten(Secrets.withoutPassword(named))
              + "' is not a URL; write a whole one, such as https://example.org/page");
    }
    if (keys.has("extract") && keys.has("recipe")) {
      throw Fault.invalid(keys.place("recipe"), "conflicts with extract; keep one of them");
    }
    JsonNode asked = keys.any("request");
    Request request = asked == null ? Request.GET : Request.parse(asked, keys.place("request"));
    String credentials = url.credentials();
    if (credentials != null) {
      url = url.withoutCredentials();
      named = url.toString();
      Map<String, String> headers = new LinkedHashMap<>();
      headers.put(
          "Authorization",
          "Basic "
              + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8)));
      headers.putAll(request.headers());
      request = request.withHeaders(headers);
    }
    return new Source(
        place, named, url, request, keys.any("extract"), keys.text("recipe"), keys.text("joinKey"));
  }

  /** The place of one of this source's keys, for messages. */
  public String place(String key) {
    return place.isEmpty() ? key : place + "." + key;
  }
}
