package dev.weir.recipe.value.markdown;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** Counts the items of an {@code ol} as a browser does. */
final class Numbering {
  private static final Pattern INTEGER = Pattern.compile("\\s*+([-+]?\\d{1,9})(?!\\d)");

  /** In a style, or in the classes of Sphinx and Asciidoctor. */
  private static final Pattern KIND = Pattern.compile("(lower|upper)-?(alpha|latin|roman)");

  private static final Map<String, String> TYPES =
      Map.of("a", "lower-alpha", "A", "upper-alpha", "i", "lower-roman", "I", "upper-roman");
  private static final int[] VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
  private static final String[] NUMERALS = "m cm d cd c xc l xl x ix v iv i".split(" ", -1);
  private static final int LARGEST_ROMAN = 3999;
  private static final int LETTERS = 26;

  private final String kind;
  private final int step;
  private long next;

  Numbering(Element list) {
    kind = kindOf(list);
    step = list.hasAttr("reversed") ? -1 : 1;
    long items = list.children().stream().filter(child -> child.nameIs("li")).count();
    next = integer(list.attr("start"), step < 0 ? items : 1);
  }

  /** The next item's number as the page shows it, such as {@code 3}, {@code c} or {@code III}. */
  String of(Node item) {
    long number = integer(item.attr("value"), next);
    next = number + step;
    Matcher named = KIND.matcher(kindOf(item) + " " + kind);
    if (!named.find() || number < 1 || (named.group(2).equals("roman") && number > LARGEST_ROMAN)) {
      return Long.toString(number);
    }
    String text = named.group(2).equals("roman") ? roman(number) : letters(number);
    return named.group(1).equals("upper") ? text.toUpperCase(Locale.ROOT) : text;
  }

  private static String kindOf(Node node) {
    Matcher named =
        KIND.matcher(
            node.attr("style") + TYPES.getOrDefault(node.attr("type"), "") + node.attr("class"));
    return named.find() ? named.group() : "";
  }

  private static long integer(String text, long otherwise) {
    Matcher number = INTEGER.matcher(text);
    return number.lookingAt() ? Long.parseLong(number.group(1)) : otherwise;
  }

  private static String letters(long number) {
    StringBuilder text = new StringBuilder();
    for (long rest = number; rest > 0; rest = (rest - 1) / LETTERS) {
      text.append((char) ('a' + (rest - 1) % LETTERS));
    }
    return text.reverse().toString();
  }

  private static String roman(long number) {
    StringBuilder text = new StringBuilder();
    long rest = number;
    for (int i = 0; i < VALUES.length; i++) {
      text.append(NUMERALS[i].repeat((int) (rest / VALUES[i])));
      rest %= VALUES[i];
    }
    return text.toString();
  }
}
