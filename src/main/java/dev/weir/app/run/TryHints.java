package dev.weir.app.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.HtmlReader;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.page.runtime.Meters;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.value.Page;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Watches a try, and says afterwards what the query missed and which links it would follow. */
final class TryHints implements Meters {
  private static final int LINKS_SHOWN = 5;

  private final Extractor extractor;
  private final boolean onePage;

  /** Extraction threads add to these. */
  private final Set<String> explained = new CopyOnWriteArraySet<>();

  private volatile boolean sawWholePage;

  private final Set<String> links = new LinkedHashSet<>();
  private final Map<String, Boolean> fieldMatched = new LinkedHashMap<>();
  private long results;
  private boolean wentWrong;
  private boolean truncated;

  /** With {@code onePage}, the page limit is try's own, so the hints list the links beyond it. */
  TryHints(Duration deadline, boolean onePage) {
    this.extractor = new Extractor(deadline, HtmlReader::read);
    this.onePage = onePage;
  }

  @Override
  public void extracted(Page page, byte[] body, SecretSearch secrets, long nanos) {
    sawWholePage = true;
    if (page.link().paging() == null) {
      explained.addAll(extractor.explain(page, body));
    }
  }

  @Override
  public void actionSkipped(String name) {
    explained.add(name + " found nothing to act on, and was skipped");
  }

  @Override
  public void sent(OutgoingRecord record) {
    switch (record.channel()) {
      case CRAWL -> {
        if (CrawlRecord.of(record.value()) instanceof Report report) {
          report.notes().forEach(this::note);
        }
      }
      case FAILURES -> wentWrong |= record.reason() != Reason.PAGE_LIMIT;
      case RESULTS -> result(Json.read(record.value()));
      case DONE -> truncated |= Json.read(record.value()).path("truncated").asBoolean();
      case FRONTIER, CHANGES, ROWS, URLS, STATUS, JOBS, COPIES, ACTIVITY -> {}
    }
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(explained);
    // A streamed file is never in memory to be explained, so its results have to tell.
    if (!sawWholePage && !wentWrong) {
      if (results == 0 && links.isEmpty()) {
        lines.add("the query matched nothing");
      }
      fieldMatched.forEach(
          (name, matched) -> {
            if (!matched) {
              lines.add("fields." + name + " matched nothing in any item");
            }
          });
    }
    lines.replaceAll(line -> "hint: " + line);
    if (truncated && !onePage) {
      lines.add("Stopped at the page limit; " + Flag.MAX_PAGES + " raises it.");
    }
    if (onePage && !links.isEmpty()) {
      lines.add(
          "The query leads on to %d more %s, which %s N would load:"
              .formatted(links.size(), links.size() == 1 ? "page" : "pages", Flag.MAX_PAGES));
      links.stream().limit(LINKS_SHOWN).forEach(link -> lines.add("  " + link));
      if (links.size() > LINKS_SHOWN) {
        lines.add("  ...");
      }
    }
    return lines;
  }

  private void note(Note note) {
    if (note instanceof Note.Load load) {
      links.add(load.link().url().shown());
    } else if (note instanceof Note.Push push) {
      links.add(push.link().url().shown());
    }
  }

  private void result(JsonNode result) {
    results++;
    for (JsonNode problem : result.path("problems")) {
      wentWrong |= !problem.path("reason").asText().equals(Reason.PAGE_LIMIT.json());
    }
    for (Map.Entry<String, JsonNode> field : result.path("value").properties()) {
      JsonNode value = field.getValue();
      boolean matched = !value.isNull() && !(value.isArray() && value.isEmpty());
      fieldMatched.merge(field.getKey(), matched || !links.isEmpty(), Boolean::logicalOr);
    }
  }
}
