package dev.weir.recipe.extract;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Link;
import dev.weir.url.Url;
import java.util.List;

/**
 * One thing that a query found on a page. A query without {@code each} of its own finds exactly one
 * {@link Answer}, {@link Onward}, {@link Held} or {@link Miss}. One with {@code each} finds one per
 * match, and then its {@link Next} pages.
 */
public sealed interface Found {
  /**
   * A value.
   *
   * @param keep the link's keep, with what the query added
   * @param problems conversions that failed in {@code keep}, at paths such as {@code keep.price}
   * @param holes for each hole of the draft, its links: one for a {@link Draft.Hole}, and any
   *     number, in page order, for a {@link Draft.Paged}
   */
  record Answer(Draft value, ObjectNode keep, List<Problem> problems, List<List<Link>> holes)
      implements Found {}

  /** The answer lies on another page: a {@code follow} outside {@code fields} and {@code all}. */
  record Onward(Link link, List<Problem> problems) implements Found {}

  /** An {@link Onward} that waits until other pages have filled in its {@link Draft.Kept}. */
  record Held(Link link, Answer keep) implements Found {}

  /**
   * An {@link Onward} whose link or request cannot be made, or a required {@code each} with no
   * match.
   */
  record Miss(Reason reason, String message, ObjectNode keep) implements Found {}

  /** The page only sends a browser on, so whatever else was found on it is void. */
  record Redirect(Url target) implements Found {}

  /** The page may lack a part, so each value that is found after this has a problem. */
  record Doubt(Reason reason, String message) implements Found {}

  /** A further page for the same {@code each} query. */
  record Next(Link link) implements Found {}
}
