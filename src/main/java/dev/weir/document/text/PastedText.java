package dev.weir.document.text;

/** What comes along with a text that people type or copy. */
public final class PastedText {
  private PastedText() {}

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

  /** True for a line that opens or closes a Markdown code block, copied along with its content. */
  public static boolean isFence(String line) {
    return line.startsWith("```") && line.chars().skip(3).allMatch(Character::isLetter);
  }

  private static boolean isSpace(char c) {
    return (c <= ' ' || c > '~')
        && (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0xFEFF || c == 0x200B);
  }
}
