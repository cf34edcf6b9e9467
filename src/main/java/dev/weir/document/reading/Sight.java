package dev.weir.document.reading;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/**
 * Whether a person at a desktop screen sees an element. {@code aria-hidden} plays no part, since it
 * hides only from screen readers.
 */
enum Sight {
  SHOWN,
  /** Only screen readers get it. */
  SPOKEN,
  /** It takes up its place, and shows nothing there. */
  BLANK,
  /** It is not displayed, though a click may open it. */
  HIDDEN,
  /** Code, data, and what stands in for a thing that browsers do show. */
  NEVER;

  private static final Set<String> UNSHOWN =
      Look.words(
          "head title meta link script style template noframes noembed iframe object embed canvas"
              + " video audio datalist rp desc defs");
  private static final Set<String> HIDING =
      Look.words(
          "hidden hide d-none is-hidden u-hidden ng-hide aok-hidden sortkey visible-xs"
              + " visible-xs-inline visible-xs-block hidden-lg");
  private static final Set<String> SPEAKING =
      Look.words(
          "sr-only visually-hidden visuallyhidden u-visually-hidden screen-reader-text"
              + " screen-reader-only screenreader-only element-invisible offscreen a-offscreen"
              + " aok-offscreen show-for-sr is-sr-only govuk-visually-hidden assistive-text");

  /** Icon fonts that draw a word, such as "home", as one picture. */
  private static final Set<String> LIGATURES =
      Look.words(
          "material-icons material-icons-outlined material-icons-round material-symbols-outlined"
              + " material-symbols-rounded material-symbols-sharp");

  private static final String DISPLAYS = "block|flex|grid|inline.*|table.*|contents|line-clamp.*";

  /** Tailwind's {@code md:block} and Bootstrap's {@code d-md-block} hold from a width upward. */
  private static final Pattern FROM_WIDTH =
      Pattern.compile("(?:d-)?(sm|md|lg|xl)[:-]!?(?:(hidden|none)|" + DISPLAYS + ")");

  /** A site may name widths of its own. */
  private static final Pattern OWN_WIDTH =
      Pattern.compile(
          "(?:@\\w+|min-\\S+|xs|tablet|laptop|desktop|desk|large|medium)[^:]*:!?(?:"
              + DISPLAYS
              + ")");

  private static final List<String> WIDTHS = List.of("sm", "md", "lg", "xl");
  private static final Pattern FAR_LEFT = Pattern.compile("-\\d{4,}px|-\\d{3,}r?em");
  private static final Pattern CLIPPED = Pattern.compile("rect\\((?:[01](?:px)?,?){4}\\)");
  private static final Pattern ZERO = Pattern.compile("0[a-z%]*");

  static Sight of(Look look) {
    if (UNSHOWN.contains(look.tag())) {
      return NEVER;
    } else if (!isDisplayed(look)) {
      return HIDDEN;
    } else if (look.classes().isEmpty() && look.style().isEmpty()) {
      return SHOWN;
    }
    return isSpoken(look) ? SPOKEN : isBlank(look) ? BLANK : SHOWN;
  }

  private static boolean isDisplayed(Look look) {
    Element element = look.element();
    if (look.inline().containsKey("display")) {
      return !look.get("display").equals("none");
    } else if (element.hasAttr("hidden")
        || element.hasAttr("popover")
        || (element.nameIs("dialog") && !element.hasAttr("open"))) {
      return false;
    }
    boolean displayed = !look.hasAny(HIDING) && !look.get("display").equals("none");
    int widest = -1;
    for (String name : look.classes()) {
      if (name.startsWith("d-") || name.indexOf(':') > 0) {
        Matcher from = FROM_WIDTH.matcher(name);
        if (from.matches() && WIDTHS.indexOf(from.group(1)) > widest) {
          widest = WIDTHS.indexOf(from.group(1));
          displayed = from.group(2) == null;
        } else if (widest < 0 && OWN_WIDTH.matcher(name).matches()) {
          displayed = true;
        }
      }
    }
    return displayed;
  }

  private static boolean isSpoken(Look look) {
    if (look.hasAny(SPEAKING)) {
      return look.classes().stream()
          .noneMatch(name -> name.endsWith(":not-sr-only") && !name.startsWith("focus"));
    }
    boolean lifted = look.get("position").equals("absolute");
    return look.hasAny(LIGATURES)
        || (lifted && CLIPPED.matcher(look.get("clip")).matches())
        || (lifted && look.get("clip-path").matches("inset\\((?:50|100)%\\)"))
        || (lifted && FAR_LEFT.matcher(look.get("left")).matches())
        || (isLeaf(look) && FAR_LEFT.matcher(look.get("text-indent")).matches());
  }

  /**
   * Pages also make whole sections invisible until a script fades them in, and set a size of 0 on a
   * row to close the gaps in it. So a style sheet's word counts only for a bare text.
   */
  private static boolean isBlank(Look look) {
    String visibility = look.get("visibility");
    boolean invisible =
        visibility.equals("hidden")
            || visibility.equals("collapse")
            || look.classes().contains("invisible");
    // A custom element is invisible only until its script has defined it.
    return isLeaf(look) && !look.tag().contains("-")
        ? invisible || ZERO.matcher(look.get("font-size")).matches()
        : invisible && look.inline().containsKey("visibility");
  }

  private static boolean isLeaf(Look look) {
    return look.element().firstElementChild() == null;
  }
}
