package dev.weir.url;

import java.net.URI;
import java.nio.file.Path;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** An absolute {@code http}, {@code https} or {@code file} URL in normal form. Immutable. */
public final class Url {
  private final String text;
  private final @Nullable HttpUrl http;

  private Url(String text, @Nullable HttpUrl http) {
    this.text = text;
    this.http = http;
  }

  /** Reads an absolute URL, or returns null if the text is none. */
  public static @Nullable Url parse(String text) {
    if (text.regionMatches(true, 0, "file:", 0, 5)) {
      try {
        return of(Path.of(URI.create(text)));
      } catch (IllegalArgumentException e) {
        return null;
      }
    }
    return of(HttpUrl.parse(text));
  }

  /** The {@code file} URL of a path. */
  public static Url of(Path file) {
    return new Url(file.toAbsolutePath().normalize().toUri().toString(), null);
  }

  /** Wraps a parsed HTTP URL. */
  public static @Nullable Url of(@Nullable HttpUrl http) {
    return http == null ? null : new Url(http.toString(), http);
  }

  /** Resolves a link on this page. Returns null unless the target is an HTTP or HTTPS URL. */
  public @Nullable Url resolve(String link) {
    return of(http == null ? HttpUrl.parse(link) : http.resolve(link));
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

  /** The host name in lower-case ASCII, or the address; empty for a file. */
  public String host() {
    return http == null ? "" : http.host();
  }

  /** Scheme, host and port, as one comparable text. */
  public String origin() {
    return http == null ? "file:" : http.scheme() + "://" + http.host() + ":" + http.port();
  }

  /** This URL without its fragment. */
  public Url withoutFragment() {
    if (http == null || http.fragment() == null) {
      return this;
    }
    HttpUrl bare = http.newBuilder().fragment(null).build();
    return new Url(bare.toString(), bare);
  }

  /** The decoded {@code user:password} that the URL holds, or null. */
  public @Nullable String credentials() {
    return http == null || (http.username().isEmpty() && http.password().isEmpty())
        ? null
        : http.username() + ":" + http.password();
  }

  /** This URL without a user name and password. */
  public Url withoutCredentials() {
    if (credentials() == null) {
      return this;
    }
    HttpUrl bare = http().newBuilder().username("").password("").build();
    return new Url(bare.toString(), bare);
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
