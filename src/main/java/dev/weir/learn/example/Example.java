package dev.weir.learn.example;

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

  Example in(Scope other) {
    return new Example(other, wanted, origin);
  }
}
