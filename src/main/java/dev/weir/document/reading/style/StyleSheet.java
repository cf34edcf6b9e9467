package dev.weir.document.reading.style;

import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads CSS text, and keeps only the properties that change what a text says. */
final class StyleSheet {
  static final String IMPORTANT = "!important";

  /** The width in pixels of the screen that media queries are held against. */
  private static final int SCREEN_WIDTH = 1280;

  private static final int PIXELS_PER_EM = 16;
  private static final Set<String> PROPERTIES =
      Set.of(
          ("display visibility position clip clip-path left text-indent font-size vertical-align"
                  + " text-decoration text-decoration-line white-space user-select unicode-bidi"
                  + " direction float top height max-height overflow opacity")
              .split(" "));
  private static final Pattern WIDTH =
      Pattern.compile(
          "\\((?:(min|max)-width:|width([<>])=?)(\\d{1,5}(?:\\.\\d{1,5})?)(px|r?em)\\)");

  private StyleSheet() {}

  /** Gives each selector that holds on a desktop screen, with its declarations, in order. */
  static void read(String css, BiConsumer<String, Map<String, String>> rules) {
    String text = withoutComments(css);
    for (int at = 0; at < text.length(); ) {
      Deadline.current().tick();
      int end = find(text, at, "{};");
      if (end == text.length() || text.charAt(end) != '{') {
        at = end + 1;
        continue;
      }
      String head = text.substring(at, end).strip();
      if (head.startsWith("@layer")
          || (head.startsWith("@supports") && !head.contains("not"))
          || (head.startsWith("@media") && holds(head.substring(6)))) {
        at = end + 1;
        continue;
      }
      at = endOfBlock(text, end);
      Map<String, String> declared =
          head.startsWith("@") ? Map.of() : declarations(text.substring(end + 1, at));
      if (!declared.isEmpty()) {
        selectors(head).forEach(selector -> rules.accept(selector, declared));
      }
    }
  }

  /** The values are in lower case, and have no spaces. Nested rules are passed over. */
  static Map<String, String> declarations(String block) {
    Map<String, String> declared = new HashMap<>();
    for (int at = 0, end; at < block.length(); at = end + 1) {
      int colon = find(block, at, ":;{");
      end = find(block, colon, ";{");
      if (end < block.length() && block.charAt(end) == '{') {
        end = endOfBlock(block, end);
      } else if (colon < end) {
        String name = block.substring(at, colon).strip().toLowerCase(Locale.ROOT);
        if (PROPERTIES.contains(name)) {
          declared.merge(name, tight(block.substring(colon + 1, end)), StyleSheet::stronger);
        }
      }
    }
    return declared;
  }

  /** Which of two values of one property counts. */
  static String stronger(String earlier, String later) {
    return earlier.endsWith(IMPORTANT) && !later.endsWith(IMPORTANT) ? earlier : later;
  }

  /** Whether a list of media queries holds. One that asks for more than a width does not. */
  static boolean holds(String media) {
    return media.isBlank() || selectors(tight(media)).stream().anyMatch(StyleSheet::holdsOne);
  }

  private static boolean holdsOne(String query) {
    Matcher width = WIDTH.matcher(query);
    while (width.find()) {
      double pixels =
          Double.parseDouble(width.group(3)) * (width.group(4).equals("px") ? 1 : PIXELS_PER_EM);
      boolean least = "min".equals(width.group(1)) || ">".equals(width.group(2));
      if (least ? SCREEN_WIDTH < pixels : SCREEN_WIDTH > pixels) {
        return false;
      }
    }
    return width.replaceAll("").matches("(?:only)?(?:screen|all)?(?:and)*+");
  }

  static String withoutComments(String css) {
    StringBuilder text = new StringBuilder();
    int at = 0;
    for (int slash = find(css, 0, "/"); slash < css.length(); slash = find(css, slash, "/")) {
      if (css.startsWith("/*", slash)) {
        int end = css.indexOf("*/", slash + 2);
        text.append(css, at, slash);
        at = end < 0 ? css.length() : end + 2;
      }
      slash = Math.max(at, slash + 1);
    }
    // Old pages wrap their rules in an HTML comment.
    return (at == 0 ? css : text.append(css, at, css.length()).toString())
        .replace("<!--", "")
        .replace("-->", "");
  }

  private static List<String> selectors(String list) {
    List<String> selectors = new ArrayList<>();
    for (int at = 0, start = 0, depth = 0; at <= list.length(); at++) {
      char c = at == list.length() ? ',' : list.charAt(at);
      depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
      if (c == ',' && depth == 0) {
        selectors.add(list.substring(start, at).strip());
        start = at + 1;
      }
    }
    return selectors;
  }

  private static String tight(String value) {
    StringBuilder text = new StringBuilder(value.length());
    for (int at = 0; at < value.length(); at++) {
      if (value.charAt(at) > ' ') {
        text.append(Character.toLowerCase(value.charAt(at)));
      }
    }
    return text.toString();
  }

  /** The place of the brace that closes the one at {@code open}. */
  private static int endOfBlock(String text, int open) {
    int at = open;
    for (int depth = 1; depth > 0 && at < text.length(); ) {
      at = find(text, at + 1, "{}");
      depth += at < text.length() && text.charAt(at) == '{' ? 1 : -1;
    }
    return at;
  }

  /** The first place of one of these characters outside quotes, or else the text's length. */
  private static int find(String text, int from, String wanted) {
    char quote = 0;
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '\\') {
        at++;
      } else if (quote != 0) {
        quote = c == quote || c == '\n' ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if ((c < 'a' || c > 'z') && wanted.indexOf(c) >= 0) {
        return at;
      }
    }
    return text.length();
  }
}
