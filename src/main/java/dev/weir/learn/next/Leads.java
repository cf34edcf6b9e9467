package dev.weir.learn.next;

import dev.weir.learn.next.LinkCues.Cue;
import dev.weir.limit.Deadline;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/** Weighs every link of an HTML page as a way to the next page. */
final class Leads {
  private static final int AFTER_CURRENT_POINTS = 4;
  private static final int WIDGET_POINTS = -5;
  private static final int SKIPS_PAGES_POINTS = -4;

  /** A page has few pagers. A label that leads to more pages than this belongs to its items. */
  private static final int MAX_TARGETS_OF_LABEL = 3;

  private static final int MAX_PAGE_SIZE = 200;

  /** The days of a calendar are a run of numbers too. */
  private static final Pattern DAY =
      Pattern.compile("(?:19|20)\\d\\d[/-]\\d\\d?[/-]\\d\\d?/?(?:$|&)|[?&]day=");

  private final PageAddress address;
  private final Surroundings around;
  private final NumberRuns runs;
  private final Document tree;

  Leads(Document tree, PageAddress address, Surroundings around) {
    this.tree = tree;
    this.address = address;
    this.around = around;
    runs = new NumberRuns(tree, around);
  }

  /** The links with any sign for them, in the page's order. */
  List<Lead> all() {
    List<Lead> leads = new ArrayList<>();
    for (Element link : tree.select("a[href], link[href][rel], option[value]")) {
      Deadline.current().tick();
      Lead lead = weigh(link);
      if (lead != null && lead.points() > 0) {
        leads.add(lead);
      }
    }
    return withoutSkips(withoutRepeated(leads));
  }

  private @Nullable Lead weigh(Element link) {
    LinkCues markup = new LinkCues(link, around);
    Node current = runs.currentBefore(link);
    Integer number = link.nameIs("a") || current != null ? NumberRuns.numberOf(link) : null;
    Url target = markup.isEmpty() && number == null ? null : address.targetOf(link);
    // Some sites name a next page in the head of their last page too.
    boolean pastEnd = link.nameIs("link") && runs.endAtCurrent();
    if (target == null || pastEnd || around.isDisabled(link)) {
      return null;
    }
    UrlStep step = address.stepTo(target);
    if (step == UrlStep.FALLS && markup.saysOlder()) {
      step = UrlStep.NUMBERED;
    }
    boolean mayPage = step.points() > 1 || !UrlParts.of(target).parameters().isEmpty();
    if (!mayPage && number == null && markup.namesOtherPage()) {
      return null;
    }
    List<Cue> cues = markup.cues(step);
    int points = pointsOf(cues, step);
    if (number != null && current != null && (around.isInPager(link) || holds(target, number))) {
      // The run shows where the page stands, whatever its own URL seems to say.
      step = step.points() < 0 && step != UrlStep.SAME ? UrlStep.UNCLEAR : step;
      points = Math.max(points, AFTER_CURRENT_POINTS) + 1;
    } else if (number != null && step == UrlStep.NEXT_NUMBER) {
      points = Math.max(points, 1);
    }
    // A word that Weir does not know means "next" only if the URL proves it.
    boolean guessed = points <= 1 && step != UrlStep.NEXT_NUMBER;
    return points == 0 || (guessed && !around.isInPager(link))
        ? null
        : new Lead(
            link,
            target,
            step,
            cues,
            current,
            points + step.points() + pointsOfPlace(link, target, step));
  }

  /** The strongest cue counts in full, and a clear one of another kind adds a point. */
  private static int pointsOf(List<Cue> cues, UrlStep step) {
    int strongest = cues.isEmpty() ? 0 : cues.get(0).points();
    // "See more" leads to another list just as often with the class "see-more" as without it.
    boolean vague = step == UrlStep.MAY_COUNT && strongest < Wording.NEXT.points();
    long kinds = cues.stream().filter(Cue::isClear).map(Cue::source).distinct().count();
    return strongest + (kinds > 1 && !vague ? 1 : 0);
  }

  private int pointsOfPlace(Element link, Url target, UrlStep step) {
    int points = address.isOnOtherSite(target) ? -1 : 0;
    if (around.isIn(link, NameHint.WIDGET)
        && step != UrlStep.NEXT_NUMBER
        && UrlParts.of(target).position() == null) {
      return points + WIDGET_POINTS;
    } else if (around.isIn(link, NameHint.BREADCRUMB)
        && step != UrlStep.NEXT_NUMBER
        && step != UrlStep.RISES) {
      return points + WIDGET_POINTS;
    }
    return points
        + (around.isInPager(link) ? 1 : 0)
        - (around.isIn(link, NameHint.SIDEBAR) ? 1 : 0);
  }

  /** Whether the URL has the page's number, counted from 0 or 1, or an offset that fits it. */
  private static boolean holds(Url target, int number) {
    UrlParts parts = UrlParts.of(target);
    return parts.position() != null
        || (!DAY.matcher(target.toString()).find()
            && parts
                .numbers()
                .anyMatch(
                    found -> found == number || found == number - 1 || isOffset(found, number)));
  }

  private static boolean isOffset(long offset, int page) {
    return page > 1
        && offset > 0
        && offset % (page - 1) == 0
        && offset / (page - 1) <= MAX_PAGE_SIZE;
  }

  private static List<Lead> withoutRepeated(List<Lead> leads) {
    Map<String, Set<Url>> targets = new HashMap<>();
    leads.forEach(
        lead -> targets.computeIfAbsent(signOf(lead), sign -> new HashSet<>()).add(lead.target()));
    return leads.stream()
        .filter(lead -> targets.getOrDefault(signOf(lead), Set.of()).size() <= MAX_TARGETS_OF_LABEL)
        .toList();
  }

  private static String signOf(Lead lead) {
    String sign = lead.cues().isEmpty() ? "" : lead.cues().get(0).text();
    return (lead.step() == UrlStep.NEXT_NUMBER) + " " + sign;
  }

  /** In some pagers "Next" leads to the next ten numbers, and so past the page after this one. */
  private static List<Lead> withoutSkips(List<Lead> leads) {
    List<UrlParts> following =
        leads.stream()
            .filter(lead -> lead.current() != null && lead.points() >= Lead.ENOUGH)
            .limit(MAX_TARGETS_OF_LABEL)
            .map(lead -> UrlParts.of(lead.target()))
            .toList();
    return leads.stream()
        .map(
            lead ->
                lead.current() == null && isPast(lead, following)
                    ? lead.plus(SKIPS_PAGES_POINTS)
                    : lead)
        .toList();
  }

  private static boolean isPast(Lead lead, List<UrlParts> pages) {
    UrlParts link = UrlParts.of(lead.target());
    return pages.stream()
        .map(page -> UrlStep.between(page, link))
        .anyMatch(EnumSet.of(UrlStep.NEXT_NUMBER, UrlStep.RISES, UrlStep.JUMPS)::contains);
  }
}
