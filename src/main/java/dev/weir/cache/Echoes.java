package dev.weir.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.site.Credentials;
import dev.weir.site.Login;
import dev.weir.site.Site;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * Finds a request's secrets in its response. Debug pages and redirects repeat them, and such a
 * response must not be stored.
 *
 * @param secrets as they are and percent-encoded, with one character for each byte
 */
record Echoes(List<String> secrets) {
  /** A shorter secret may turn up in a page by chance. */
  private static final int SHORTEST_SECRET = 6;

  /** A shorter cookie is mostly a setting, such as a language. */
  private static final int SHORTEST_SESSION = 16;

  private static final int CHUNK = 64 * 1024;

  /** The credentials that the user has given for this request, and the session of its login. */
  static Echoes ofCredentials(FetchRequest fetch, Site site, Cookies session) {
    List<String> found = new ArrayList<>();
    BiConsumer<String, String> header =
        (name, value) -> {
          if (name.equalsIgnoreCase("Cookie")) {
            sessions(Stream.of(value.split(";", -1))).forEach(found::add);
          } else if (Credentials.isOne(name, value)) {
            found.add(value.substring(value.lastIndexOf(' ') + 1));
          }
        };
    BiConsumer<String, String> field =
        (name, value) -> found.add(CacheKey.namesCredential(name) ? value : "");
    Request request = fetch.request();
    request.headers().forEach(header);
    site.headers().forEach((name, value) -> header.accept(name, value.text()));
    site.headers().values().forEach(value -> found.addAll(value.secrets()));
    Stream.of(request.form(), request.json())
        .filter(Objects::nonNull)
        .forEach(body -> body.forEachEntry((name, value) -> field.accept(name, value.asText())));
    HttpUrl url = fetch.url().http();
    found.add(url.password());
    // A page's own form also holds the site's tokens, which the next page repeats as a rule.
    HttpUrl sent =
        request.submitted() == null
            ? url
            : url.newBuilder().encodedQuery(request.submitted().query()).build();
    parameters(sent, name -> name.matches("(?i).*(passw|secret).*|pass|pwd?")).forEach(found::add);
    parameters(sent, name -> CacheKey.namesCredential(name) && !CacheKey.namesPlace(name))
        .filter(value -> value.length() >= SHORTEST_SESSION)
        .forEach(found::add);
    header.accept("Cookie", session.header(url, null));
    String basic = fetch.url().credentials();
    found.add(basic == null ? "" : Request.basic(basic).substring("Basic ".length()));
    Login login = site.login();
    if (login != null) {
      Json.read(login.form().text().getBytes(UTF_8))
          .path("submit")
          .forEachEntry(
              (name, place) ->
                  field.accept(
                      name, login.values().path(place.asText().replaceAll("[{}]", "")).asText()));
    }
    return of(found.stream());
  }

  /**
   * What a page may show, but its headers must not: its cookies, those of its login, and parameters
   * that are named like a credential.
   */
  static Echoes ofTokens(Response response, Cookies session) {
    HttpUrl url = response.url().http();
    Stream<String> cookies =
        Stream.of(response.cookies(), session)
            .flatMap(jar -> Stream.of(jar.header(url, null).split(";", -1)));
    return of(Stream.concat(sessions(cookies), parameters(url, CacheKey::namesCredential)));
  }

  private static Stream<String> parameters(HttpUrl url, Predicate<String> named) {
    return url.queryParameterNames().stream()
        .filter(named)
        .flatMap(name -> url.queryParameterValues(name).stream())
        .filter(Objects::nonNull);
  }

  private static Stream<String> sessions(Stream<String> pairs) {
    return pairs
        .map(pair -> pair.substring(pair.indexOf('=') + 1).strip())
        .filter(value -> value.length() >= SHORTEST_SESSION);
  }

  private static Echoes of(Stream<String> secrets) {
    return new Echoes(
        secrets
            .filter(secret -> secret.length() >= SHORTEST_SECRET)
            .flatMap(
                secret ->
                    Stream.of(
                        new String(secret.getBytes(UTF_8), ISO_8859_1),
                        URLEncoder.encode(secret, UTF_8)))
            .distinct()
            .toList());
  }

  boolean areIn(String text) {
    return secrets.stream().anyMatch(text::contains);
  }

  boolean areIn(InputStream body) throws IOException {
    int overlap = secrets.stream().mapToInt(String::length).max().orElse(0);
    String text = "";
    for (byte[] chunk = body.readNBytes(CHUNK); chunk.length > 0; chunk = body.readNBytes(CHUNK)) {
      text = text.substring(Math.max(0, text.length() - overlap)) + new String(chunk, ISO_8859_1);
      if (areIn(text)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return "(hidden)";
  }
}
