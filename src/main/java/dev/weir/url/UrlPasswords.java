package dev.weir.url;

import java.util.regex.Pattern;

/** Removes passwords from URLs that are to be shown. */
public final class UrlPasswords {
  /** As in a browser, any run of slashes and backslashes may follow the scheme, or none. */
  private static final Pattern USER_INFO =
      Pattern.compile("(?i)^([^/?#]*//|\\s*https?:[/\\\\\\s]*+)[^/?#]*@");

  /** In what is no URL, the scheme may be missing, and a password may hold / ? or #. */
  private static final Pattern LOOSE_USER_INFO =
      Pattern.compile("(?s)^((?:[^:/]*+:[/\\\\]++)?+)[^:/?#]*+:.*@");

  private UrlPasswords() {}

  /** The text of a URL, valid or not, without {@code user:password@}. */
  public static String remove(String url) {
    if (url.indexOf('@') < 0) {
      return url;
    }
    String loose = Url.parse(url) == null ? LOOSE_USER_INFO.matcher(url).replaceFirst("$1") : url;
    return USER_INFO.matcher(loose).replaceFirst("$1");
  }
}
