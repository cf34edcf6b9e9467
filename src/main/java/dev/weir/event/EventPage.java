package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.url.Url;
import dev.weir.url.UrlPasswords;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A page that an event names: its own, or a file of its {@code join}. A user name and password in
 * the URL have moved to an Authorization header, so that they stay out of every output.
 *
 * @param place where it stands in the event; empty for the event's own page
 * @param named the URL as the event spelled it
 */
public record EventPage(
    String place,
    String named,
    Url url,
    Request request,
    @Nullable JsonNode extract,
    @Nullable String recipe,
    @Nullable String joinKey) {

  static EventPage parse(UserObject keys, String place) {
    String named = keys.text("url");
    if (named == null || named.isBlank()) {
      throw Fault.invalid(keys.place("url"), "is missing; name the page to load");
    }
    Url url = Url.parse(named);
    if (url == null) {
      throw Fault.invalid(
          keys.place("url"),
          "'%s' is not a URL; write a whole one, such as https://example.org/page"
              .formatted(UserObject.shorten(UrlPasswords.remove(named))));
    }

    JsonNode asked = keys.any("request");
    Request request = asked == null ? Request.GET : Request.parse(asked, keys.place("request"));
    String credentials = url.credentials();
    if (credentials != null) {
      url = url.withoutCredentials();
      named = url.toString();
      Map<String, String> headers = new LinkedHashMap<>();
      headers.put("Authorization", Request.basic(credentials));
      headers.putAll(request.headers());
      request = request.withHeaders(headers);
    }
    return new EventPage(
        place, named, url, request, keys.any("extract"), keys.text("recipe"), keys.text("joinKey"));
  }

  /** The place of one of this page's keys, for messages. */
  public String place(String key) {
    return place.isEmpty() ? key : place + "." + key;
  }
}
