package dev.weir.output.report;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.stage.job.outgoing.MissingFields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a run has given so far. The thread that writes the outputs counts; any thread may read. */
public final class Tally {
  /** Results with data that fit no column. */
  public static final String MISFITS = "misfits";

  /** Results with a value that its column in a database could not hold. */
  public static final String UNFIT = "unfit";

  /** Results whose row a user's table refused. */
  public static final String SET_ASIDE = "setAside";

  /** Results that lack the field named by --key. */
  public static final String KEYLESS = "keyless";

  /** Results that took the place of a row with the same key. */
  public static final String REPLACING = "replacing";

  /** Answers whose URL was already a key of the map. */
  public static final String REPEATS = "repeats";

  /** Events with {@code each} that gave nothing at all. */
  static final String EMPTY_JOBS = "emptyJobs";

  /** Events with {@code each} that had a failure, or were stopped, and may lack many results. */
  public static final String CUT_JOBS = "cutJobs";

  /** Results with a value. */
  public static final String MATCHED = "matched";

  /** Results without problems that hold only nulls, empty texts and empty lists. */
  static final String EMPTY = "empty";

  static final String WITH_PROBLEMS = "withProblems";

  /** Jobs that ended at their page limit. */
  static final String TRUNCATED = "truncated";

  static final String CANCELLED = "cancelled";

  private final Map<String, Long> counts = new HashMap<>();
  private final Map<String, Long> reasons = new TreeMap<>();
  private final Map<String, Long> unmatched = new TreeMap<>();
  private final Map<String, Long> missing = new TreeMap<>();
  private final Map<String, Long> filled = new HashMap<>();

  /** For each field, the URL of the first result that lacked it. A resumed run starts anew. */
  private final Map<String, String> lackedAt = new HashMap<>();

  public long results() {
    return count("results");
  }

  public long failures() {
    return count("failures");
  }

  public synchronized Map<String, Long> failuresByReason() {
    return new TreeMap<>(reasons);
  }

  /** By the join's name, its rows that matched no item. */
  synchronized Map<String, Long> unmatched() {
    return new TreeMap<>(unmatched);
  }

  /** For each top-level field, the results that lack it. */
  public synchronized Map<String, Long> missing() {
    return new TreeMap<>(missing);
  }

  /**
   * The results with a value in this field. A value that has no fields counts as the field "value".
   */
  synchronized long filled(String field) {
    return filled.getOrDefault(field, 0L);
  }

  synchronized void noteLack(String field, String url) {
    lackedAt.putIfAbsent(field, url);
  }

  /** The URL of a result that lacked the field, such as {@code offers[].price}, or its parent. */
  public synchronized Optional<String> pageLacking(String field) {
    return Optional.ofNullable(
        lackedAt.getOrDefault(field, lackedAt.get(field.replaceFirst("[.\\[].*", ""))));
  }

  /** Whether pages were read, and the query found nothing on any of them. */
  public boolean nothingMatched() {
    return results() == count(EMPTY) && count(EMPTY) + count(EMPTY_JOBS) > 0;
  }

  /** Whether nothing has failed, had a problem or been cut short. */
  public boolean isComplete() {
    return failures() + count(WITH_PROBLEMS) + count(TRUNCATED) + count(CANCELLED) == 0
        && count(UNFIT) + count(SET_ASIDE) == 0;
  }

  public synchronized long count(String name) {
    return counts.getOrDefault(name, 0L);
  }

  public synchronized void add(String name, long amount) {
    counts.merge(name, amount, Long::sum);
  }

