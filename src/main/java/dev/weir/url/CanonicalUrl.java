package dev.weir.url;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * One text for all the URLs that name the same page. It only tells pages apart, and is never
 * requested. A mistake here drops a page without a word, so each rule must be nearly certain.
 */
public final class CanonicalUrl {
  /** The parameters in which web frameworks carry a session when there may be no cookies. */
  private static final String SESSION =
      "jsessionid|phpsessid|aspsessionid[a-z]*|cfid|cftoken|oscsid|zenid";

  private static final Pattern SESSION_IN_QUERY = Pattern.compile("(?i)(" + SESSION + ")=.*");
  private static final Pattern NO_CONTENT =
      Pattern.compile(
          "(?i)(utm_\\w+|gclid|gclsrc|gbraid|wbraid|dclid|gad_source|srsltid|_ga|_gl|fbclid|igshid|msclkid"
              + "|twclid|ttclid|yclid|mc_cid|mc_eid|_hsenc|_hsmi|mkt_tok"
              + "|"
              + SESSION
              + ")(=.*)?");

  /** Java's and ASP.NET's sessions without cookies. */
  private static final Pattern SESSION_IN_PATH =
      Pattern.compile("(?i);jsessionid=[^/;]*|/\\(S\\(\\p{Alnum}{24}\\)\\)(?=/)");

  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private CanonicalUrl() {}

  /**
   * Leaves out the fragment and the parameters for tracking and sessions, and sorts the rest by
   * name.
   */
  public static String of(Url url) {
    return url.isFile() ? url.toString() : url.origin() + rest(url.http());
  }

  /** The same for a text, which stays as it is if it is no URL. */
  public static String of(String text) {
    Url url = Url.parse(text);
    return url == null ? text : of(url);
  }

  /** Also ignores the scheme and a {@code www}, for the crawl of one site. */
  public static String withinSite(Url url) {
    if (url.isFile()) {
      return url.toString();
    }
    HttpUrl http = url.http();
    int port = http.port() == HttpUrl.defaultPort(http.scheme()) ? 0 : http.port();
    return site(url.host()) + ":" + port + rest(http);
  }

  /**
   * The fragment by which a single-page app tells its pages apart, as in {@code #/books/7}; else
   * empty.
   */
  public static String route(Url url) {
    String fragment = url.isFile() ? null : url.http().encodedFragment();
    return fragment != null && fragment.matches("(!/?+|/).+") ? "#" + fragment : "";
  }

  /**
   * The part of a URL's host that one owner has registered, by the Public Suffix List; else the
   * host.
   */
  public static String domain(Url url) {
    return url.isFile()
        ? ""
        : Objects.requireNonNullElse(url.http().topPrivateDomain(), url.host());
  }

  /** The ids that {@link #withoutSession} leaves out, each as {@code name=value}. */
  public static List<String> sessionsIn(Url url) {
    HttpUrl http = url.http();
    return Stream.concat(
            SESSION_IN_PATH
                .matcher(http.encodedPath())
                .results()
                .map(found -> found.group().replace("/(S(", "S=").replace("))", "")),
            Stream.of(Objects.requireNonNullElse(http.encodedQuery(), "").split("&", -1))
                .filter(SESSION_IN_QUERY.asMatchPredicate()))
        .toList();
  }

  /** The URL without the session that a web framework has written into it, if any. */
  public static Url withoutSession(Url url) {
    String text = url.toString();
    if (url.isFile() || (text.indexOf('=') < 0 && !text.contains("/(S("))) {
      return url;
    }
    HttpUrl http = url.http();
    String path = SESSION_IN_PATH.matcher(http.encodedPath()).replaceAll("");
    String[] pairs = Objects.requireNonNullElse(http.encodedQuery(), "").split("&", -1);
    List<String> others =
        Stream.of(pairs).filter(SESSION_IN_QUERY.asMatchPredicate().negate()).toList();
    if (others.size() == pairs.length && path.equals(http.encodedPath())) {
      return url;
    }
    String query = String.join("&", others);
    return Objects.requireNonNull(
        Url.of(
            http.newBuilder()
                .encodedPath(path)
                .encodedQuery(query.isEmpty() ? null : query)
                .build()));
  }

  /** A host name without its {@code www}. */
  public static String site(String host) {
    return host.startsWith("www.") ? host.substring("www.".length()) : host;
  }

  private static String rest(HttpUrl url) {
    String path = SESSION_IN_PATH.matcher(plain(url.encodedPath())).replaceAll("");
    String query = url.encodedQuery();
    return query == null
        ? path + "?"
        : Stream.of(plain(query).split("&"))
            .filter(pair -> !pair.isEmpty() && !NO_CONTENT.matcher(pair).matches())
            .sorted(Comparator.comparing(pair -> pair.split("=", 2)[0]))
            .collect(Collectors.joining("&", path + "?", ""));
  }

  /** Spells each escape in one way, as RFC 3986 does. */
  private static String plain(String encoded) {
    return ESCAPE
        .matcher(encoded)
        .replaceAll(
            escape -> {
              char c = (char) Integer.parseInt(escape.group().substring(1), 16);
              boolean unreserved =
                  c < 128 && (Character.isLetterOrDigit(c) || "-._~".indexOf(c) >= 0);
              return unreserved ? String.valueOf(c) : escape.group().toUpperCase(Locale.ROOT);
            });
  }
}
