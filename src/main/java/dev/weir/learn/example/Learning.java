package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.spot.Spot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has come of learning one value.
 *
 * @param query null if it could not be learned
 * @param cost as for a {@link dev.weir.learn.selector.Candidate}; for a record, the mean of its
 *     fields
 * @param spots where the examples were found
 * @param notes lines for the user
 * @param complete false if all or a part of it was left out
 */
public record Learning(
    @Nullable JsonNode query, double cost, List<Spot> spots, List<String> notes, boolean complete) {
  static Learning failed(List<String> notes) {
    return new Learning(null, Double.POSITIVE_INFINITY, List.of(), notes, false);
  }

  Learning with(JsonNode other, double otherCost) {
    return new Learning(other, otherCost, spots, notes, complete);
  }
}
