package dev.weir.page.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.fetch.http.WebStorage;
import dev.weir.page.site.secret.Secret;
import dev.weir.url.Url;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a login has given beside cookies. Times are in nanoseconds.
 *
 * @param renewAt from then on, no page begins in the session
 * @param expiresAt from then on, an answer may be that for a stranger
 */
public record SessionTokens(
    Map<String, String> headers, OfApp app, List<Secret> secrets, long renewAt, long expiresAt) {
  static final SessionTokens NONE =
      new SessionTokens(Map.of(), OfApp.NONE, List.of(), Long.MAX_VALUE, Long.MAX_VALUE);

  private static final Pattern JWT = Pattern.compile("eyJ[\\w-]++\\.(eyJ[\\w-]++)\\.");

  /**
   * Storage also holds settings and ids, which links must keep. Under any name, only what is longer
   * than an id is secret.
   */
  private static final Pattern LONG_TOKEN =
      Pattern.compile("(?<![\\w.~+/=-])(?=[a-zA-Z_.~+/=-]*+\\d)[\\w.~+/=-]{40,}+");

  /** A key and its text, or a member of the JSON in such a text. */
  private static final Pattern NAMED =
      Pattern.compile("\"([^\"\\\\]{1,200}+)\\\\*+\": ?\\\\*+\"([^\\s\"\\\\{}]{8,}+)\\\\*+\"");

  private static final int MOST_IN_STORAGE = 100;
  private static final Duration LONGEST_MARGIN = Duration.ofMinutes(1);

  /**
   * What the scripts of a rendered login have made of its answer.
   *
   * @param authorizations by origin, the Authorization header that they send
   */
  public record OfApp(@Nullable WebStorage storage, Map<String, String> authorizations) {
    public static final OfApp NONE = new OfApp(null, Map.of());
  }

  /** For a request that Weir makes by itself, which an API must take for one of its app's. */
  public Map<String, String> headersFor(Url url) {
    String authorization = app.authorizations().get(url.origin());
    return headers.isEmpty() && authorization != null
        ? Map.of("Authorization", authorization)
        : headers;
  }

  /**
   * Finds the secrets among them, and how long they hold.
   *
   * @param source what the secrets are called
   * @param filledIn the values within the headers that the site has given
   * @param askedAt when the request left that may have made the tokens
   */
  public static SessionTokens of(
      String source, Map<String, String> headers, List<String> filledIn, OfApp app, long askedAt) {
    List<Secret> secrets = new ArrayList<>();
    headers.forEach(
        (name, value) -> secrets.addAll(Secret.inHeader(source + ".headers." + name, name, value)));
    for (String value : filledIn) {
      if (secrets.stream().noneMatch(known -> known.value().equals(value))) {
        secrets.addAll(Secret.inCookie(source + " token", Integer.toString(secrets.size()), value));
      }
    }
    app.authorizations()
        .values()
        .forEach(
            value ->
                secrets.addAll(
                    Secret.inHeader(
                        source + " app token " + secrets.size(), "Authorization", value)));
    WebStorage storage = app.storage();
    List<Map.Entry<String, JsonNode>> stored =
        storage == null ? List.of() : storage.items().toList();
    stored.stream()
        .sorted(Comparator.comparing(item -> !Secret.isCredential(item.getKey())))
        .flatMap(SessionTokens::tokensIn)
        .limit(MOST_IN_STORAGE)
        .forEach(
            token -> secrets.add(new Secret(source + " storage token " + secrets.size(), token)));
    Duration life =
        Stream.of(
                headers.values().stream(),
                app.authorizations().values().stream(),
                stored.stream().map(item -> item.getValue().asText()))
            .flatMap(texts -> texts)
            .flatMap(text -> JWT.matcher(text).results())
            .flatMap(token -> lifeOf(token.group(1)).stream())
            .min(Comparator.naturalOrder())
            .orElse(null);
    if (life == null) {
      return new SessionTokens(headers, app, secrets, Long.MAX_VALUE, Long.MAX_VALUE);
    }
    long expiresAt = askedAt + life.toNanos();
    return new SessionTokens(
        headers,
        app,
        secrets,
        expiresAt - Math.min(life.toNanos() / 5, LONGEST_MARGIN.toNanos()),
        expiresAt);
  }

  private static Stream<String> tokensIn(Map.Entry<String, JsonNode> item) {
    String text = item.getValue().asText();
    return Stream.concat(
            NAMED
                .matcher(
                    "\"%s\":\"%s\" %s"
                        .formatted(item.getKey(), text.replaceAll("^\"|\"$", ""), text))
                .results()
                .filter(named -> Secret.isCredential(named.group(1)))
                .map(named -> named.group(2)),
            LONG_TOKEN.matcher(text).results().map(MatchResult::group))
        .distinct();
  }

  /**
   * How long a JSON Web Token is sure to hold. Many sites answer one that has run out as they do a
   * stranger, with a 200 and an empty list.
   */
  private static Optional<Duration> lifeOf(String encodedClaims) {
    JsonNode claims;
    try {
      claims = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(encodedClaims));
    } catch (IOException | IllegalArgumentException noToken) {
      return Optional.empty();
    }
    long end = claims.path("exp").asLong();
    long byOwnClock = end - Instant.now().getEpochSecond();
    long granted = claims.has("iat") ? end - claims.get("iat").asLong() : byOwnClock;
    // The site's clock may differ, and it may hand out a token that it made earlier.
    long seconds = byOwnClock > 1 && byOwnClock < granted - 1 ? byOwnClock : granted;
    // Its times are cut to whole seconds.
    return seconds > 1 && seconds < Duration.ofDays(365).toSeconds()
        ? Optional.of(Duration.ofSeconds(seconds - 1))
        : Optional.empty();
  }

  /** Leaves out the values. */
  @Override
  public String toString() {
    return "(hidden)";
  }
}
