package dev.weir.learn.selector;

import java.util.regex.Pattern;

/** Writes a page's text into each selector language, so that it stays text. */
public final class Literals {
  private static final Pattern CSS_NAME = Pattern.compile("-?[\\p{L}_][\\p{L}\\p{N}_-]*");
  private static final Pattern JSON_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final Pattern REGEX_SIGN = Pattern.compile("[\\\\^$.|?*+()\\[\\]{}]");

  private Literals() {}

  /** Whether CSS takes it as a class, an id or an attribute's name with no escape. */
  public static boolean isCssName(String name) {
    return CSS_NAME.matcher(name).matches();
  }

  /** The value in a CSS attribute selector, in quotes unless it is a plain name. */
  public static String css(String text) {
    return isCssName(text) ? text : quoted(text, text.contains("'") ? '"' : '\'');
  }

  public static String xpath(String text) {
    return text.contains("'") ? '"' + text.replace("\"", "\"\"") + '"' : "'" + text + "'";
  }

  /** A string in a JSONPath's filter. */
  public static String jsonpath(String text) {
    return quoted(text, '\'');
  }

  /** The step of a JSONPath to this member: {@code .name} or {@code ['unit price']}. */
  public static String member(String name) {
    return JSON_NAME.matcher(name).matches() ? "." + name : "[" + jsonpath(name) + "]";
  }

  public static String regex(String text) {
    return REGEX_SIGN.matcher(text).replaceAll("\\\\$0");
  }

  private static String quoted(String text, char quote) {
    return quote + text.replace("\\", "\\\\").replace("" + quote, "\\" + quote) + quote;
  }
}
