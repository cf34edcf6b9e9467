package dev.weir.page.cache;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a query has made of a page, by which the cache tells whether the page's earlier copy is
 * worth keeping.
 *
 * @param filled the fields that have a value, each by a short digest of its name
 * @param hasGap some field has none
 * @param rendered the query has run in the browser, so the response alone cannot give its values
 * @param again runs the same query on another copy
 */
public record PageReading(Set<String> filled, boolean hasGap, boolean rendered, Rerun again) {
  /** Gives the fields that have a value in a body. */
  public interface Rerun {
    Set<String> filledIn(@Nullable String contentType, byte[] body);
  }
}
