package dev.weir.document.text;

/** The stray spaces around what people type. */
public final class Spaces {
  private Spaces() {}

  /** Trims white space, no-break spaces, and the byte order marks of concatenated files. */
  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return (c <= ' ' || c > '~')
        && (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0xFEFF || c == 0x200B);
  }
}
