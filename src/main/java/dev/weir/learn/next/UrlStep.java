package dev.weir.learn.next;

import static dev.weir.learn.next.UrlParts.isPageSize;

import dev.weir.learn.next.UrlParts.Position;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a link's URL differs from the URL of its page. */
enum UrlStep {
  /** Only the page number differs, and it is one higher. */
  NEXT_NUMBER(4),
  /** An offset is higher, or a number of unknown meaning is one step higher. */
  RISES(3),
  /** It names page 2, so a link that points forward stands on the first page. */
  SECOND_PAGE(3),
  /** It names a page number, which cannot be compared with the page's own. */
  NUMBERED(2),
  /** It has a parameter such as {@code after}. */
  CURSOR(2),
  /** Its query, or a small number at the end of its path, could name a page. */
  MAY_COUNT(1),
  UNCLEAR(0),
  /** Its only numbers stand among words, and may be part of a name. */
  INNER_NUMBER(-1),
  /** The page number is higher by more than one. */
  JUMPS(-1),
  /** It looks like the address of another article or section. */
  UNRELATED(-3),
  FALLS(-4),
  SAME(-10);

  /** The names of parameters that say where a list goes on, with no page number. */
  private static final Pattern CURSOR_NAME =
      Pattern.compile(".*(cursor|after|before|from|token|continue|marker|offset|max|next|page).*");

  /** The names of parameters that count other things than pages. */
  private static final Pattern OTHER_COUNT =
      Pattern.compile(
          "(?:.*[_-])?(?:id|month|year|week|day|date)|p|(?:product|item|article|news)id");

  /** A higher number in a path is a year or an id. */
  private static final int MAX_PAGE = 999;

  private final int points;

  UrlStep(int points) {
    this.points = points;
  }

  /** How strongly it speaks for a link to the next page; see {@link Lead#ENOUGH}. */
  int points() {
    return points;
  }

  /** Whether the link has a page number or an offset, and nothing says that it is a wrong one. */
  boolean isNumbered() {
    return this == NEXT_NUMBER || this == SECOND_PAGE || this == NUMBERED;
  }

  /** What a URL shows by itself, when it cannot be compared with the page's own. */
  static UrlStep to(UrlParts link) {
    Position position = link.position();
    Long last = link.lastNumber();
    if (position != null) {
      return position.equals(new Position(2, false)) ? SECOND_PAGE : NUMBERED;
    } else if (hasCursor(link)) {
      return CURSOR;
    } else if (!link.parameters().isEmpty()) {
      return namesOtherThing(link, link.parameters().keySet()) ? UNCLEAR : MAY_COUNT;
    } else if (last != null) {
      return last <= MAX_PAGE ? MAY_COUNT : UNCLEAR;
    }
    return link.numbers().max().orElse(Long.MAX_VALUE) <= MAX_PAGE ? INNER_NUMBER : UNRELATED;
  }

  static UrlStep between(UrlParts page, UrlParts link) {
    Position from = page.position();
    Position to = link.position();
    boolean samePath = page.path().equals(link.path());
    List<String> changed =
        link.parameters().keySet().stream()
            .filter(
                name -> !Objects.equals(link.parameters().get(name), page.parameters().get(name)))
            .toList();
    if (to != null) {
      // A pager may spell out parameters that the page left to their defaults.
      boolean adds =
          changed.stream().noneMatch(page.parameters()::containsKey)
              && link.parameters().keySet().containsAll(page.parameters().keySet());
      boolean sameList = samePath && (changed.isEmpty() || adds);
      return from == null && !sameList ? NUMBERED : ofPositions(from, to, sameList);
    } else if (samePath && changed.isEmpty()) {
      return from == null ? SAME : FALLS;
    } else if (samePath) {
      return ofQueries(page, link, changed);
    }
    UrlStep step = ofTokens(page.path(), link.path());
    return step != UNCLEAR ? step : to(link);
  }

  private static UrlStep ofQueries(UrlParts page, UrlParts link, List<String> changed) {
    String name = changed.get(0);
    if (hasCursor(link)) {
      return CURSOR;
    } else if (namesOtherThing(link, changed)) {
      return UNRELATED;
    }
    boolean rises =
        changed.size() == 1 && ofTokens(valueOf(page, name), valueOf(link, name)) == RISES;
    return rises ? RISES : MAY_COUNT;
  }

  private static UrlStep ofPositions(@Nullable Position from, Position to, boolean sameList) {
    if (from != null && from.isOffset() != to.isOffset()) {
      return NUMBERED;
    }
    long first = to.isOffset() ? 0 : 1;
    long rise = to.number() - (from == null ? first : from.number());
    if (from == null && rise == 0 && !to.isOffset()) {
      // Some sites count from 0, so that "page=1" is their second page.
      return MAY_COUNT;
    } else if (rise <= 0) {
      return rise < 0 ? FALLS : sameList ? SAME : UNCLEAR;
    } else if (!sameList) {
      return NUMBERED;
    } else if (to.isOffset() || isPageSize(rise, to.number())) {
      return RISES;
    }
    return rise == 1 ? NEXT_NUMBER : JUMPS;
  }

  /** Compares texts that may differ by one number, such as "list-2" and "list-3". */
  private static UrlStep ofTokens(List<String> page, List<String> link) {
    int shorter = Math.min(page.size(), link.size());
    int head = 0;
    while (head < shorter && page.get(head).equals(link.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && page.get(page.size() - 1 - tail).equals(link.get(link.size() - 1 - tail))) {
      tail++;
    }
    List<String> before = page.subList(head, page.size() - tail);
    List<String> after = link.subList(head, link.size() - tail);
    // The number may come with a word of its own, as in "list-part-2".
    if (after.isEmpty() || before.size() > 1 || after.size() > 2 - before.size()) {
      return UNCLEAR;
    }
    String last = after.get(after.size() - 1);
    if (!UrlParts.isNumber(last) || !before.stream().allMatch(UrlParts::isNumber)) {
      return UNCLEAR;
    }
    long number = Long.parseLong(last);
    if (before.isEmpty()) {
      return number == 2 || isPageSize(number, number) ? RISES : UNCLEAR;
    }
    long rise = number - Long.parseLong(before.get(0));
    return rise == 1 || isPageSize(rise, number) ? RISES : UNCLEAR;
  }

  /** Forums link to their next thread with "view=next". */
  private static boolean namesOtherThing(UrlParts link, Collection<String> parameters) {
    return parameters.stream().allMatch(OTHER_COUNT.asMatchPredicate())
        || parameters.stream().anyMatch(name -> valueOf(link, name).contains("next"));
  }

  private static boolean hasCursor(UrlParts link) {
    return link.parameters().keySet().stream().anyMatch(CURSOR_NAME.asMatchPredicate());
  }

  private static List<String> valueOf(UrlParts url, String name) {
    return UrlParts.tokens(url.parameters().getOrDefault(name, ""));
  }
}
