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
record StyleSelector(List<Part> parts, @Nullable StyleSelector outer, boolean child) {
  private static final int LONGEST = 200;
  private static final Pattern TOKEN =
      Pattern.compile("\\G(?:([.#]?)([\\w-]++)|\\s*+(>)\\s*+|\\s++)");

  /** A name with the sign before it, which is empty for that of an element. */
  record Part(String sign, String name) {
    /** In a page in quirks mode, the case of a class does not count. */
    boolean isOf(Element element, boolean quirks) {
      if (sign.isEmpty()) {
        return element.nameIs(name);
      } else if (sign.charAt(0) == '#') {
        return element.id().equals(name);
      }
      return (quirks || element.attr("class").contains(name)) && element.hasClass(name);
    }
  }

  /** Null for any other selector. */
  static @Nullable StyleSelector of(String text) {
    if (text.length() > LONGEST) {
      return null;
    }
    StyleSelector selector = new StyleSelector(new ArrayList<>(), null, false);
    int end = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); end = token.end()) {
      String sign = token.group(1);
      String name = token.group(2);
      if (name == null) {
        selector = new StyleSelector(new ArrayList<>(), selector, token.group(3) != null);
      } else {
        selector.parts.add(new Part(sign, sign.isEmpty() ? name.toLowerCase(Locale.ROOT) : name));
      }
    }
    return end < text.length() || selector.parts.isEmpty() ? null : selector;
  }

  /** A part that every match has, by which rules are looked up. */
  String key() {
    Part last = parts.get(parts.size() - 1);
    return last.sign + last.name;
  }

  int specificity() {
    int sum = outer == null ? 0 : outer.specificity();
    for (Part part : parts) {
      sum += part.sign.isEmpty() ? 1 : part.sign.equals(".") ? 1 << 8 : 1 << 16;
    }
    return sum;
  }

  boolean matches(Element element, boolean quirks) {
    return hasParts(element, quirks) && fitsAround(element, quirks);
  }

  private boolean fitsAround(Element element, boolean quirks) {
    if (outer == null) {
      return true;
    }
    Deadline deadline = Deadline.current();
    for (Element at = element.parent(); at != null; at = child ? null : at.parent()) {
      deadline.tick();
      if (outer.hasParts(at, quirks)) {
        boolean fits = outer.fitsAround(at, quirks);
        // What none of this one's ancestors has, none of a higher one's has either.
        if (fits || !outer.child) {
          return fits;
        }
      }
    }
    return false;
  }

  private boolean hasParts(Element element, boolean quirks) {
    for (Part part : parts) {
      if (!part.isOf(element, quirks)) {
        return false;
      }
    }
    return true;
  }
}
