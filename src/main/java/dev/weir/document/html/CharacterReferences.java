package dev.weir.document.html;

import org.jsoup.nodes.Entities;
import org.jsoup.parser.Parser;

/**
 * Replaces character references. jsoup sets up a whole parser for that, so it gets only the texts
 * with an unusual one, such as {@code &copy} without its semicolon.
 */
final class CharacterReferences {
  /** jsoup cuts a number short where its buffer ends, which only a very long one can reach. */
  private static final int LONGEST_NUMBER = 100;

  private CharacterReferences() {}

  static String replace(String text, boolean inAttribute, JsoupCallLimit jsoupCalls) {
    int next = text.indexOf('&');
    if (next < 0) {
      return text;
    }
    StringBuilder replaced = new StringBuilder(text.length());
    int done = 0;
    boolean unusual = false;
    for (; next >= 0; next = text.indexOf('&', next + 1)) {
      int end = next + 1;
      while (end < text.length() && isPartOfName(text.charAt(end))) {
        end++;
      }
      String name = text.substring(next + 1, end);
      IrregularPage.unless(
          name.length() <= LONGEST_NUMBER || name.charAt(0) != '#', "a long reference");
      String meaning = text.startsWith(";", end) ? meaningOf(name) : "";
      if (!meaning.isEmpty()) {
        replaced.append(text, done, next).append(meaning);
        done = end + 1;
      } else if (!name.isEmpty() && !(inAttribute && isParameter(name, text, end))) {
        unusual = true;
      }
    }
    if (unusual) {
      jsoupCalls.take();
      return Parser.unescapeEntities(text, inAttribute);
    }
    return replaced.append(text, done, text.length()).toString();
  }

  private static boolean isPartOfName(char c) {
    return MarkupScanner.isLetter(c) || (c >= '0' && c <= '9') || c == '#';
  }

  /** As in a URL's query, where the name stays as written. */
  private static boolean isParameter(String name, String text, int end) {
    return name.indexOf('#') < 0
        && (text.startsWith("=", end) || !Entities.isBaseNamedEntity(name));
  }

  /** Empty if the name is not a plain reference. */
  private static String meaningOf(String name) {
    if (!name.startsWith("#")) {
      return Entities.getByName(name);
    }
    int radix = name.startsWith("#x") ? 16 : 10;
    int code = 0;
    for (int i = radix == 16 ? 2 : 1; i < name.length(); i++) {
      int digit = Character.digit(name.charAt(i), radix);
      code = code * radix + digit;
      if (digit < 0 || code > Character.MAX_CODE_POINT) {
        return "";
      }
    }
    return code == 0 || (code >= 128 && code < 160) ? "" : Character.toString(code);
  }
}
