package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.page.Scope;
import dev.weir.learn.spot.Spot;
import java.util.function.Predicate;

/**
 * What a query should give on one page, or in one item.
 *
 * @param origin what messages call it, such as the page's name or a line of a file
 * @param places those that may give the value, if the user has pointed at it
 */
public record Example(Scope scope, Wanted wanted, String origin, Predicate<Spot> places) {
  /** For a value that may stand anywhere. */
  public Example(Scope scope, Wanted wanted, String origin) {
    this(scope, wanted, origin, any -> true);
  }

  Example with(Wanted other) {
    return new Example(scope, other, origin, places);
  }

  boolean isGivenBy(JsonNode query) {
    JsonNode value = scope.value(query);
    return value != null && Trial.judge(wanted, value).serves();
  }

  Example in(Scope other) {
    return new Example(other, wanted, origin, places);
  }
}
