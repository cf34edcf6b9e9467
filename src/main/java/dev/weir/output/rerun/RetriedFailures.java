package dev.weir.output.rerun;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.answer.Failure;
import dev.weir.output.file.KeyCounts;
import java.util.List;

/** The failure records that a run has found in its input. Any thread may use it. */
public final class RetriedFailures {
  private final KeyCounts seen = new KeyCounts();
  private final KeyCounts ambiguous = new KeyCounts();
  private final KeyCounts kept = new KeyCounts();
  private boolean any;
  private boolean exact;

  /** Notes that the run tries this failure again. */
  public synchronized void add(JsonNode failure) {
    any = true;
    seen.increment(identity(failure));
    JsonNode event = failure.path("event");
    // The event's own keep, and those in its query.
    event.findValues("keep").forEach(keep -> keep.fieldNames().forEachRemaining(kept::increment));
    boolean posts = event.findValue("method") != null || event.findValue("submit") != null;
    for (String name : List.of(failure.path("id").asText(), Failure.subject(failure))) {
      seen.increment(name);
      if (posts) {
        ambiguous.increment(name);
      }
    }
  }

  /** As {@link #add}, for {@code --retry}, which never makes an earlier row outdated. */
  public synchronized void addForExactRetry(JsonNode failure) {
    add(failure);
    ambiguous.increment(failure.path("id").asText());
    ambiguous.increment(Failure.subject(failure));
  }

  /** Notes that the output has none of the run's results, even where two are alike. */
  public synchronized void repeatNoResult() {
    exact = true;
  }

  synchronized boolean mayRepeatResults() {
    return !exact;
  }

  /**
   * Whether the run tries this id or URL again, in such a way that one URL is one page. That is not
   * so with forms and POST requests, where all the pages of a list can share their URL.
   */
  synchronized boolean repeats(String idOrUrl) {
    return seen.contains(idOrUrl) && !ambiguous.contains(idOrUrl);
  }

  public synchronized boolean any() {
    return any;
  }

  public synchronized boolean includes(JsonNode failure) {
    return seen.contains(identity(failure));
  }

  /** Whether one of the events keeps a value under this name. */
  public synchronized boolean keeps(String name) {
    return kept.contains(name);
  }

  public synchronized boolean includesUrl(String url) {
    return seen.contains(url);
  }

  private static String identity(JsonNode failure) {
    return failure.path("id").asText() + "\n" + Failure.subject(failure);
  }
}
