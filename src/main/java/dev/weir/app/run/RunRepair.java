package dev.weir.app.run;

import dev.weir.app.settings.RunSettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.event.Flag;
import dev.weir.output.report.ExpectedFields;
import dev.weir.output.report.RepairAdvice;
import dev.weir.output.report.Tally;
import dev.weir.page.site.secret.Secret;
import dev.weir.stage.watch.WatchStatus;
import dev.weir.url.Url;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Works out the {@code weir repair} for a run that has lost values: on a page that lacks them, and
 * with the options that load it as the run did. It shows no secret.
 */
final class RunRepair {
  private final List<String> words = new ArrayList<>();

  private RunRepair() {}

  /** The lines for the end of a run's report; none if nothing is missing, or it has no recipe. */
  static List<String> lines(
      RunSettings run,
      RunPlan plan,
      List<WatchStatus> watches,
      ExpectedFields expected,
      Tally tally) {
    boolean follows = plan.queries().stream().anyMatch(query -> !query.followed().isEmpty());
    String first = plan.firstUrl() == null ? "" : plan.firstUrl().shown();
    List<String> pages =
        new ArrayList<>(
            WatchStatus.brokenPages(
                watches, field -> follows ? tally.pageLacking(field) : Optional.empty()));
    if (pages.isEmpty()) {
      expected.faultyFields(tally, plan.minFills()).stream()
          .map(field -> tally.pageLacking(field).orElse(first))
          .forEach(pages::add);
    }
    if (pages.isEmpty() && tally.nothingMatched()) {
      pages.add(
          tally.missing().keySet().stream().findFirst().flatMap(tally::pageLacking).orElse(first));
    }
    boolean render =
        !pages.contains(first)
            && plan.queries().stream()
                .anyMatch(query -> query.rendersAnyPage() && !query.renders());
    RepairAdvice advice = advice(run, render);
    return advice == null ? List.of() : advice.lines(pages);
  }

  /** With {@code render}, the pages need a browser although the recipe's first page does not. */
  private static @Nullable RepairAdvice advice(RunSettings run, boolean render) {
    Path recipe = run.query().recipe();
    ScrapeSettings scrape = run.scrape();
    if (recipe == null && scrape.folders().recipes() == null) {
      return null;
    }
    RunRepair options = new RunRepair();
    // A watch's memory is there for every page, but the cache only for those that it could keep.
    options.add("--before", run.state());
    options.cache(scrape.cache());
    options.flag(Flag.RENDER, render || run.query().render());
    options.add(Flag.BASE_URL, scrape.baseUrl() == null ? null : scrape.baseUrl().shown());
    options.network(scrape.network());
    options.flag(Flag.IGNORE_ROBOTS, scrape.pace().ignoreRobots());
    options.limits(scrape.limits());
    options.add(Flag.BROWSER, scrape.browser().program());
    options.flag(Flag.NO_BROWSER_SANDBOX, !scrape.browser().sandbox());
    return new RepairAdvice(
        recipe != null && Files.isRegularFile(recipe) ? recipe.toString() : null,
        options.words,
        run.state() != null || scrape.cache().folder() != null);
  }

  private void cache(ScrapeSettings.Cache cache) {
    add(Flag.CACHE, cache.folder());
    add(Flag.CACHE_KEY, cache.keyFile());
    // With the default, the repair would shrink a larger cache.
    add(Flag.CACHE_SIZE, cache.size());
    flag(Flag.OFFLINE, cache.offline());
  }

  private void network(ScrapeSettings.Network network) {
    add(Flag.SITES, network.sites());
    network
        .headers()
        .forEach(
            (name, value) ->
                add(
                    Flag.HEADER,
                    name + ": " + (Secret.isInHeader(name, value) ? Url.REDACTED : value)));
    addUnlessUsual(
        Flag.USER_AGENT, network.userAgent(), ScrapeSettings.Network.DEFAULT.userAgent());
    network.proxies().forEach(proxy -> add(Flag.PROXY, proxy.contains("@") ? Url.REDACTED : proxy));
    flag(Flag.TRUST_PROXY, network.trustProxy());
    network.allowNetworks().forEach(range -> add(Flag.ALLOW_NETWORK, range));
    add(Flag.CACERT, network.cacert());
    flag("--no-http2", !network.http2());
  }

  private void limits(ScrapeSettings.Limits limits) {
    ScrapeSettings.Limits usual = ScrapeSettings.Limits.DEFAULT;
    addUnlessUsual(
        Flag.TIMEOUT, limits.timeout().toMillis() + "ms", usual.timeout().toMillis() + "ms");
    addUnlessUsual(Flag.MAX_BODY, limits.maxBody(), usual.maxBody());
  }

  private void addUnlessUsual(String option, Object value, Object usual) {
    add(option, value.equals(usual) ? null : value);
  }

  private void add(String option, @Nullable Object value) {
    if (value != null) {
      words.addAll(List.of(option, value.toString()));
    }
  }

  private void flag(String option, boolean on) {
    if (on) {
      words.add(option);
    }
  }
}
