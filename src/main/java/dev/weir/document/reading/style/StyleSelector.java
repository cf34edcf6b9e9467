package dev.weir.document.reading.style;

import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * A selector in a page's style sheet that has only names, classes and ids, of an element and its
 * ancestors. Those are all that a partly built page is sure to have.
 *
 * @param parts each a name, a {@code .class} or an {@code #id} that the element must have
 * @param outer what an ancestor must match, or with {@code child} the parent
 */
record StyleSelector(List<String> parts, @Nullable StyleSelector outer, boolean child) {
  private static final int LONGEST = 200;
  private static final Pattern TOKEN =
      Pattern.compile("\\G(?:([.#]?[\\w-]++)|\\s*+(>)\\s*+|\\s++)");

  /** Null for any other selector. */
  static @Nullable StyleSelector of(String text) {
    if (text.length() > LONGEST) {
      return null;
    }
    StyleSelector selector = new StyleSelector(new ArrayList<>(), null, false);
    int end = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); end = token.end()) {
      String part = token.group(1);
      if (part == null) {
        selector = new StyleSelector(new ArrayList<>(), selector, token.group(2) != null);
      } else {
        selector.parts.add(isName(part) ? part.toLowerCase(Locale.ROOT) : part);
      }
    }
    return end < text.length() || selector.parts.isEmpty() ? null : selector;
  }

  static boolean isName(String part) {
    return part.charAt(0) != '.' && part.charAt(0) != '#';
  }

  /** A part that every match has, by which rules are looked up. */
  String key() {
    return parts.get(parts.size() - 1);
  }

  int specificity() {
    int sum = outer == null ? 0 : outer.specificity();
    for (String part : parts) {
      sum += isName(part) ? 1 : part.charAt(0) == '.' ? 1 << 8 : 1 << 16;
    }
    return sum;
  }

  boolean matches(Element element) {
    if (!hasParts(element)) {
      return false;
    } else if (outer == null) {
      return true;
    }
    for (Element at = element.parent(); at != null; at = child ? null : at.parent()) {
      if (outer.matches(at)) {
        return true;
      } else if (!outer.child && outer.hasParts(at)) {
        // What none of this one's ancestors has, none of a higher one's has either.
        return false;
      }
    }
    return false;
  }

  private boolean hasParts(Element element) {
    Deadline.current().tick();
    for (String part : parts) {
      if (!has(element, part)) {
        return false;
      }
    }
    return true;
  }

  private static boolean has(Element element, String part) {
    return switch (part.charAt(0)) {
      case '.' -> element.hasClass(part.substring(1));
      case '#' -> element.id().equals(part.substring(1));
      default -> element.nameIs(part);
    };
  }
}
