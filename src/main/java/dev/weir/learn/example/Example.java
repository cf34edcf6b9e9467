package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.page.Scope;

/**
 * What a query should give on one page, or in one item.
 *
 * @param origin what messages call it, such as the page's name or a line of a file
 */
public record Example(Scope scope, Wanted wanted, String origin) {
  Example with(Wanted other) {
    return new Example(scope, other, origin);
  }

  boolean isGivenBy(JsonNode query) {
    JsonNode value = scope.value(query);
    return value != null && Trial.judge(wanted, value).serves();
  }

  Example in(Scope other) {
    return new Example(other, wanted, origin);
  }
}
