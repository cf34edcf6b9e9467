package dev.weir.app.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.Closer;
import dev.weir.app.Console;
import dev.weir.app.engine.DryRun;
import dev.weir.app.engine.Setup;
import dev.weir.app.run.DryRunStart;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.event.Json;
import dev.weir.event.answer.Failure;
import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.cache.CacheSettings.LastGood;
import dev.weir.page.runtime.Meters;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.query.Render;
import dev.weir.recipe.value.Page;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.url.Url;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Loads pages through the engine, as a try does, and holds on to their bytes. All pages are under
 * way together, each at the pace of its host.
 */
final class PageLoads implements Meters {
  /** The key in each event's {@code keep} that has the page's place in the list. */
  private static final String INDEX = "page";

  /** A page by its URL, and how to load it. */
  record Wanted(String url, LoadQuery query) {}

  private final Setup setup;
  private final List<Wanted> wanted;
  private final List<LoadedCopy> copies = new ArrayList<>();

  /** The pages whose event has yet to be sent. */
  private final Deque<Integer> due = new ArrayDeque<>();

  private PageLoads(Setup setup, List<Wanted> pages) {
    this.setup = setup;
    wanted = new ArrayList<>(pages);
    for (Wanted page : pages) {
      due.add(copies.size());
      copies.add(new LoadedCopy(Objects.requireNonNull(Url.parse(page.url()))));
    }
  }

  /** Loads the parsers on another core, while the settings are read and the pages arrive. */
  static void warmUp() {
    BackgroundDuty.once("warm-up", Extractor::warmUp);
  }

  /** The settings of a try of this many pages, which must not cost the cache its only good copy. */
  static Setup setup(ScrapeSettings scrape, int pages, Console console) {
    Setup setup = Setup.of(scrape.forTry(pages)).fit(0, console.err());
    CacheSettings cache = setup.cache();
    return cache == null ? setup : setup.with(cache.with(LastGood.KEEP_IF_FIRST, false));
  }

  /** Gives a copy for each page, in their order. */
  static List<LoadedCopy> load(Setup setup, List<Wanted> pages) throws IOException {
    PageLoads loads = new PageLoads(setup, pages);
    try (Closer parts = new Closer()) {
      DryRun run =
          new DryRunStart(setup, parts).run(setup.defaults(QuerySettings.NONE), loads, loads::hear);
      while (!loads.due.isEmpty()) {
        for (Integer index; (index = loads.due.poll()) != null; ) {
          run.send(loads.event(index));
        }
        run.finish();
      }
    }
    return loads.copies;
  }

  static LoadedCopy load(Setup setup, String url, LoadQuery query) throws IOException {
    return load(setup, List.of(new Wanted(url, query))).get(0);
  }

  private byte[] event(int index) {
    Url url = copies.get(index).url();
    Render ofSite = setup.sites().get().of(url.host()).render();
    ObjectNode event =
        Json.object().put("id", Integer.toString(index)).put("url", wanted.get(index).url());
    event.set("extract", wanted.get(index).query().at(url, ofSite));
    event.putObject("keep").put(INDEX, index);
    return Json.bytes(event);
  }

  /** A page that redirects by a meta refresh comes here too, and its target then replaces it. */
  @Override
  public void extracted(Page page, byte[] body, SecretSearch secrets, long nanos) {
    copies.get(page.link().keep().path(INDEX).asInt()).arrived(page, body, secrets);
  }

  private void hear(OutgoingRecord record) {
    if (record.channel() == OutgoingRecord.Channel.RESULTS) {
      JsonNode result = Json.read(record.value());
      copies.get(result.path("id").asInt()).answered(result);
    } else if (record.channel() == OutgoingRecord.Channel.FAILURES) {
      JsonNode failure = Json.read(record.value());
      failed(failure.path("id").asInt(), failure);
    }
  }

  private void failed(int index, JsonNode failure) {
    LoadedCopy copy = copies.get(index);
    Wanted page = wanted.get(index);
    LoadQuery.Fallback fallback = page.query().after(failure.path("reason").asText(), copy.url());
    if (fallback == null) {
      copy.failed(Failure.line(failure));
      return;
    }
    Optional.ofNullable(fallback.note()).ifPresent(copy::doubt);
    wanted.set(index, new Wanted(page.url(), fallback.query()));
    due.add(index);
  }
}
