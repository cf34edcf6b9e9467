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

  /** The credentials that the user has given for this request. */
  static Echoes ofCredentials(FetchRequest fetch, Site site) {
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

  /** The cookies that a response leaves its page with, and those of its login. */
  static Echoes ofCookies(Response response, Cookies session) {
    return of(
        sessions(
            Stream.of(response.cookies(), session)
                .flatMap(
                    jar -> Stream.of(jar.header(response.url().http(), null).split(";", -1)))));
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
    for (byte[] chunk; (chunk = body.readNBytes(CHUNK)).length > 0; ) {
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
