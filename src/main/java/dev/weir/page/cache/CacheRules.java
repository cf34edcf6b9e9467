package dev.weir.page.cache;

import dev.weir.fetch.http.Response;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import okhttp3.CacheControl;
import okhttp3.Headers;

/** What HTTP lets a cache do with a response (RFC 9111), whichever store holds it. */
final class CacheRules {
  private static final int LONGEST_VALIDATOR = 256;

  private CacheRules() {}

  /** Whether a response may be stored, once its reader is done with it. */
  static boolean mayStore(Response response) {
    int status = response.status();
    // A query may accept any status, but these say nothing of the page.
    boolean passing = status == 304 || status == 408 || status == 429 || status >= 500;
    return !passing
        && (!needsBody(response) || response.body().wasCopied())
        && !control(response.headers()).noStore()
        && !new StoredHead(status, response.headers()).lists("Vary", "*")
        && response.request().request().headers().entrySet().stream()
            .noneMatch(
                h ->
                    h.getKey().equalsIgnoreCase("Cache-Control")
                        && h.getValue().matches("(?i).*no-store.*"));
  }

  /**
   * Weir reads no body of a redirect, of an image that a crawl skips, or of a missing robots.txt.
   */
  static boolean needsBody(Response response) {
    return response.redirect() == null && !response.isSkipped() && response.failure() == null;
  }

  /** The headers that ask whether a stored response has changed; none if that cannot be asked. */
  static Map<String, String> conditions(StoredHead head) {
    Map<String, String> conditions = new HashMap<>();
    if (head.status() / 100 == 2) {
      HttpHeaders headers = head.headers();
      conditions.put("If-None-Match", headers.get("ETag", ""));
      // A page may change again within the second in which it was sent.
      String modified = headers.get("Last-Modified", "");
      conditions.put("If-Modified-Since", modified.equals(headers.get("Date")) ? "" : modified);
      conditions
          .values()
          .removeIf(value -> value.length() > LONGEST_VALIDATOR || !value.matches("[ -~]+"));
    }
    return conditions;
  }

  /** For how long the site says that a response holds. With no word, a tenth of its age. */
  static Duration lifetime(HttpHeaders headers) {
    CacheControl control = control(headers);
    long date = headers.getTimeMillis("Date", System.currentTimeMillis());
    if (control.noCache()) {
      return Duration.ZERO;
    } else if (control.maxAgeSeconds() >= 0) {
      return Duration.ofSeconds((long) control.maxAgeSeconds() - headers.getInt("Age", 0));
    }
    return Duration.ofMillis(
        headers.contains("Expires")
            ? headers.getTimeMillis("Expires", 0) - date
            : (date - headers.getTimeMillis("Last-Modified", date)) / 10);
  }

  static CacheControl control(HttpHeaders headers) {
    String all = String.join(",", headers.getAll("Cache-Control"));
    return CacheControl.parse(
        new Headers.Builder().addUnsafeNonAscii("Cache-Control", all).build());
  }
}
