package dev.weir.fetch.http;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import dev.weir.event.Request;
import dev.weir.url.Url;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import okhttp3.Cookie;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * An immutable cookie jar with a browser's rules. Beyond its size, the domain that takes the most
 * room loses its oldest cookies.
 */
@SuppressWarnings("EnumOrdinal") // The ordinal of SameSite is stored.
public final class Cookies {
  public static final Cookies NONE = new Cookies(List.of());

  /** A name and a value together, and the equals sign. */
  private static final int MAX_COOKIE = 4096 + 1;

  /** Room for the 50 cookies of the largest size that RFC 6265 asks for each domain. */
  private static final int MAX_JAR = 256 * 1024;

  /** OkHttp gives a cookie with no expiry one in the year 9999. */
  private static final long END_OF_SESSION = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

  // The bits of a stored cookie's first byte. Two more above them hold its SameSite.
  private static final int HOST_ONLY = 1;
  private static final int SECURE = 2;

  /** Releases up to 0.2.0 did not store HttpOnly, so their cookies are all kept from scripts. */
  private static final int FOR_SCRIPTS = 4;

  private static final int SAME_SITE_SHIFT = 3;

  /** OkHttp refuses values that are not ASCII, which browsers take; so the value is kept beside. */
  private record Entry(Cookie scope, String value) {
    int size() {
      return scope.name().length()
          + value.length()
          + scope.domain().length()
          + scope.path().length()
          + 17;
    }

    boolean replaces(Entry other) {
      return scope.name().equals(other.scope.name())
          && scope.domain().equals(other.scope.domain())
          && scope.path().equals(other.scope.path())
          && scope.hostOnly() == other.scope.hostOnly();
    }
  }

  /**
   * A cookie, with its value as one character for each byte.
   *
   * @param domain starts with a dot if it is for subdomains too
   * @param expiresAt in milliseconds since 1970; 0 or less for the end of the session
   */
  public record Item(
      String name,
      String value,
      String domain,
      String path,
      boolean secure,
      boolean httpOnly,
      SameSite sameSite,
      long expiresAt) {}

  /** In the order in which they were last set. */
  private final List<Entry> entries;

  private Cookies(List<Entry> entries) {
    this.entries = entries;
  }

