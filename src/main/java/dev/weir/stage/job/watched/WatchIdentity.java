package dev.weir.stage.job.watched;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.EventPage;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.stage.store.JobKeys;
import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * What tells a watched event from others with the same name and URL. The digests are stored, so the
 * way they are made must not change. They cover secrets, and never reach an output.
 *
 * @param request a digest of the request, the user, the recipe's name and the joined files
 * @param kept a digest of the values of {@code keep} that fill a template or are the watch's key
 * @param query a digest of the queries, which may be edited without making it another event
 * @param named the event names its variant itself, as the rounds of a schedule do
 */
public record WatchIdentity(String request, String kept, String query, boolean named) {
  private static final Set<String> IRRELEVANT_HEADERS =
      Set.of("user-agent", "referer", "accept-encoding");

  /**
   * The identity of a checked event.
   *
   * @param queries the text of all the event's queries
   * @param key the watch's key field
   */
  public static WatchIdentity of(Event event, String queries, @Nullable String key, boolean named) {
    ObjectNode kept = Json.object();
    event
        .keep()
        .forEachEntry(
            (name, value) -> {
              if (name.equals(key) || queries.contains("{" + name + "}")) {
                kept.set(name, value);
              }
            });
    ObjectNode query = Json.object().put("text", queries);
    if (queries.contains("$keep")) {
      query.set("keep", event.keep());
    }
    return new WatchIdentity(request(event), digest(kept), digest(query), named);
  }

  /** The {@link #request} of an event. */
  public static String request(Event event) {
    ObjectNode all = asked(event.source());
    event
        .join()
        .forEach(
            (name, file) ->
                all.withObjectProperty("join").set(name, asked(file).put("url", file.named())));
    return digest(all);
  }

  private static ObjectNode asked(EventPage page) {
    Request request = page.request();
    ObjectNode asked = request.toJson().put("recipe", page.recipe()).without("timeout");
    ObjectNode headers = asked.putObject("headers");
    request
        .headers()
        .forEach(
            (header, value) -> {
              String name = header.toLowerCase(Locale.ROOT);
              if (!IRRELEVANT_HEADERS.contains(name)) {
                headers.put(name, name.equals("authorization") ? user(value) : value);
              }
            });
    return asked;
  }

  /** A new password or a renewed JWT leaves the user the same. An opaque token is all there is. */
  private static String user(String authorization) {
    String[] parts = authorization.split("[ .]", -1);
    try {
      if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
        return new String(Base64.getDecoder().decode(parts[1]), UTF_8).split(":", 2)[0];
      } else if (parts.length == 4 && parts[0].equalsIgnoreCase("Bearer")) {
        JsonNode claims = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(parts[2]));
        return claims.has("sub") ? claims.path("iss") + " " + claims.get("sub") : authorization;
      }
      return authorization;
    } catch (IllegalArgumentException | IOException opaque) {
      return authorization;
    }
  }

  /** The order of an object's keys does not count. */
  private static String digest(JsonNode json) {
    ObjectWriter sorted = Json.MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);
    return HexFormat.of()
        .formatHex(JobKeys.digest(Uncheck.get(() -> sorted.writeValueAsString(json))));
  }
}
