package dev.weir.recipe.value.markdown;

import java.util.regex.Pattern;

/**
 * Keeps a page's text from being read as Markdown. It escapes no more than it must, so the text
 * stays readable.
 */
final class Escapes {
  private static final Pattern INLINE =
      Pattern.compile(
          "[\\\\*`\\[\\]~]|<(?! )|&(?=#?\\w++;)|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

  /**
   * What would start a heading, a quote, a list, a rule, or the line under a heading or a table's
   * head.
   */
  private static final Pattern LINE_START =
      Pattern.compile("(?md)^(?:(\\d{1,9})([.)])(?= |$)|([#>]|[-+](?= |$)|[-=|:](?=[-=|: ]*+$)))");

  private static final Pattern IN_ADDRESS = Pattern.compile("[\\\\()<>]|&(?=#?\\w++;)");

  private static final Pattern BLANK = Pattern.compile("[\\s\\p{Cc}]");
  private static final Pattern IN_TEX = Pattern.compile("<(?=[a-zA-Z/!?])|](?=[(:])");

  private Escapes() {}

  static String inline(String text) {
    return hasAny(text, "\\*`[]~<&_") ? INLINE.matcher(text).replaceAll("\\\\$0") : text;
  }

  static String lineStarts(String paragraph) {
    boolean plain =
        paragraph.indexOf('\n') < 0
            && !paragraph.isEmpty()
            && Character.isLetter(paragraph.charAt(0));
    return plain ? paragraph : LINE_START.matcher(paragraph).replaceAll("$1\\\\$2$3");
  }

  static String address(String url) {
    String escaped = hasAny(url, "\\()<>&") ? IN_ADDRESS.matcher(url).replaceAll("\\\\$0") : url;
    return "(" + (isPrintable(url) ? escaped : BLANK.matcher(escaped).replaceAll("%20")) + ")";
  }

  /** Most texts need no escape, and a pattern is slow to find that out. */
  private static boolean hasAny(String text, String characters) {
    for (int i = 0; i < characters.length(); i++) {
      if (text.indexOf(characters.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean isPrintable(String url) {
    for (int i = 0; i < url.length(); i++) {
      if (url.charAt(i) <= ' ' || url.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  /**
   * TeX has no escapes that Markdown knows. Spaces mean nothing to it, so they break up whatever a
   * reader without formulas would take for a tag, a link or code.
   */
  static String tex(String source) {
    return IN_TEX.matcher(source).replaceAll("$0 ").replace("`", "\\grave{}");
  }

  static String code(String text) {
    String ticks = "`".repeat(longestBackticks(text) + 1);
    String padding = text.startsWith("`") || text.endsWith("`") ? " " : "";
    return ticks + padding + text + padding + ticks;
  }

  static int longestBackticks(String text) {
    int longest = 0;
    for (int at = 0, run = 0; at < text.length(); at++) {
      run = text.charAt(at) == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    return longest;
  }
}
