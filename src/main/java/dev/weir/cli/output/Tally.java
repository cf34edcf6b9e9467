package dev.weir.cli.output;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What a run has given so far. The thread that writes the outputs counts; any thread may read. */
public final class Tally {
  /** Results with data that fit no CSV column. */
  static final String MISFITS = "misfits";

  /** Answers whose URL was already a key of the map. */
  static final String REPEATS = "repeats";

  /** Events with {@code each} that gave nothing at all. */
  static final String EMPTY_JOBS = "emptyJobs";

  private final Map<String, Long> counts = new HashMap<>();
  private final Map<String, Long> reasons = new TreeMap<>();
  private final Map<String, Long> unmatched = new TreeMap<>();

  public long results() {
    return count("results");
  }

  /** Results without problems whose value is null, or holds only nulls and empty lists. */
  public long empty() {
    return count("empty");
  }

  public long withProblems() {
    return count("withProblems");
  }

  public long failures() {
    return count("failures");
  }

  /** Jobs that ended at their page limit. */
  public long truncated() {
    return count("truncated");
  }

  public synchronized Map<String, Long> failuresByReason() {
    return new TreeMap<>(reasons);
  }

  /** By the join's name, its rows that matched no item. */
  public synchronized Map<String, Long> unmatched() {
    return new TreeMap<>(unmatched);
  }

  /** 0 if the answers are complete, else 1. */
  public int exitCode() {
    return failures() + withProblems() + truncated() + cancelled() == 0 ? 0 : 1;
  }

  long cancelled() {
    return count("cancelled");
  }

  synchronized long count(String name) {
    return counts.getOrDefault(name, 0L);
  }

  synchronized void add(String name, long amount) {
    counts.merge(name, amount, Long::sum);
  }

  /** Scans the record without building a tree or decoding its strings: this is a hot path. */
  void result(byte[] json) {
    boolean matched = false;
    boolean problems = false;
    try (JsonParser parser = Json.OWN.createParser(json)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        boolean holds = holdsValue(parser);
        matched |= holds && key.equals("value");
        problems |= holds && key.equals("problems");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    add("results", 1);
    if (problems || !matched) {
      add(problems ? "withProblems" : "empty", 1);
    }
  }

  /** Passes over the next value, and says if anything in it is more than null. */
  private static boolean holdsValue(JsonParser parser) throws IOException {
    boolean holds = false;
    int depth = 0;
    do {
      JsonToken token = parser.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      holds |= token.isScalarValue() && token != JsonToken.VALUE_NULL;
    } while (depth > 0);
    return holds;
  }

  synchronized void failure(JsonNode failure) {
    add("failures", 1);
    reasons.merge(failure.path("reason").asText(), 1L, Long::sum);
  }

  synchronized void done(JsonNode done) {
    add("truncated", done.path("truncated").asBoolean() ? 1 : 0);
    add("cancelled", done.path("cancelled").asBoolean() ? 1 : 0);
    boolean nothing = done.path("results").asLong() + done.path("failures").asLong() == 0;
    add(EMPTY_JOBS, nothing && !done.path("cancelled").asBoolean() ? 1 : 0);
    addAll(done.path("unmatched"), unmatched);
  }

  synchronized JsonNode toJson() {
    return Json.MAPPER.valueToTree(
        Map.of("counts", counts, "reasons", reasons, "unmatched", unmatched));
  }

  synchronized void restore(JsonNode json) {
    addAll(json.path("counts"), counts);
    addAll(json.path("reasons"), reasons);
    addAll(json.path("unmatched"), unmatched);
  }

  private static void addAll(JsonNode from, Map<String, Long> to) {
    for (Map.Entry<String, JsonNode> entry : from.properties()) {
      if (entry.getValue().asLong() > 0) {
        to.merge(entry.getKey(), entry.getValue().asLong(), Long::sum);
      }
    }
  }
}
