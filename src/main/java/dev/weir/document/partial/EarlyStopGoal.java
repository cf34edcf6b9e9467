package dev.weir.document.partial;

import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * A first match that a query needs from an HTML page.
 *
 * @param readsRootAttributes whether the selector, or one run on its match, may look at the
 *     attributes of {@code html} or {@code body}
 * @param first finds the match in the tree so far; for an attribute or a text, its element
 */
public record EarlyStopGoal(Descent descent, boolean readsRootAttributes, Finder first) {
  /** Runs a selector on a tree that is still growing. */
  public interface Finder {
    @Nullable Element find(Document document);
  }
}
