package dev.weir.page.site;

import dev.weir.document.text.Charsets;
import dev.weir.fetch.net.Proxies;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings for one host. It holds secrets, and is never stored.
 *
 * @param timeout null for that of the options
 * @param retryStatus statuses that are retried beside the usual ones
 * @param userAgent picks the group of robots.txt
 * @param headers by name, in any case
 * @param allowHttp secrets may go over plain HTTP
 */
public record Site(
    int perHost,
    Duration delay,
    @Nullable Duration timeout,
    int retries,
    Set<Integer> retryStatus,
    boolean ignoreRobots,
    String userAgent,
    Map<String, SettingValue> headers,
    Proxies proxies,
    @Nullable Query blockedIf,
    @Nullable String charset,
    Render render,
    @Nullable Login login,
    boolean allowHttp,
    boolean http2) {

  /** What the options alone say. */
  public static Site of(
      Politeness politeness,
      int retries,
      boolean ignoreRobots,
      String userAgent,
      Proxies proxies,
      boolean http2) {
    return new Site(
        politeness.perHost(),
        politeness.delay(),
        null,
        retries,
        Set.of(),
        ignoreRobots,
        userAgent,
        Map.of(),
        proxies,
        null,
        null,
        Render.OFF,
        null,
        false,
        http2);
  }

  /** A page's Content-Type, with the site's charset in place of its own. */
  public @Nullable String typeOf(@Nullable String contentType) {
    return charset == null ? contentType : Charsets.into(contentType, charset);
  }

  /** Whether a page without these settings would be the logged-out one. */
  public boolean hasCredentials() {
    return login != null
        || (!headers.isEmpty() && headers.values().stream().anyMatch(SettingValue::isSecret));
  }

  /** Whether this URL of the site must go without its secret headers or its session. */
  public boolean withholdsFrom(Url url) {
    return !allowHttp && !url.isFile() && !url.http().isHttps() && hasCredentials();
  }

  /** What the sites file gives this host and it could repeat. */
  public List<Secret> secrets() {
    return Stream.concat(
            headers.values().stream().flatMap(header -> header.secrets().stream()),
            login == null ? Stream.empty() : login.secrets().stream())
        .toList();
  }
}
