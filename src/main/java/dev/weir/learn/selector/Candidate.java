package dev.weir.learn.selector;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.Comparator;

/**
 * A query that may serve.
 *
 * @param query shared, so never changed
 * @param cost how likely it is to go wrong on another page. An id or a telling class costs about 1,
 *     a label 1.5, a bare {@code div} 3, and each position 2 more
 */
public record Candidate(ObjectNode query, double cost) {
  public static final Comparator<Candidate> CHEAPEST_FIRST =
      Comparator.comparingDouble(Candidate::cost)
          .thenComparingInt(candidate -> candidate.query.toString().length());

  public static Candidate of(String key, String selector, double cost) {
    return new Candidate(Json.object().put(key, selector), cost);
  }

  /** This query with one more key. */
  public Candidate with(String key, String value) {
    return new Candidate(query.deepCopy().put(key, value), cost);
  }

  /** This query with the keys of another, at the cost of both. */
  public Candidate with(Candidate more) {
    return new Candidate(query.deepCopy().setAll(more.query), cost + more.cost);
  }

  public Candidate plus(double more) {
    return new Candidate(query, cost + more);
  }
}
