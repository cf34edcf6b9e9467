package dev.weir.learn.next;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.learn.next.LinkCues.Cue;
import dev.weir.learn.page.Sample;
import dev.weir.learn.selector.Candidate;
import dev.weir.limit.Deadline;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Chooses among the pages that an HTML page's links lead to, and then among the selectors. */
final class HtmlNext {
  /** Past this, a link is beyond doubt, and only its place decides between it and another. */
  private static final int SURE = 7;

  // Each selector that is tried reads the whole page, so these bound the time.
  private static final int MOST_TARGETS = 4;
  private static final int MOST_LINKS = 6;
  private static final int MOST_SELECTORS = 24;

  private static final int MOST_COMPARED = 50;
  private static final int MAX_SPAN = 2000;

  private final Sample page;
  private final PageAddress address;
  private final Surroundings around;

  HtmlNext(Sample page) {
    this.page = page;
    address = new PageAddress(page);
    around = new Surroundings(page);
  }

  @Nullable ObjectNode find(List<Element> items) {
    Map<String, List<Lead>> byTarget =
        new Leads(page.tree(), address, around)
            .all().stream()
                .sorted(Comparator.comparingInt(Lead::points).reversed())
                .collect(
                    Collectors.groupingBy(
                        lead -> CanonicalUrl.withinSite(lead.target()),
                        LinkedHashMap::new,
                        Collectors.toList()));
    Nearness nearness = new Nearness(items);
    Comparator<List<Lead>> best =
        Comparator.<List<Lead>>comparingInt(leads -> points(leads) >= SURE ? 1 : 0)
            .thenComparingInt(
                leads -> leads.stream().mapToInt(lead -> nearness.of(lead.link())).max().orElse(0))
            .thenComparingInt(HtmlNext::points)
            .thenComparingInt(HtmlNext::span);
    return byTarget.values().stream()
        .filter(
            leads -> points(leads) >= leads.get(0).needed() && !enclosesOtherList(leads, nearness))
        .limit(MOST_COMPARED)
        .sorted(best.reversed())
        .limit(MOST_TARGETS)
        .map(this::selectorFor)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** The points of the best link to a page, and one more if a link of another kind agrees. */
  private static int points(List<Lead> leads) {
    Lead best = leads.get(0);
    boolean agreed =
        leads.stream().anyMatch(lead -> lead.current() != null)
            && leads.stream().anyMatch(lead -> !lead.cues().isEmpty());
    return best.points() + (agreed ? 1 : 0);
  }

  /** Of two pagers that are alike, the main one has the larger part of the page around it. */
  private static int span(List<Lead> leads) {
    Element parent = leads.get(0).link().parent();
    return parent == null ? 0 : (int) parent.stream().limit(MAX_SPAN).count();
  }

  /** Whether the links stand above and below a list that has none of the items. */
  private static boolean enclosesOtherList(List<Lead> leads, Nearness nearness) {
    Element link = leads.get(0).link();
    Element parent = link.parent();
    return parent != null
        && link.nameIs("a")
        && nearness.isApartFrom(parent)
        && leads.stream()
            .skip(1)
            .limit(MOST_LINKS)
            .map(Lead::link)
            .anyMatch(twin -> parent.equals(twin.parent()) && twin.text().equals(link.text()));
  }

  private @Nullable ObjectNode selectorFor(List<Lead> leads) {
    Url target = leads.get(0).target();
    return leads.stream()
        .limit(MOST_LINKS)
        .flatMap(this::candidates)
        .sorted(Candidate.CHEAPEST_FIRST)
        .map(Candidate::query)
        .distinct()
        .limit(MOST_SELECTORS)
        .filter(query -> !RunSelectors.startsTooOften(query, page) && leadsTo(target, query))
        .findFirst()
        .orElse(null);
  }

  private Stream<Candidate> candidates(Lead lead) {
    Element link = lead.link();
    if (NumberRuns.numberOf(link) != null && lead.cues().stream().noneMatch(Cue::isClear)) {
      return Stream.concat(
          lead.current() == null ? Stream.empty() : RunSelectors.after(lead.current(), link),
          lead.step() == UrlStep.NEXT_NUMBER ? RunSelectors.afterUrl(link) : Stream.empty());
    }
    CueSelectors selectors = new CueSelectors(link, DisabledGuard.of(link, address, around));
    return lead.cues().stream().flatMap(selectors::of);
  }

  /** Every match must agree, or the wrong one would come first on the last page. */
  private boolean leadsTo(Url target, ObjectNode query) {
    List<Match> matches = page.whole().matches(query);
    UrlParts wanted = UrlParts.of(target);
    for (int i = 0; i < matches.size(); i++) {
      Deadline.current().tick();
      Element link = matches.get(i).holder();
      Url found = link == null ? null : address.targetOf(link);
      boolean agrees =
          found == null
              ? i > 0
              : CanonicalUrl.withinSite(found).equals(CanonicalUrl.withinSite(target))
                  || (i > 0 && wanted.position() != null && isTwin(wanted, UrlParts.of(found)));
      if (!agrees) {
        return false;
      }
    }
    return !matches.isEmpty();
  }

  /** The pagers above and below a list may tag their links differently. */
  private static boolean isTwin(UrlParts one, UrlParts other) {
    return Objects.equals(one.position(), other.position()) && one.path().equals(other.path());
  }
}
