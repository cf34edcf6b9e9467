package dev.weir.browser;

import dev.weir.browser.LivePage.Snapshot;
import dev.weir.browser.Readiness.Patience;
import dev.weir.browser.Readiness.Seen;
import dev.weir.event.Units;
import dev.weir.extract.Glance;
import dev.weir.fetch.http.Cookies;
import dev.weir.query.Action;
import dev.weir.select.Selection;
import dev.weir.url.Canonical;
import dev.weir.url.Url;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One page in its tab, from the first request to the verdict: its actions, and then the last wait.
 */
final class Performance {
  private static final String MATCHED_NOTHING =
      "the query matched nothing. If that may be right, give a render.waitFor that such a page has too";

  private final LivePage page;
  private final Tab tab;
  private final Visit visit;
  private final Readiness readiness;

  /** Completes "The page …" if the time is over now. */
  private Supplier<String> lateness = () -> "did not open";

  private Performance(LivePage page) {
    this.page = page;
    tab = page.tab;
    visit = page.visit;
    readiness = new Readiness(page);
  }

  static Rendering of(LivePage page) {
    Performance performance = new Performance(page);
    try {
      return performance.run();
    } catch (Tab.Late late) {
      throw performance.explain();
    } catch (DevTools.Refused refused) {
      throw new RenderException(
          RenderException.Remedy.RETRY,
          "the browser has refused a command: " + refused.getMessage());
    } finally {
      page.traffic.close();
    }
  }

  private Rendering run() {
    page.open();
    Actions actions = new Actions(page, readiness);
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
        return finish(refusal, null);
      }
    }
    Selection waitFor = visit.render().waitFor();
    if (waitFor != null) {
      String missing = "render.waitFor '" + waitFor + "' matched nothing";
      lateness = () -> "was not ready: " + missing;
      Seen<Boolean> seen =
          readiness.await(
              snapshot ->
                  actions.isRefusal(snapshot) || !actions.locate(waitFor, snapshot).isEmpty(),
              there -> there ? Patience.ALL_THERE : Patience.NONE_THERE);
      if (!seen.value()) {
        page.traffic.mishaps.requireNone(missing, seen.snapshot().error());
        throw new RenderException(
            RenderException.Remedy.NONE, "the page has come to rest, and " + missing);
      }
      return finish(seen.snapshot(), null);
    }
    lateness =
        () ->
            readiness.wasChanging()
                ? "was still changing the query's answer; say when it is ready with render.waitFor"
                : "was still busy, and " + MATCHED_NOTHING;
    Seen<Glance> seen = readiness.await(actions::glance, glance -> Patience.at(glance.extent()));
    Glance.Extent extent = seen.value().extent();
    if (extent == Glance.Extent.NONE) {
      page.traffic.mishaps.requireNone(MATCHED_NOTHING, seen.snapshot().error());
    }
    return finish(
        seen.snapshot(), extent == Glance.Extent.SOME ? page.traffic.mishaps.doubt() : null);
  }

  private Rendering finish(Snapshot snapshot, @Nullable String failure) {
    page.traffic.mishaps.requireNoneGrave();
    Network.Ask unanswered = page.traffic.unanswered(true);
    String cause =
        unanswered == null
            ? failure
            : "the page was still waiting for " + Mishaps.shown(unanswered);
    return new Rendering(
        snapshot.page(),
        snapshot.dom(),
        visit.query().leadsOn() ? cookies(snapshot.page().finalUrl()) : visit.cookies(),
        cause == null
            ? null
            : "may be incomplete: "
                + cause
                + "; if the data does not need it, name it in render.block");
  }

  /** Those of trackers would fill the jar that each further page is stored with. */
  private Cookies cookies(Url url) {
    Set<String> known =
        visit.cookies().items().stream().map(Cookies.Item::domain).collect(Collectors.toSet());
    String site = "." + Canonical.domain(url);
    return Cookies.of(
        tab.cookies().stream()
            .filter(item -> known.contains(item.domain()) || ("." + item.domain()).endsWith(site))
            .toList());
  }

  private RenderException explain() {
    page.traffic.mishaps.requireNoneGrave();
    Network.Ask unanswered = page.traffic.unanswered(false);
    String state =
        unanswered != null && (page.hangs() || !readiness.wasChanging())
            ? "was still waiting for " + Mishaps.shown(unanswered)
            : page.hangs()
                ? "had stopped responding, as it does in an endless loop"
                : lateness.get();
    return new RenderException(
        RenderException.Remedy.RETRY,
        "after the timeout of " + Units.show(visit.timeout()) + ", the page " + state);
  }
}
