package dev.weir.page.cache;

import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.page.site.Login;
import dev.weir.page.site.secret.Secret;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A precaution of the cache, for values whose origin cannot tell whether they are a {@link Secret}:
 * the parameters of an event's own URL and body, and the tokens that a site hands out. A name can
 * only keep more off the disk.
 */
final class TokenNames {
  /** Part of the stored format, since it decides how a URL enters its {@link CacheKey}. */
  private static final Pattern PARAMETER =
      Pattern.compile(
          "(?i).*(auth(?!or\\b)|cookie|key\\b|token|secret|session|passw|credential|signature|jwt|[cx]srf|\\bsid\\b).*|pass|pwd?|pin|sig|otp");

  private static final Pattern PASSWORD = Pattern.compile("(?i).*(passw|secret).*|pass|pwd?");
  private static final Pattern HEADER =
      Pattern.compile(
          "(?i).*(cookie|token|secret|session|passw|jwt|[cx]srf|auth(orization|\\b)|(api|access)-?key).*");

  /** Such as pageToken, which stands for a place in a list. */
  private static final Pattern PLACE =
      Pattern.compile("(?i).*(page|next|cursor|continuation).*(token|key).*");

  private static final int SHORTEST = 6;

  /**
   * A shorter parameter such as {@code key} or {@code session} mostly names what the page is about.
   */
  private static final int SHORTEST_IN_A_BODY = 16;

  private TokenNames() {}

  static boolean isParameter(String name) {
    return PARAMETER.matcher(name.replace('_', '-')).matches();
  }

  /** Whether a response hands out a cookie or a token in this header. */
  static boolean isHeader(String name) {
    return HEADER.matcher(name).matches() && !PLACE.matcher(name).matches();
  }

  private static boolean isToken(String name) {
    return isParameter(name) && !PLACE.matcher(name).matches();
  }

  static boolean areIn(Url url) {
    return url.credentials() != null
        || url.http().queryParameterNames().stream().anyMatch(TokenNames::isToken);
  }

  /** The values to look for in a response's body, or else in its headers. */
  static List<Secret> valuesOf(FetchRequest fetch, @Nullable Login login, boolean forBody) {
    List<Secret> found = new ArrayList<>();
    BiConsumer<String, String> given =
        (name, value) -> {
          if (isToken(name) && value.length() >= SHORTEST) {
            found.add(new Secret(name, value));
          }
        };
    BiConsumer<String, String> parameter =
        (name, value) -> {
          if (!forBody
              || value.length() >= SHORTEST_IN_A_BODY
              || PASSWORD.matcher(name).matches()) {
            given.accept(name, value);
          }
        };
    Request request = fetch.request();
    Stream.of(request.form(), request.json())
        .filter(Objects::nonNull)
        .forEach(body -> body.forEachEntry((name, value) -> given.accept(name, value.asText())));
    if (login != null) {
      login.fields().forEach(given);
    }
    if (request.submitted() != null) {
      request.submitted().fields().forEach(field -> parameter.accept(field.name(), field.value()));
    }
    HttpUrl url = fetch.url().http();
    for (int i = 0; i < url.querySize(); i++) {
      parameter.accept(
          url.queryParameterName(i), Objects.requireNonNullElse(url.queryParameterValue(i), ""));
    }
    return found;
  }
}
