package dev.weir.browser;

import dev.weir.browser.LivePage.Snapshot;
import dev.weir.browser.Readiness.Seen;
import dev.weir.event.Units;
import dev.weir.extract.Glance;
import dev.weir.fetch.http.Cookies;
import dev.weir.query.Action;
import dev.weir.select.Selection;
import dev.weir.url.Canonical;
import dev.weir.url.Url;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One page in its tab, from the first request to the verdict: its actions, and then the last wait.
 */
final class PageRun {
  private static final String MATCHED_NOTHING =
      "the query matched nothing. If that may be right, give a render.waitFor that such a page has too";

  private final LivePage page;
  private final Tab tab;
  private final Visit visit;
  private final Readiness readiness;
  private final Actions actions;
  private final Mishaps mishaps;

  /** Completes "The page …" if the time is over now. */
  private Supplier<String> lateness = () -> "did not open";

  private PageRun(LivePage page) {
    this.page = page;
    tab = page.tab;
    visit = page.visit;
    readiness = new Readiness(page);
    actions = new Actions(page, readiness);
    mishaps = page.traffic.mishaps;
  }

  static Rendering of(LivePage page) {
    PageRun run = new PageRun(page);
    try {
      return run.run();
    } catch (Tab.Late late) {
      throw run.explain();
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
        mishaps.requireNone(missing, seen.snapshot());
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
    if (seen.value().extent() == Glance.Extent.NONE) {
      mishaps.requireNone(MATCHED_NOTHING, seen.snapshot());
    }
    return finish(seen.snapshot(), mishaps.doubt(seen.value(), seen.snapshot()));
  }

  private Rendering finish(Snapshot snapshot, @Nullable String mishap) {
    mishaps.requireNoneGrave();
    String doubt = doubt(snapshot, mishap);
    return new Rendering(
        snapshot.page(),
        snapshot.dom(),
        visit.query().leadsOn() ? cookies(snapshot.page().finalUrl()) : visit.cookies(),
        doubt == null ? null : "may be incomplete: " + doubt,
        actions.skipped);
  }

  /** The surest sign that the page is not whole, with its remedy; null if there is none. */
  private @Nullable String doubt(Snapshot snapshot, @Nullable String mishap) {
    String hindrance = mishaps.hindrance(snapshot);
    if (hindrance != null) {
      return hindrance;
    }
    Optional<Url> open = page.traffic.givenUp();
    if (open.isPresent()) {
      return "the page was still waiting for "
          + Mishaps.shown(open.get())
          + "; wait for its data with render.waitFor, or name it in render.block if it has none";
    }
    return mishap == null
        ? null
        : mishap + "; if the data is whole, say how to tell with render.waitFor";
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
    mishaps.requireNoneGrave();
    String state =
        page.traffic
            .stuck()
            .map(
                url ->
                    "was still waiting for "
                        + Mishaps.shown(url)
                        + "; if the data does not need it, name it in render.block")
            .orElseGet(
                () ->
                    page.hangs()
                        ? "had stopped responding, as it does in an endless loop"
                        : lateness.get());
    return new RenderException(
        RenderException.Remedy.RETRY,
        "after the timeout of " + Units.show(visit.timeout()) + ", the page " + state);
  }
}