  /** Reads what {@link #toBytes} wrote. */
  public static Cookies of(byte[] bytes) {
    if (bytes.length == 0) {
      return NONE;
    }
    List<Entry> entries = new ArrayList<>();
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      while (in.available() > 0) {
        int flags = in.readByte();
        Cookie.Builder scope =
            new Cookie.Builder()
                .name(in.readUTF())
                .value("")
                .path(in.readUTF())
                .expiresAt(in.readLong());
        scope =
            (flags & HOST_ONLY) == 0
                ? scope.domain(in.readUTF())
                : scope.hostOnlyDomain(in.readUTF());
        scope = (flags & SECURE) == 0 ? scope : scope.secure();
        scope = (flags & FOR_SCRIPTS) == 0 ? scope.httpOnly() : scope;
        SameSite sameSite = SameSite.values()[(flags >> SAME_SITE_SHIFT) & 3];
        scope = sameSite == SameSite.UNSET ? scope : scope.sameSite(sameSite.attribute());
        entries.add(new Entry(scope.build(), in.readUTF()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Cookies(entries);
  }

  /** About 256 KB at most, and empty for an empty jar. It holds the secrets. */
  public byte[] toBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      for (Entry entry : entries) {
        Cookie scope = entry.scope();
        out.writeByte(
            (scope.hostOnly() ? HOST_ONLY : 0)
                | (scope.secure() ? SECURE : 0)
                | (scope.httpOnly() ? 0 : FOR_SCRIPTS)
                | (SameSite.of(scope.sameSite()).ordinal() << SAME_SITE_SHIFT));
        out.writeUTF(scope.name());
        out.writeUTF(scope.path());
        out.writeLong(scope.expiresAt());
        out.writeUTF(scope.domain());
        out.writeUTF(entry.value());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** This jar after the Set-Cookie lines of a response from {@code url}. */
  public Cookies with(HttpUrl url, List<String> lines) {
    if (lines.isEmpty()) {
      return this;
    }
    long now = System.currentTimeMillis();
    List<Entry> next = new ArrayList<>(entries);
    for (String line : lines) {
      Entry entry = parse(url, line);
      if (entry != null) {
        next.removeIf(entry::replaces);
        next.add(entry);
      }
    }
    next.removeIf(entry -> entry.scope().expiresAt() <= now);
    for (int size = next.stream().mapToInt(Entry::size).sum(); size > MAX_JAR; ) {
      size -= evict(next).size();
    }
    return next.isEmpty() ? NONE : new Cookies(next);
  }

  /** Removes the oldest cookie of the domain that takes the most room. */
  private static Entry evict(List<Entry> jar) {
    Map<String, Integer> sizes = new HashMap<>();
    jar.forEach(entry -> sizes.merge(entry.scope().domain(), entry.size(), Integer::sum));
    String largest = Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey();
    return jar.remove(jar.stream().map(entry -> entry.scope().domain()).toList().indexOf(largest));
  }

  private static @Nullable Entry parse(HttpUrl url, String line) {
    int end = (line + ";").indexOf(';');
    int start = line.indexOf('=') + 1;
    if (start == 0 || start > end || end > MAX_COOKIE || !Request.fitsHeader(line)) {
      return null;
    }
    Cookie scope = Cookie.parse(url, line.substring(0, start) + line.substring(end));
    if (scope == null || scope.path().length() > 1024 || (scope.secure() && !url.isHttps())) {
      return null;
    }
    boolean hostPrefix = scope.name().startsWith("__Host-");
    if (((hostPrefix || scope.name().startsWith("__Secure-")) && !scope.secure())
        || (hostPrefix && !(scope.hostOnly() && scope.path().equals("/")))) {
      return null;
    }
    return new Entry(scope, line.substring(start, end).trim());
  }

  /**
   * The Cookie header for {@code url}, empty if there is none. The user's own cookies come first,
   * but where the server has since set one of the same name, that one is sent in its place.
   */
  public String header(HttpUrl url, @Nullable String own) {
    if (entries.isEmpty()) {
      return own == null ? "" : own;
    }
    long now = System.currentTimeMillis();
    List<Entry> matching =
        entries.stream()
            .filter(entry -> entry.scope().expiresAt() > now && entry.scope().matches(url))
            .sorted(Comparator.comparingInt(entry -> -entry.scope().path().length()))
            .toList();
    StringJoiner header = new StringJoiner("; ");
    for (String pair : own == null ? new String[0] : own.split(";", -1)) {
      String name = pair.split("=", 2)[0].trim();
      if (!pair.isBlank()
          && matching.stream().noneMatch(entry -> entry.scope().name().equals(name))) {
        header.add(pair.trim());
      }
    }
    matching.forEach(entry -> header.add(entry.scope().name() + "=" + entry.value()));
    return header.toString();
  }

  /** Every cookie, as a browser's jar takes and gives them. */
  public List<Item> items() {
    return entries.stream()
        .map(
            entry -> {
              Cookie scope = entry.scope();
              return new Item(
                  scope.name(),
                  entry.value(),
                  (scope.hostOnly() ? "" : ".") + scope.domain(),
                  scope.path(),
                  scope.secure(),
                  scope.httpOnly(),
                  SameSite.of(scope.sameSite()),
                  scope.expiresAt() < END_OF_SESSION ? scope.expiresAt() : 0);
            })
        .toList();
  }

  /** A jar with those of a browser's cookies that this one can hold. */
  public static Cookies of(List<Item> items) {
    Cookies jar = NONE;
    for (Item item : items) {
      boolean shared = item.domain().startsWith(".");
      HttpUrl from = HttpUrl.parse("https://" + item.domain().substring(shared ? 1 : 0));
      String line =
          item.name()
              + "="
              + item.value()
              + "; Path="
              + item.path()
              + (shared ? "; Domain=" + item.domain() : "")
              + (item.secure() ? "; Secure" : "")
              + (item.httpOnly() ? "; HttpOnly" : "")
              + (item.sameSite() == SameSite.UNSET
                  ? ""
                  : "; SameSite=" + item.sameSite().attribute())
              + (item.expiresAt() > 0
                  ? "; Expires="
                      + RFC_1123_DATE_TIME.format(
                          Instant.ofEpochMilli(item.expiresAt()).atZone(ZoneOffset.UTC))
                  : "");
      jar = from == null ? jar : jar.with(from, List.of(line));
    }
    return jar;
  }

  /** Whether two URLs get the same cookies. */
  public boolean areSameFor(Url one, Url other) {
    return header(one.http(), null).equals(header(other.http(), null));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cookies jar && Arrays.equals(toBytes(), jar.toBytes());
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(toBytes());
  }

  /** Leaves out the cookies, which are secret. */
  @Override
  public String toString() {
    return entries.size() + " cookies";
  }
}
