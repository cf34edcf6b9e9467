package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;

/** The failure records that a run has found in its input. Any thread may use it. */
public final class Retried {
  private final KeyCounts seen = new KeyCounts();
  private boolean any;

  /** Notes that the run tries this failure again. */
  public synchronized void add(JsonNode failure) {
    any = true;
    seen.increment(identity(failure));
    seen.increment(Outputs.subject(failure));
  }

  synchronized boolean any() {
    return any;
  }

  synchronized boolean includes(JsonNode failure) {
    return seen.contains(identity(failure));
  }

  synchronized boolean includesUrl(String url) {
    return seen.contains(url);
  }

  private static String identity(JsonNode failure) {
    return failure.path("id").asText() + "\n" + Outputs.subject(failure);
  }
}
