package dev.weir.page.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.page.site.Login;
import dev.weir.page.site.Site;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.Url;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * Names a request by all that it sends, so a response is never given to a request that differs in a
 * header that it may vary by. There are two exceptions. A login counts by its settings, since its
 * cookies differ from run to run. The Referer depends on the order of a crawl, so it counts only
 * for a response whose Vary names it.
 *
 * @param hash 64 hexadecimal digits
 * @param target the URL for the record, without whatever may be a credential
 * @param variant what the hash leaves out, and only some responses depend on: on disk the
 *     fingerprint of the Referer, and in memory the cookies
 */
public record CacheKey(String hash, String target, String variant) {
  /** These need no key file. The list is part of the stored format. */
  private static final Set<String> PUBLIC = Set.of("accept", "accept-language", "user-agent");

  /** What may be secret enters by its fingerprint, so a request with none needs no key file. */
  static CacheKey of(FetchRequest fetch, Site site, boolean robots, CookieStandIns standIns) {
    Request request = fetch.request();
    Url url = fetch.url().withoutFragment();
    String target = target(url);
    ArrayNode open = Json.object().arrayNode();
    ObjectNode secret = request.with(Map.of(), null).toJson();
    secret.remove("method");
    open.add(robots).add(request.method()).add(target).add(site.userAgent());
    // A download asks for another Accept-Encoding.
    open.add(fetch.delivery() == FetchRequest.Delivery.DOWNLOAD);
    if (!target.equals(url.http().toString())) {
      secret.put("url", url.http().toString());
    }
    Map<String, String> headers = new TreeMap<>();
    site.headers().forEach((name, value) -> headers.put("site " + lower(name), value.text()));
    request.headers().forEach((name, value) -> headers.put(lower(name), value));
    String referrer = Objects.requireNonNullElse(headers.remove("referer"), "");
    headers.forEach(
        (name, value) -> {
          if (PUBLIC.contains(name)) {
            open.add(name + ": " + value);
          } else {
            secret.put("header " + name, value);
          }
        });
    Login login = site.login();
    if (login != null) {
      ArrayNode settings =
          secret
              .putArray("login")
              .add(login.url().http().toString())
              .add(login.recipe().text())
              .add(login.values());
      settings.add(login.loggedIn() == null ? "" : login.loggedIn().text());
      if (!login.request().equals(Request.GET) || !login.headers().isEmpty()) {
        settings.add(login.request().toJson()).add(login.headers().toString());
      }
    }
    Stream.of(fetch.cookies().header(url.http(), null).split("; ", -1))
        .filter(pair -> !pair.isEmpty())
        .map(standIns::of)
        .sorted()
        .forEach(open::add);
    Fingerprints fingerprints = standIns.fingerprints();
    open.add(secret.isEmpty() ? "" : fingerprints.of(secret.toString()));
    return new CacheKey(digest(open.toString()), target, fingerprints.of(referrer));
  }

  private static String target(Url url) {
    HttpUrl http = url.withoutCredentials().http();
    HttpUrl.Builder target = http.newBuilder();
    http.queryParameterNames().stream()
        .filter(TokenNames::isParameter)
        .forEach(target::removeAllQueryParameters);
    return target.toString();
  }

  /**
   * The same request, at the end of a temporary redirect from another. Many sites note in the
   * session what was asked for, and then show it under one URL.
   */
  public CacheKey after(CacheKey first) {
    return new CacheKey(digest(hash + first.hash), target, variant);
  }

  private static String digest(String text) {
    return HexFormat.of().formatHex(JobKeys.sha256().digest(text.getBytes(UTF_8)));
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
