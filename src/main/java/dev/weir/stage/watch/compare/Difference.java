package dev.weir.stage.watch.compare;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a result differs from the remembered value of its record.
 *
 * @param value the value to remember, with the old one in each place that the round could not see
 * @param sources those of {@code value}
 * @param fields the top-level fields that differ; none for a value that is no object
 * @param doubts names each part of the difference that a second look must confirm
 */
public record Difference(
    JsonNode value, @Nullable Map<String, Long> sources, List<String> fields, Set<String> doubts) {
  /** Whether another round's difference from the same record has all these doubts too. */
  public boolean isConfirmedBy(@Nullable Difference other) {
    return doubts.isEmpty() || (other != null && other.doubts.containsAll(doubts));
  }
}
