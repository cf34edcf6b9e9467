package dev.weir.page.browser;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.WebStorage;
import dev.weir.page.browser.LivePage.Snapshot;
import dev.weir.page.browser.Readiness.Observed;
import dev.weir.page.browser.Readiness.Wait;
import dev.weir.page.browser.devtools.DevTools;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.devtools.TabInbox;
import dev.weir.page.browser.traffic.PageRequest;
import dev.weir.page.browser.traffic.Relevance;
import dev.weir.page.browser.traffic.Visit;
import dev.weir.recipe.extract.AnswerSoFar;
import dev.weir.recipe.query.Action;
import dev.weir.recipe.select.Selection;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Takes one page through its tab: opens it, does its actions, waits until it is ready, and checks
 * it.
 */
final class PageRun {
  private final LivePage page;
  private final Visit visit;
  private final Readiness readiness;
  private final Actions actions;
  private final CompletenessCheck check;

  /** Completes "The page …" if the time is over now. */
  private Supplier<String> lateness = () -> "did not open";

  private PageRun(LivePage page) {
    this.page = page;
    visit = page.visit;
    readiness = new Readiness(page);
    check = new CompletenessCheck(page);
    actions = new Actions(page, readiness, check);
  }

  static Rendering of(LivePage page) {
    PageRun run = new PageRun(page);
    try {
      return run.run();
    } catch (TabInbox.TimedOut late) {
      throw run.explain();
    } catch (DevTools.CommandFailed refused) {
      throw RenderException.temporary("the browser has refused a command: " + refused.getMessage());
    } finally {
      page.traffic.close();
    }
  }

  private Rendering run() {
    page.open();

    for (Action action : visit.render().actions()) {
      lateness =
          () ->
              "was still at "
                  + action.name()
                  + (action.kind() == Action.Kind.SCROLL && action.repeat() == 0
                      ? "; if it has no end, add repeat"
                      : "");
      Snapshot refusal = actions.perform(action);
      if (refusal != null) {
        return finish(refusal, page.answerSoFar(refusal));
      }
    }
    Selection waitFor = visit.render().waitFor();
    if (waitFor != null) {
      String missing = "render.waitFor '" + waitFor + "' matched nothing";
      lateness = () -> "was not ready: " + missing;
      Observed<Boolean> seen =
          readiness.awaitLast(
              snapshot ->
                  actions.isRefusal(snapshot) || !actions.locate(waitFor, snapshot).isEmpty(),
              there -> there ? Wait.WHOLE : Wait.NOTHING);
      if (!seen.value()) {
        check.explain(missing, seen.snapshot());
        throw RenderException.permanent("the page has come to rest, and " + missing);
      }
      return finish(seen.snapshot(), page.answerSoFar(seen.snapshot()));
    }
    lateness =
        () ->
            readiness.wasChanging()
                ? "was still changing the query's answer; say when it is ready with render.waitFor"
                : "was still busy, and " + CompletenessCheck.MATCHED_NOTHING;
    Observed<AnswerSoFar> seen = readiness.awaitLast(page::answerSoFar, this::waitAt);
    return finish(seen.snapshot(), seen.value());
  }

  private Wait waitAt(AnswerSoFar answer) {
    if (answer.extent() == AnswerSoFar.Extent.NONE) {
      return Wait.NOTHING;
    } else if (page.hasFollowUp() && !page.traffic.log.isPolling() && !check.showsData(answer)) {
      return Wait.PLACEHOLDER;
    } else if (page.traffic.log.failed(Relevance.AWAITED).anyMatch(each -> !each.failedUnsent())) {
      return Wait.PART; // The page may try again.
    } else if (check.placeholder(answer) != null) {
      return Wait.PLACEHOLDER;
    }
    boolean isWhole = answer.extent() == AnswerSoFar.Extent.ALL && !answer.hasGap();
    return isWhole && !page.traffic.log.isToldToWait() ? Wait.WHOLE : Wait.PART;
  }

  private Rendering finish(Snapshot snapshot, AnswerSoFar answer) {
    Cookies cookies =
        visit.query().leadsOn() || visit.logsIn()
            ? cookies(snapshot.page().finalUrl())
            : visit.cookies();
    lateness = () -> "was ready too late to be checked";
    // Whether a login has worked has its own tests, and apps meet refusals while they are logged
    // out.
    String doubt =
        visit.logsIn()
            ? null
            : check.doubt(snapshot, answer, readiness.wasCutOff(), actions.cutShort);
    JsonNode storage =
        visit.logsIn() ? page.use(page.copy().parts.get(0), "storage", Json.array()) : null;
    return new Rendering(
        snapshot.page(),
        snapshot.dom(),
        cookies,
        storage == null ? null : new WebStorage(storage),
        doubt == null ? null : "may be incomplete: " + doubt,
        actions.skipped);
  }

  /** Those of trackers would fill the jar that each further page is stored with. */
  private Cookies cookies(Url url) {
    Set<String> known =
        visit.cookies().items().stream().map(Cookies.Item::domain).collect(Collectors.toSet());
    String site = "." + CanonicalUrl.domain(url);
    return Cookies.of(
        page.tab.cookies().stream()
            .filter(item -> known.contains(item.domain()) || ("." + item.domain()).endsWith(site))
            .toList());
  }

  private RenderException explain() {
    check.requireNoOutage();
    long longAgo = System.nanoTime() - visit.timeout().toNanos() / 4;
    Optional<PageRequest> slow =
        page.traffic.log.open(Relevance.UNKNOWN).filter(each -> each.begunAt < longAgo).findFirst();
    String state =
        slow.isPresent()
            ? "was still waiting for " + slow.get().shown() + "; " + CompletenessCheck.BLOCK
            : page.hangs()
                ? "had stopped responding, as it does in an endless loop"
                : lateness.get();
    return RenderException.temporary(
        "after the timeout of " + Units.show(visit.timeout()) + ", the page " + state);
  }
}
