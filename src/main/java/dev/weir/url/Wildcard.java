package dev.weir.url;

/** Patterns in which {@code *} is any text. */
public final class Wildcard {
  private Wildcard() {}

  /** Taking each piece at its first place never needs a second try, so the time stays linear. */
  public static boolean matches(String pattern, String text) {
    String[] pieces = pattern.split("\\*", -1);
    if (pieces.length == 1 || !text.startsWith(pieces[0])) {
      return text.equals(pattern);
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1 && at >= 0; i++) {
      int found = text.indexOf(pieces[i], at);
      at = found < 0 ? -1 : found + pieces[i].length();
    }
    String last = pieces[pieces.length - 1];
    return at >= 0 && text.length() - last.length() >= at && text.endsWith(last);
  }
}
