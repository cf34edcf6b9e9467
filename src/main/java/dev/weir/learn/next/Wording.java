package dev.weir.learn.next;

import dev.weir.learn.next.Vocabulary.Kind;
import java.util.Set;
import java.util.regex.Pattern;

/** What a link's text, title or other label says about where the link leads. */
enum Wording {
  /** "Next page" or "Next 20 results". */
  NEXT_PAGE(5),
  /** "Next" alone, which could also mean the next article. */
  NEXT(4),
  /** "Older" or "Older posts". */
  OLDER(4),
  /** "Load more" or "More results". */
  MORE_RESULTS(3),
  MORE(2),
  /** A single arrow that points forward, such as "›". */
  ARROW(2),
  /** "Next" among unknown words, which may be a headline. */
  LOOSE_NEXT(1),
  /** "»", which means the next page on some sites and the last on others. */
  DOUBLE_ARROW(1),
  /** A short text with unknown words, perhaps "next" in another language. */
  UNKNOWN(1),
  /** No words, or too many for the link of a pager. */
  NONE(0),
  /** "Previous" or "Newer". */
  BACK(0),
  /** "Next article" or "Next month". */
  NEXT_ITEM(0),
  /** "Read more" or "Previous article". */
  OTHER_ITEM(0),
  /** "Last" or "First". */
  END(0);

  /** A longer text is no label of a pager. */
  static final int MAX_LENGTH = 80;

  private static final int MAX_UNKNOWN_LENGTH = 24;
  private static final Pattern ASIDE = Pattern.compile("(?<=\\S)\\s*+\\(.*\\)");
  private static final Pattern NO_SIGN = Pattern.compile("[\\h\\s\\p{Cf}\\p{M}\\[\\]().…]");
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");

  /** Browsers mirror these signs in right-to-left text, so they point forward in any page. */
  private static final String MIRRORED = ">›＞〉⟩❯❭≻";

  private static final String MIRRORED_BACK = "<‹＜〈⟨❮❬≺«≪《⟪";
  private static final String DOUBLE = "»≫》⟫";
  private static final String RIGHT = "→⇒⇨⟶➔➜➝➞➡➤▶▷►▸⏵˃";
  private static final String LEFT = "←⇐⇦⟵⬅◀◁◄◂⏴˂";

  private final int points;

  Wording(int points) {
    this.points = points;
  }

  /** How strongly it speaks for a link to the next page; see {@link Lead#ENOUGH}. */
  int points() {
    return points;
  }

  boolean isContrary() {
    return this == BACK || this == NEXT_ITEM || this == OTHER_ITEM || this == END;
  }

  static Wording of(String label, boolean rightToLeft) {
    if (label.isEmpty() || label.length() > MAX_LENGTH) {
      return NONE;
    }
    Set<Kind> kinds = Vocabulary.kindsIn(ASIDE.matcher(label).replaceFirst(""));
    if (kinds.isEmpty()) {
      return ofSigns(NO_SIGN.matcher(label).replaceAll(""), rightToLeft);
    }
    boolean known = !kinds.contains(Kind.UNKNOWN);
    boolean page = kinds.contains(Kind.PAGE);
    boolean many = page || kinds.contains(Kind.BATCH);
    if (kinds.contains(Kind.END)) {
      return END;
    } else if (kinds.contains(Kind.SINGLE) && !page) {
      return kinds.contains(Kind.NEXT) || kinds.contains(Kind.OLDER) ? NEXT_ITEM : OTHER_ITEM;
    } else if (kinds.contains(Kind.PREVIOUS)) {
      return known ? BACK : OTHER_ITEM;
    } else if (kinds.contains(Kind.OLDER)) {
      return known ? OLDER : MORE;
    } else if (kinds.contains(Kind.NEXT)) {
      if (known) {
        return many ? NEXT_PAGE : NEXT;
      }
      return page ? MORE_RESULTS : LOOSE_NEXT;
    } else if (kinds.contains(Kind.MORE)) {
      return !known ? LOOSE_NEXT : many ? MORE_RESULTS : MORE;
    }
    if (known
        && NameHint.in(label).contains(rightToLeft ? NameHint.LEFT_ARROW : NameHint.RIGHT_ARROW)) {
      // An icon font draws the text "chevron_right" as an arrow.
      return ARROW;
    }
    return known || label.length() > MAX_UNKNOWN_LENGTH || DIGIT.matcher(label).find()
        ? NONE
        : UNKNOWN;
  }

  private static Wording ofSigns(String signs, boolean rightToLeft) {
    String arrows = signs.replaceFirst("^[-=–—]++|[-=–—]++$", "");
    String forward = MIRRORED + (rightToLeft ? LEFT : RIGHT);
    if (arrows.isEmpty()) {
      return NONE;
    } else if (consistsOf(arrows, forward + DOUBLE)) {
      return consistsOf(arrows, forward) && arrows.length() == 1 ? ARROW : DOUBLE_ARROW;
    } else if (consistsOf(arrows, MIRRORED_BACK + (rightToLeft ? RIGHT : LEFT))) {
      return BACK;
    }
    return arrows.contains("|") ? END : NONE;
  }

  private static boolean consistsOf(String text, String signs) {
    return text.chars().allMatch(sign -> signs.indexOf(sign) >= 0);
  }
}
