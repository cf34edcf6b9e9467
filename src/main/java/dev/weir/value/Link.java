package dev.weir.value;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Request;
import dev.weir.url.Url;
import org.jspecify.annotations.Nullable;

/**
 * A page to load, and what to do with it.
 *
 * @param query the {@code Query.text} of the query to run on the page
 * @param keep all that is kept so far; shared, so never changed
 * @param paging set if {@code next} led here
 */
public record Link(
    Url url, Request request, String query, ObjectNode keep, @Nullable Paging paging) {
  public Link with(ObjectNode otherKeep) {
    return new Link(url, request, query, otherKeep, paging);
  }
}
