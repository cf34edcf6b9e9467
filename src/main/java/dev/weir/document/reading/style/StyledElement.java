package dev.weir.document.reading.style;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/**
 * An element with its style. Linked style sheets are not loaded, so the class names of the common
 * frameworks stand in for them.
 *
 * @param inline the declarations of its {@code style} attribute
 * @param style those, over the ones of the page's {@code style} elements
 * @param opens whether a rule shows it after a click, as for a tab
 */
public record StyledElement(
    Element element,
    List<String> classes,
    Map<String, String> inline,
    Map<String, String> style,
    boolean opens) {
  private static final Set<String> STRIKING =
      words("line-through text-decoration-line-through strike strikethrough a-text-strike");
  private static final Set<String> RAISING = words("sup superscript align-super");
  private static final Set<String> LOWERING = words("subscript align-sub");
  private static final Set<String> BLOCKS = words("block d-block");
  private static final Set<String> ROWS =
      words("flex inline-flex d-flex d-inline-flex grid d-grid");
  private static final Pattern CENTS =
      Pattern.compile("(?i)cents?(?![a-z])|fraction|decimal|minor|penn|(?<![a-z])sup");

  static List<String> classesOf(Element element) {
    String names = element.attributesSize() == 0 ? "" : element.className();
    List<String> classes = new ArrayList<>();
    for (int start = 0, end = 0; end <= names.length(); end++) {
      if (end == names.length() || names.charAt(end) <= ' ') {
        if (end > start) {
          classes.add(names.substring(start, end));
        }
        start = end + 1;
      }
    }
    return classes;
  }

  /** The words of a list that has spaces between them. */
  public static Set<String> words(String list) {
    // A HashSet tells far more quickly than Set.of that a word is absent.
    return Collections.unmodifiableSet(new HashSet<>(List.of(list.split(" "))));
  }

  public String tag() {
    return element.normalName();
  }

  /** A property's value, or an empty text. */
  public String get(String property) {
    String value = style.get(property);
    return value == null ? "" : value.replace(StyleSheet.IMPORTANT, "");
  }

  boolean is(String property, Pattern values) {
    return style.containsKey(property) && values.matcher(get(property)).matches();
  }

  public boolean hasAny(Set<String> names) {
    return !classes.isEmpty() && !Collections.disjoint(names, classes);
  }

  public boolean isStruck() {
    return get("text-decoration").contains("line-through")
        || get("text-decoration-line").contains("line-through")
        || hasAny(STRIKING)
        || element.attr("data-a-strike").equals("true");
  }

  /** Whether it gets lines of its own. A floating initial does not. */
  public boolean isBlock() {
    return (get("display").equals("block") || hasAny(BLOCKS)) && !style.containsKey("float");
  }

  /** Whether each child is a box of its own, which needs no space to stand apart from the next. */
  public boolean setsChildrenApart() {
    return get("display").endsWith("flex") || get("display").endsWith("grid") || hasAny(ROWS);
  }

  /** Where it meets a digit, any lift makes a number an exponent, cents or a footnote. */
  public boolean isRaised(boolean meetsDigit) {
    String align = get("vertical-align");
    return align.equals("super")
        || hasAny(RAISING)
        || (meetsDigit && (align.endsWith("top") || get("top").startsWith("-")));
  }

  public boolean isLowered() {
    return get("vertical-align").equals("sub") || hasAny(LOWERING);
  }

  /** Whether it is styled or named as the cents of a price are. */
  public boolean setsCentsApart() {
    return tag().equals("small")
        || style.containsKey("vertical-align")
        || style.containsKey("font-size")
        || CENTS.matcher(element.className()).find();
  }

  /** Whether its characters run from right to left, whatever their script. */
  public boolean isMirrored() {
    return (tag().equals("bdo") || get("unicode-bidi").endsWith("-override"))
        && (element.attr("dir").equalsIgnoreCase("rtl") || get("direction").equals("rtl"));
  }
}