  /**
   * Scans the record without building a tree: this is a hot path.
   *
   * @param declared the fields that a result lacks if its whole value is missing
   * @return whether anything matched
   */
  public synchronized boolean result(byte[] json, List<String> declared) {
    boolean matched = false;
    boolean problems = false;
    int lacked = missing.size();
    try (JsonParser parser = Json.OWN.createParser(json)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        if (key.equals("value")) {
          matched = value(parser, declared);
        } else {
          problems |= key.equals("problems");
          parser.nextToken();
          parser.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (missing.size() > lacked) {
      String url = Json.read(json).path("url").asText();
      missing.keySet().forEach(field -> noteLack(field, url));
    }
    add("results", 1);
    add(MATCHED, matched ? 1 : 0);
    if (problems || !matched) {
      add(problems ? WITH_PROBLEMS : EMPTY, 1);
    }
    return matched;
  }

  /** Counts the fields of the next value, and says if anything in it is more than empty. */
  private boolean value(JsonParser parser, List<String> declared) throws IOException {
    JsonToken first = parser.nextToken();
    if (first != JsonToken.START_OBJECT) {
      Content content = skip(parser, first);
      if (content == Content.NONE) {
        declared.forEach(field -> MissingFields.count(missing, field, 1));
      } else {
        MissingFields.count(filled, "value", 1);
      }
      return content == Content.VALUES;
    }
    boolean matched = false;
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      Content content = skip(parser, parser.nextToken());
      MissingFields.count(content == Content.NONE ? missing : filled, field, 1);
      matched |= content == Content.VALUES;
    }
    return matched;
  }

  private enum Content {
    /** null, "", [] or {}. */
    NONE,
    /** A list or an object of nothing but those. */
    ONLY_NULLS,
    VALUES
  }

  /** Passes over the value that starts with this token. */
  private static Content skip(JsonParser parser, JsonToken first) throws IOException {
    if (first.isScalarValue()) {
      boolean empty = first == JsonToken.VALUE_STRING && parser.getTextLength() == 0;
      return first == JsonToken.VALUE_NULL || empty ? Content.NONE : Content.VALUES;
    }
    Content content = Content.NONE;
    for (int depth = 1; ; ) {
      JsonToken token = parser.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        return content;
      }
      boolean holds =
          content == Content.VALUES
              || (token.isScalarValue() && skip(parser, token) == Content.VALUES);
      content = holds ? Content.VALUES : Content.ONLY_NULLS;
    }
  }

  public synchronized void failure(JsonNode failure) {
    add("failures", 1);
    reasons.merge(failure.path("reason").asText(), 1L, Long::sum);
  }

  public synchronized void change(JsonNode change) {
    add("change." + change.path("change").asText(), 1);
    add("change.recipe", change.has("recipeChanged") ? 1 : 0);
  }

  public synchronized void done(JsonNode done) {
    if (done.has("round")) {
      add("round." + done.path("round").path("outcome").asText(), 1);
    }
    add(TRUNCATED, done.path("truncated").asBoolean() ? 1 : 0);
    add(CANCELLED, done.path("cancelled").asBoolean() ? 1 : 0);
    add(CUT_JOBS, done.path("failures").asLong() > 0 ? 1 : 0);
    boolean nothing = done.path("results").asLong() + done.path("failures").asLong() == 0;
    add(EMPTY_JOBS, nothing && !done.path("cancelled").asBoolean() ? 1 : 0);
    addAll(done.path("unmatched"), unmatched);
  }

  public synchronized JsonNode toJson() {
    return Json.MAPPER.valueToTree(
        Map.of(
            "counts", counts,
            "reasons", reasons,
            "unmatched", unmatched,
            "missing", missing,
            "filled", filled));
  }

  /** Forgets all, to count again from an earlier point. */
  public synchronized void clear() {
    List.of(counts, reasons, unmatched, missing, filled).forEach(Map::clear);
  }

  public synchronized void restore(JsonNode json) {
    addAll(json.path("counts"), counts);
    addAll(json.path("reasons"), reasons);
    addAll(json.path("unmatched"), unmatched);
    addAll(json.path("missing"), missing);
    addAll(json.path("filled"), filled);
  }

  /** As {@link #restore}, without the failures, which a retry has counted anew. */
  public synchronized void restoreResults(JsonNode json) {
    ObjectNode results = json.deepCopy();
    results.remove("reasons");
    results.withObjectProperty("counts").remove(List.of("failures", CUT_JOBS));
    restore(results);
  }

  private static void addAll(JsonNode from, Map<String, Long> to) {
    for (Map.Entry<String, JsonNode> entry : from.properties()) {
      if (entry.getValue().asLong() > 0) {
        to.merge(entry.getKey(), entry.getValue().asLong(), Long::sum);
      }
    }
  }
}
