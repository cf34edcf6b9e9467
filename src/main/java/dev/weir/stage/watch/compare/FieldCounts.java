package dev.weir.stage.watch.compare;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.stage.job.watched.FieldRules;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Counts how often each field has a value in a round, to tell a selector that has stopped matching
 * from a value that the site has taken away. The names of its fields are stored.
 */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class FieldCounts {
  private static final int MOST_FIELDS = 1000;
  private static final int LONGEST_NAME = 200;

  /** Fewer losses than this are no pattern. */
  private static final int SEVERAL = 3;

  /** More losses than this are a pattern, however many records never had the field. */
  private static final int MANY = 10;

  @SuppressWarnings("FieldCanBeFinal") // Jackson sets it.
  private Map<String, Count> counts = new TreeMap<>();

  private boolean hasResults;

  @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
  private static final class Count {
    /** How often the field occurs in the round's results, and in those of remembered records. */
    long places;

    long knownPlaces;

    /** How often it has a value in the results, and in the memory of the records that differ. */
    long filled;

    long had;
    boolean isList;

    /** A new theme may not have reached every page yet, so a few values may be left. */
    boolean isLost() {
      return places > 0 && filled * MANY < had;
    }

    /** A list with no match is suspect even on a single page. */
    boolean isPattern() {
      boolean wasUsual = 2 * had > knownPlaces;
      return isLost() && (had > MANY || (wasUsual && (isList || places >= SEVERAL)));
    }
  }

  /** Counts a result, and says whether its record is remembered. */
  public void add(JsonNode value, boolean known, FieldRules rules) {
    if (ValueRules.isBlank(value)) {
      return;
    }
    hasResults = true;
    visit(
        value,
        "",
        rules,
        (count, field) -> {
          count.places++;
          count.knownPlaces += known ? 1 : 0;
          count.filled += ValueRules.isBlank(field) ? 0 : 1;
        });
  }

  /** Counts the remembered value of a record whose result is not the same. */
  public void addBefore(JsonNode before, JsonNode now, FieldRules rules) {
    if (!ValueRules.isBlank(now)) {
      visit(
          before,
          "",
          rules,
          (count, field) -> {
            count.had += ValueRules.isBlank(field) ? 0 : 1;
            count.isList |= field.isArray();
          });
    }
  }

  public boolean hasResults() {
    return hasResults;
  }

  /**
   * The fields that the results no longer have, if so many values are lost that the query is the
   * likely cause. One product's badge may go; the badges of all do not.
   *
   * @param usual what {@link #usual} gave in the round before
   */
  public List<String> vanished(List<String> usual) {
    boolean pattern = counts.values().stream().anyMatch(Count::isPattern);
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue().isLost() && (pattern || usual.contains(entry.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The fields that most of several results have, or would have if they had not vanished. */
  public List<String> usual(List<String> vanished) {
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue().places >= SEVERAL)
        .filter(
            entry ->
                2 * entry.getValue().filled > entry.getValue().places
                    || vanished.contains(entry.getKey()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void visit(
      JsonNode value, String path, FieldRules rules, BiConsumer<Count, JsonNode> visitor) {
    if (rules.leaves().contains(path)) {
      return;
    } else if (value.isArray()) {
      value.forEach(member -> visit(member, path + "[]", rules, visitor));
    }
    value.forEachEntry(
        (name, member) -> {
          String field = FieldRules.child(path, name);
          boolean room = counts.size() < MOST_FIELDS && field.length() <= LONGEST_NAME;
          if (!rules.optional().contains(field) && (room || counts.containsKey(field))) {
            visitor.accept(counts.computeIfAbsent(field, absent -> new Count()), member);
          }
          visit(member, field, rules, visitor);
        });
  }
}
