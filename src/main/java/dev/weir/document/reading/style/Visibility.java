package dev.weir.document.reading.style;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/**
 * Whether a person at a desktop screen sees an element. {@code aria-hidden} plays no part, since it
 * hides only from screen readers.
 */
public enum Visibility {
  SHOWN,
  /** Only screen readers get it. */
  SCREEN_READER_ONLY,
  /** It takes up its place, and shows nothing there. */
  BLANK,
  /** It is not displayed, though a click may open it. */
  HIDDEN,
  /** Code, data, and what stands in for a thing that browsers do show. */
  NEVER;

  private static final Set<String> UNSHOWN =
      StyledElement.words(
          "head title meta link script style template noframes noembed iframe embed canvas"
              + " video audio datalist rp desc defs");
  private static final Set<String> HIDING =
      StyledElement.words(
          "hidden hide d-none is-hidden u-hidden uk-hidden ng-hide aok-hidden sortkey visible-xs"
              + " visible-xs-inline visible-xs-block hidden-lg");
  private static final Set<String> SPEAKING =
      StyledElement.words(
          "sr-only visually-hidden visually-hidden-focusable visuallyhidden u-visually-hidden screen-reader-text"
              + " screen-reader-only screenreader-only element-invisible offscreen a-offscreen"
              + " aok-offscreen show-for-sr is-sr-only govuk-visually-hidden assistive-text");

  /** Icon fonts that draw a word, such as "home", as one picture. */
  private static final Set<String> LIGATURES =
      StyledElement.words(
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
  private static final Pattern FAR_OFF = Pattern.compile("-(?:999|\\d{4,})px|-\\d{3,}r?em");
  private static final Pattern CLIPPED =
      Pattern.compile("rect\\((?:[01](?:px)?,?){4}\\)|inset\\((?:50|100)%\\)");
  private static final Pattern LIFTED = Pattern.compile("absolute|fixed");
  private static final Pattern INVISIBLE = Pattern.compile("hidden|collapse");
  private static final Pattern CLEAR = Pattern.compile(" ?opacity: ?0;? ?");
  private static final Pattern MOVING = Pattern.compile("animation|translate");
  private static final Pattern ZERO = Pattern.compile("0[a-z%]*");

  public static Visibility of(StyledElement styled) {
    // Only a rendered page has elements within a frame's own.
    boolean isReadFrame = styled.tag().equals("iframe") && !isLeaf(styled);
    if ((UNSHOWN.contains(styled.tag()) && !isReadFrame)
        || (styled.tag().equals("object") && styled.element().hasAttr("data"))) {
      return NEVER;
    } else if (!isDisplayed(styled)) {
      return HIDDEN;
    } else if (styled.classes().isEmpty() && styled.style().isEmpty()) {
      return SHOWN;
    }
    return isSpoken(styled) ? SCREEN_READER_ONLY : isBlank(styled) ? BLANK : SHOWN;
  }

  private static boolean isDisplayed(StyledElement styled) {
    Element element = styled.element();
    if (styled.inline().containsKey("display")) {
      return !styled.get("display").equals("none");
    } else if (element.hasAttr("hidden")
        || element.hasAttr("popover")
        || (element.nameIs("dialog") && !element.hasAttr("open"))) {
      return false;
    }
    boolean displayed = !styled.hasAny(HIDING) && !styled.get("display").equals("none");
    int widest = -1;
    for (String name : styled.classes()) {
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

  private static boolean isSpoken(StyledElement styled) {
    if (styled.hasAny(SPEAKING)) {
      return styled.classes().stream()
          .noneMatch(name -> name.endsWith(":not-sr-only") && !name.startsWith("focus"));
    } else if (styled.hasAny(LIGATURES) || (isLeaf(styled) && styled.is("text-indent", FAR_OFF))) {
      return true;
    }
    return styled.is("position", LIFTED)
        && (styled.is("clip", CLIPPED)
            || styled.is("clip-path", CLIPPED)
            || styled.is("left", FAR_OFF)
            || styled.is("top", FAR_OFF)
            || (styled.get("height").equals("1px") && styled.get("overflow").equals("hidden")));
  }

  /**
   * Pages also make whole sections invisible until a script fades them in, and set a size of 0 on a
   * row to close the gaps in it. So most such styles count only for a bare text.
   */
  private static boolean isBlank(StyledElement styled) {
    boolean invisible =
        styled.is("visibility", INVISIBLE) || styled.classes().contains("invisible");
    if (invisible
        && !styled.is("position", LIFTED)
        && MOVING.matcher(styled.element().attr("style")).find()) {
      return false;
    }
    // A custom element is invisible only until its script has defined it.
    if (!isLeaf(styled) || styled.tag().contains("-")) {
      return invisible && styled.inline().containsKey("visibility");
    }
    // What is about to fade in has more to its style.
    boolean clear =
        styled.tag().equals("span") && CLEAR.matcher(styled.element().attr("style")).matches();
    boolean flat = styled.is("height", ZERO) || styled.is("max-height", ZERO);
    return invisible
        || clear
        || styled.is("font-size", ZERO)
        || (flat
            && styled.inline().containsKey("overflow")
            && styled.get("overflow").equals("hidden"));
  }

  private static boolean isLeaf(StyledElement styled) {
    return styled.element().firstElementChild() == null;
  }
}
