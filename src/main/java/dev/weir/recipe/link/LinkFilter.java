package dev.weir.recipe.link;

import dev.weir.recipe.value.Link;
import dev.weir.url.Url;
import dev.weir.url.Wildcard;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The patterns of {@code only} and {@code except}, in which {@code *} is any text. An empty {@code
 * only} admits all.
 */
public record LinkFilter(List<String> only, List<String> except) {
  public static final LinkFilter NONE = new LinkFilter(List.of(), List.of());

  /** A pattern that names a host, as its scheme and host, and the rest. */
  private static final Pattern WITH_HOST = Pattern.compile("(?is)([a-z*\\d+.-]++://[^/?#]*+)(.*)");

  public boolean isNone() {
    return only.isEmpty() && except.isEmpty();
  }

  /** For a link that is no HTTP URL, {@code url} is null and its text counts. */
  public boolean admits(@Nullable Url url, String text) {
    Predicate<String> fits =
        pattern -> url == null ? Wildcard.matches(pattern, text.strip()) : matches(pattern, url);
    return (only.isEmpty() || (url != null && only.stream().anyMatch(fits)))
        && except.stream().noneMatch(fits);
  }

  /** Whether a pattern that names a host asks for this URL, so that {@code next} may go there. */
  public boolean invites(Url url) {
    return only.stream().anyMatch(pattern -> namesHost(pattern, url) && matches(pattern, url));
  }

  /** Whether a redirect has led a link to where its {@code except} does not let it go. */
  public static boolean excepts(Link link, Url target) {
    return link.except().stream().anyMatch(pattern -> matches(pattern, target));
  }

  /** A pattern may be written with percent escapes or without. */
  private static boolean matches(String pattern, Url url) {
    HttpUrl http = url.http();
    String encoded =
        http.encodedPath() + (http.encodedQuery() == null ? "" : "?" + http.encodedQuery());
    String decoded =
        "/"
            + String.join("/", http.pathSegments())
            + (http.query() == null ? "" : "?" + http.query());
    Matcher parts = WITH_HOST.matcher(pattern);
    String wanted = pattern;
    // A star in the host must not run on into the path, where any site can spell the rest.
    if (parts.matches() && !parts.group(2).isEmpty()) {
      if (!namesHost(pattern, url)) {
        return false;
      }
      wanted = parts.group(1).toLowerCase(Locale.ROOT) + parts.group(2).replaceFirst("^(?!/)", "/");
    }
    String start = pattern.startsWith("/") ? "" : origin(url);
    return Wildcard.matches(wanted, start + encoded)
        || Wildcard.matches(wanted, start + decoded)
        || (parts.matches() && encoded.equals("/") && Wildcard.matches(wanted, start));
  }

  private static boolean namesHost(String pattern, Url url) {
    Matcher parts = WITH_HOST.matcher(pattern);
    if (!parts.matches()) {
      return false;
    }
    String site = parts.group(1).toLowerCase(Locale.ROOT);
    if (parts.group(2).isEmpty() && site.endsWith("*")) {
      // The star of https://example.org* means the path, and not example.org.evil.test.
      String name = site.replaceFirst("(?<=[a-z\\d\\]])\\*+$", "");
      return Wildcard.matches(name, origin(url)) || Wildcard.matches(name + ":*", origin(url));
    }
    return Wildcard.matches(site, origin(url));
  }

  private static String origin(Url url) {
    String whole = url.withoutCredentials().shown();
    return whole.substring(0, whole.indexOf('/', whole.indexOf("://") + "://".length()));
  }
}
