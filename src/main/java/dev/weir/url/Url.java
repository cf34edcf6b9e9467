package dev.weir.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.netty.util.NetUtil;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** An absolute {@code http}, {@code https} or {@code file} URL in normal form. Immutable. */
public final class Url {
  /** What stands in the place of a secret. It is valid in every part of a URL. */
  public static final String REDACTED = "REDACTED";

  private static final Pattern FILE =
      Pattern.compile("(?i)(?://(?:localhost)?(?=/)|(?!//))([^?#]+)");

  /** A scheme and a plain host, and then a path that cannot be taken for another host. */
  private static final Pattern SITE = Pattern.compile("https?://[\\w.:-]{1,260}+/(?![/\\\\])");

  /** Reading a host name costs more than the rest of a URL, and most URLs share theirs. */
  private static final Cache<String, @Nullable Url> SITES =
      Caffeine.newBuilder().maximumSize(2048).executor(Runnable::run).build();

  private final String text;
  private final @Nullable HttpUrl http;
  private final @Nullable String shown;
  private final @Nullable String template;

  private Url(HttpUrl http) {
    this(http.toString(), http, null, null);
  }

  private Url(
      String text, @Nullable HttpUrl http, @Nullable String shown, @Nullable String template) {
    this.text = text;
    this.http = http;
    this.shown = shown;
    this.template = template;
  }

  /** Reads an absolute URL, or returns null if the text is none. */
  public static @Nullable Url parse(String text) {
    String clean = clean(text);
    Matcher start = SITE.matcher(clean);
    if (start.lookingAt()) {
      Url site = SITES.get(start.group(), root -> of(HttpUrl.parse(root)));
      HttpUrl page = site == null ? null : site.http().resolve(clean.substring(start.end() - 1));
      return page == null ? null : new Url(page);
    }
    return clean.regionMatches(true, 0, "file:", 0, 5)
        ? parseFile(clean.substring(5))
        : of(HttpUrl.parse(clean));
  }

  /** Browsers drop control characters around a URL, and tabs and line breaks anywhere in it. */
  private static String clean(String text) {
    return text.trim().replace("\t", "").replace("\n", "").replace("\r", "");
  }

  /** Spaces and stray percent signs stand for themselves; a relative path starts here. */
  private static @Nullable Url parseFile(String rest) {
    Matcher parts = FILE.matcher(rest);
    if (!parts.lookingAt()) {
      return null;
    }
    try {
      return of(Path.of(Percent.decode(parts.group(1), UTF_8)));
    } catch (InvalidPathException e) {
      return null;
    }
  }

  /** The {@code file} URL of a path. */
  public static Url of(Path file) {
    return new Url(file.toAbsolutePath().normalize().toUri().toString(), null, null, null);
  }

  /** Wraps a parsed HTTP URL. Returns null if its host ends in a number but is no address. */
  public static @Nullable Url of(@Nullable HttpUrl http) {
    if (http == null) {
      return null;
    }
    String host = NumericHost.normalise(http.host());
    if (host == null) {
      return null;
    }
    return new Url(host.equals(http.host()) ? http : http.newBuilder().host(host).build());
  }

  /** Resolves a link on this page. Returns null unless the target is an HTTP or HTTPS URL. */
  public @Nullable Url resolve(String link) {
    if (link.startsWith("https://") || link.startsWith("http://")) {
      return parse(link);
    }
    return of(http == null ? HttpUrl.parse(clean(link)) : http.resolve(clean(link)));
  }

  public boolean isFile() {
    return http == null;
  }

  /** The file that a {@code file} URL names. */
  public Path file() {
    return Path.of(URI.create(text));
  }

  /** The parts of an HTTP or HTTPS URL. */
  public HttpUrl http() {
    if (http == null) {
      throw new IllegalStateException("not an HTTP URL: " + text);
    }
    return http;
  }

  /** The host name in lower-case ASCII, without a final dot, or the address; empty for a file. */
  public String host() {
    String host = http == null ? "" : http.host();
    return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
  }

  /** Whether its host is an address or localhost, which no name server can point elsewhere. */
  public boolean hasFixedAddress() {
    String host = host();
    return host.equals("localhost")
        || NetUtil.isValidIpV4Address(host)
        || NetUtil.isValidIpV6Address(host);
  }

  /** The text of an HTTP URL without its parameters, which vary and may hold tokens. */
  public String endpoint() {
    return withQuery(null).withoutFragment().shown();
  }

  /** Scheme, host and port, as one comparable text. */
  public String origin() {
    return http == null ? "file:" : http.scheme() + "://" + http.host() + ":" + http.port();
  }

  /**
   * Whether this URL is on that origin, or on the HTTPS side of it. A site on port 80 has that on
   * port 443; for any other, the port cannot be known.
   */
  public boolean isOnOrUpgrades(String origin) {
    if (http == null || !http.isHttps() || !origin.startsWith("http://" + http.host() + ":")) {
      return origin().equals(origin);
    }
    String port = origin.substring(("http://" + http.host() + ":").length());
    return !port.contains(":") && (http.port() == 443 || !port.equals("80"));
  }

  /** This URL with another query, which is already percent-encoded. */
  public Url withQuery(@Nullable String query) {
    return new Url(http().newBuilder().encodedQuery(query).build());
  }

  /** This URL without its fragment. */
  public Url withoutFragment() {
    return http == null || http.fragment() == null
        ? this
        : new Url(http.newBuilder().fragment(null).build());
  }

  /** The decoded {@code user:password} that the URL holds, or null. */
  public @Nullable String credentials() {
    return http == null || (http.username().isEmpty() && http.password().isEmpty())
        ? null
        : http.username() + ":" + http.password();
  }

  /** This URL without a user name and password. */
  public Url withoutCredentials() {
    return credentials() == null
        ? this
        : new Url(http().newBuilder().username("").password("").build());
  }

  /** The text for outputs and messages, which never hold a user name, a password or a session. */
  public String shown() {
    return shown != null ? shown : withoutCredentials().text;
  }

  /** This URL, with another text for outputs. A URL that is derived from it has its own again. */
  public Url shownAs(String other) {
    return other.equals(shown()) ? this : new Url(text, http, other, template);
  }

  /** Whether it holds more than a user name and password that {@link #shown} leaves out. */
  public boolean hidesPart() {
    return shown != null;
  }

  /** Says how to put back the secrets that were taken out of it; null if none were. */
  public @Nullable String template() {
    return template;
  }

  public Url withTemplate(String other) {
    return new Url(text, http, shown, other);
  }

  /** All of it, as {@link #ofStored} reads it. No part holds a line break. */
  public String stored() {
    return shown == null && template == null
        ? text
        : String.join("\n", "redacted", text, shown(), template == null ? "" : template);
  }

  public static Url ofStored(String stored) {
    if (stored.indexOf('\n') < 0) {
      return Objects.requireNonNull(parse(stored));
    }
    String[] parts = stored.split("\n", -1);
    Url url = Objects.requireNonNull(parse(parts[1])).shownAs(parts[2]);
    return parts[3].isEmpty() ? url : url.withTemplate(parts[3]);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Url url && text.equals(url.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
