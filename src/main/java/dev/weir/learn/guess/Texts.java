package dev.weir.learn.guess;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** Reads an element's text as a query does, and tells what kind of value a text looks like. */
public final class Texts {
  /** A number with any of the usual separators. */
  public static final String NUMBER = "[-+−]?\\d(?:[\\d.,'’ \\u00a0\\u202f]*\\d)?";

  private static final String CURRENCY =
      "(?:[A-Z]{0,3}\\p{Sc}|USD|EUR|GBP|CHF|kr\\.?|zł|Kč|Ft|lei|TL|Rs\\.?|Rp|руб\\.?|р\\.|грн\\.?|円|元|원)";

  /** An amount of money. */
  public static final Pattern PRICE =
      Pattern.compile(CURRENCY + " ?" + NUMBER + "|" + NUMBER + " ?" + CURRENCY);

  private static final Pattern DATE =
      Pattern.compile(
          "(?<!\\d)(?:\\d{4}[-/.年] ?\\d\\d?[-/.月] ?\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.](?:\\d\\d){1,2}"
              + "|\\d\\d?(?:\\.|st|nd|rd|th)?[ -](?:de )?\\p{L}{3,10}\\.?,?[ -](?:de )?(?:19|20)\\d\\d"
              + "|\\p{L}{3,10}\\.? \\d\\d?(?:st|nd|rd|th)?,? (?:19|20)\\d\\d)(?!\\d)");
  private static final Pattern AGO =
      Pattern.compile("(?i)(?:\\d+|an?) ?\\p{L}+ ago|yesterday|today");
  private static final int LONGEST_VALUE = 45;

  private Texts() {}

  public static String of(Element element) {
    return Nodes.text(element, Deadline.current());
  }

  public static boolean isPrice(String text) {
    return text.length() <= LONGEST_VALUE && PRICE.matcher(text).matches();
  }

  /** Whether it is a price or a date and nothing more, so that its pieces belong together. */
  public static boolean isOneValue(String text) {
    return isPrice(text) || DATE.matcher(text).matches();
  }

  public static boolean arePrices(String text) {
    return hasPrice(text) && !saysSomething(PRICE.matcher(text).replaceAll(""));
  }

  public static boolean hasPrice(String text) {
    return text.length() <= LONGEST_VALUE && PRICE.matcher(text).find();
  }

  public static boolean hasDate(String text) {
    return text.length() <= LONGEST_VALUE
        && (DATE.matcher(text).find() || AGO.matcher(text).matches());
  }

  /** Whether it is more than punctuation. */
  public static boolean saysSomething(String text) {
    return text.codePoints().anyMatch(c -> Character.isLetterOrDigit(c) || c == '★' || c == '✓');
  }

  /** Whether at least two thirds of the texts that are not empty pass the test, and one does. */
  public static boolean usually(Collection<String> texts, Predicate<String> test) {
    List<String> filled = texts.stream().filter(text -> !text.isEmpty()).toList();
    return !filled.isEmpty() && 3 * filled.stream().filter(test).count() >= 2L * filled.size();
  }
}
