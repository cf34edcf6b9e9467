package dev.weir.page.site.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.fetch.http.Cookies;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A value that opens a site, and so must rest nowhere. What makes it one is where it came from, and
 * never what it is called:
 *
 * <ul>
 *   <li>all that {@code ${...}} fills in;
 *   <li>every header that the user gives, but for the standard ones that hold no secret;
 *   <li>a password, in a URL or in a form's password input;
 *   <li>the cookies of a login.
 * </ul>
 *
 * <p>A header or a cookie may also hold a mere setting, such as {@code mobile} or a date, which
 * pages are full of. It is sent with the same care, but is not looked for in what the site answers.
 *
 * @param source where it came from, such as {@code example.org.headers.X-Key}. This may be stored,
 *     and stays the same when the value changes
 */
public record Secret(String source, String value) {
  /** The headers whose meaning a standard fixes, and which identify nobody. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)accept(-(language|charset|encoding))?|user-agent|from|referer|origin|host|content-(type|language)"
              + "|cache-control|pragma|range|if-(match|none-match|modified-since|unmodified-since|range)|prefer"
              + "|connection|te|priority|dnt|save-data|upgrade-insecure-requests|x-requested-with|sec-(gpc|fetch-.*|ch-.*)");

  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][\\w-]*) +(\\S+)");
  private static final Pattern PARAMETER = Pattern.compile("=\\s*\"?([^\\s\",;]+)");

  /** Too short for a key; or one plain word, a number, a version, a date or an address. */
  private static final Pattern SETTING =
      Pattern.compile(".{0,5}|[A-Z]?[a-z]{1,11}|[\\d.:/-]{1,10}|[\\d.]{1,15}(?<=\\.\\d{1,3})");

  /** A site's random ids are long, or mix letters and digits. A place on the site is none. */
  private static final Pattern TOKEN =
      Pattern.compile("(?!https?:|/[a-z]+\\b)(?:.{16,}|(?=.*\\d)(?=.*[A-Za-z]).{8,})");

  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i)auth(?!or(?!i[sz]))|access(?![a-z])|key(?![a-z])|token|secret|sess|passw|credential|jwt|[cx]srf"
              + "|(?<![a-z])sid(?![a-z])");

  private static final Pattern WORDS = Pattern.compile("\\p{L}+(?:[ ._/-]\\p{L}+)*+|\\d+");

  /**
   * Whether a header, a cookie or a parameter is named like a credential. That never decides
   * whether a value is kept secret, but only whether a URL is the same page without it.
   */
  public static boolean isCredential(String name) {
    return CREDENTIAL.matcher(name).find();
  }

  /** The same for the name at the end of its source. */
  boolean isCredential() {
    return isCredential(source.substring(source.lastIndexOf('.') + 1));
  }

  /** Whether it may as well be the name or number of a shop, which the site's links are full of. */
  public boolean mayBeAName() {
    return !isCredential() && WORDS.matcher(value).matches();
  }

  /** Whether the user's header holds a secret, and so is for one site only. */
  public static boolean isInHeader(String name, String value) {
    return !value.isEmpty() && !HARMLESS.matcher(name).matches();
  }

  /** What a site may repeat of the user's header: its value, or a part such as one cookie. */
  public static List<Secret> inHeader(String source, String name, String value) {
    if (!isInHeader(name, value)) {
      return List.of();
    } else if (name.equalsIgnoreCase("Cookie")) {
      return Stream.of(value.split(";", -1))
          .map(pair -> pair.split("=", 2))
          .flatMap(pair -> inCookie(source, pair[0].strip(), pair[pair.length - 1]).stream())
          .toList();
    }
    Matcher scheme = SCHEME.matcher(value);
    boolean hasScheme = scheme.matches();
    String main = hasScheme ? scheme.group(2) : value;
    List<Secret> found = new ArrayList<>();
    if (name.equalsIgnoreCase("Authorization") || !SETTING.matcher(main).matches()) {
      found.add(new Secret(source, main));
    } else if (hasScheme) {
      found.add(new Secret(source, value));
    }
    if (hasScheme && scheme.group(1).equalsIgnoreCase("Basic")) {
      found.addAll(inBasic(source, main));
    }
    PARAMETER
        .matcher(value)
        .results()
        .forEach(part -> found.addAll(inCookie(source, "#" + found.size(), part.group(1))));
    return found;
  }

  private static List<Secret> inBasic(String source, String base64) {
    try {
      return inUserInfo(source, new String(Base64.getDecoder().decode(base64), UTF_8));
    } catch (IllegalArgumentException notBase64) {
      return List.of();
    }
  }

  /** The password in {@code user:password}. Many APIs take their key as the user name instead. */
  public static List<Secret> inUserInfo(String source, String credentials) {
    String[] parts = credentials.split(":", 2);
    String password = parts[parts.length - 1];
    boolean keyIsUser =
        password.length() < 4 || (parts[0].length() >= 20 && !parts[0].contains("@"));
    Secret usual = new Secret(source + " password", password);
    return keyIsUser ? List.of(usual, new Secret(source + " user", parts[0])) : List.of(usual);
  }

  /** Those of a jar's cookies that may be a session. */
  public static List<Secret> inCookies(String source, Cookies jar) {
    return jar.items().stream()
        .flatMap(cookie -> inCookie(source, cookie.name(), cookie.value()).stream())
        .toList();
  }

  /** A cookie's value as the site's own code sees it, unless it is a mere setting. */
  public static List<Secret> inCookie(String source, String name, String value) {
    String plain = value.strip();
    if (plain.length() > 1 && plain.startsWith("\"") && plain.endsWith("\"")) {
      plain = plain.substring(1, plain.length() - 1);
    }
    try {
      plain = URLDecoder.decode(plain.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException strayPercent) {
      // Then the site has not encoded it.
    }
    return TOKEN.matcher(plain).matches()
        ? List.of(new Secret(source + " " + name, plain))
        : List.of();
  }

  /** Leaves out the value. */
  @Override
  public String toString() {
    return source;
  }
}
