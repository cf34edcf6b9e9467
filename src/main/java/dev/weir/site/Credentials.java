package dev.weir.site;

import java.util.regex.Pattern;

/** Knows the headers that carry a credential, which must not go to just any host. */
public final class Credentials {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i).*(auth(?!or\\b)|cookie|key\\b|token|secret|session|passw|credential|signature|jwt|[cx]srf|\\bsid\\b).*");
  private static final Pattern VALUE = Pattern.compile("(?i)(basic|bearer|digest|token) .*");

  private Credentials() {}

  /** Goes by the usual words in the name, and by the schemes that a value may start with. */
  public static boolean isOne(String name, String value) {
    return !value.isEmpty()
        && (NAME.matcher(name.replace('_', '-')).matches() || VALUE.matcher(value).matches());
  }
}
