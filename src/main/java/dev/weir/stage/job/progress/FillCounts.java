package dev.weir.stage.job.progress;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How many of a batch's results have a value in each field. The names of its fields are stored. */
public final class FillCounts {
  /** Stands for the one field of a value that is no object. */
  public static final String VALUE = "value";

  private static final int MOST_FIELDS = 100;
  private static final int LONGEST_NAME = 200;

  /** Those that were counted. Releases that kept no such counts have sent the others. */
  public long results;

  /** In the order in which the fields first came. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<String, Long> filled = new LinkedHashMap<>();

  /** Counts one result, which has these fields and lacks a value in those. */
  public void count(boolean isEmpty, List<String> fields, List<String> missing) {
    results++;
    if (fields.isEmpty() && !isEmpty) {
      add(VALUE, 1);
    }
    fields.stream()
        .limit(MOST_FIELDS)
        .forEach(field -> add(field, missing.contains(field) ? 0 : 1));
  }

  void add(FillCounts more) {
    results += more.results;
    more.filled.forEach(this::add);
  }

  private void add(String field, long more) {
    if (filled.containsKey(field)
        || (filled.size() < MOST_FIELDS && field.length() <= LONGEST_NAME)) {
      filled.merge(field, more, Long::sum);
    }
  }

  /** The share of the results that has each field; nothing before the first result. */
  public Map<String, Double> rates() {
    Map<String, Double> rates = new LinkedHashMap<>();
    filled.forEach((field, count) -> rates.put(field, count / (double) results));
    return rates.isEmpty() && results > 0 ? Map.of(VALUE, 0.0) : rates;
  }
}
