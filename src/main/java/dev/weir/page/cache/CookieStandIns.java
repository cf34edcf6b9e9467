package dev.weir.page.cache;

import dev.weir.fetch.http.Cookies;
import dev.weir.url.Url;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.Cookie;

/**
 * No cookie is stored, but the pages behind one must still be found offline. So a stored response
 * sets a stand-in, whose value is the fingerprint of the real one. Both lead to the same key.
 */
public record CookieStandIns(Fingerprints fingerprints) {
  private static final String PREFIX = "weir-stand-in-";
  private static final Pattern LIFETIME = Pattern.compile("(?i);\\s*(expires|max-age)\\s*=[^;]*");

  /** Whether the jar has come from stored responses, and so is of no use with the site itself. */
  public static boolean areIn(Cookies jar) {
    return jar.items().stream().anyMatch(cookie -> cookie.value().startsWith(PREFIX));
  }

  /** Turns {@code name=value} into its stand-in, and leaves a stand-in as it is. */
  String of(String pair) {
    String[] parts = pair.split("=", 2);
    String value = parts.length == 2 ? parts[1].trim() : "";
    return (parts.length == 2 ? parts[0].trim() : "")
        + "="
        + (value.startsWith(PREFIX) ? value : PREFIX + fingerprints.of(value));
  }

  /** The same for Set-Cookie lines. A stand-in never expires, unless its line deletes a cookie. */
  List<String> ofLines(Url from, List<String> lines) {
    return lines.stream().map(line -> ofLine(from, line)).toList();
  }

  private String ofLine(Url from, String line) {
    int end = (line + ";").indexOf(';');
    String pair = of(line.substring(0, end));
    String attributes = line.substring(end);
    Cookie cookie = Cookie.parse(from.http(), pair + attributes);
    boolean deletes = cookie != null && cookie.expiresAt() <= System.currentTimeMillis();
    return pair + (deletes ? attributes : LIFETIME.matcher(attributes).replaceAll(""));
  }
}
