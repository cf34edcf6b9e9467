package dev.weir.learn.next;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Sample;
import dev.weir.recipe.select.RelLinks;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Finds the query to stand under a recipe's {@code next}.
 *
 * <p>In HTML, {@link Leads} gives each link points for its markup ({@link LinkCues}), for standing
 * after the current page's number ({@link NumberRuns}) and for its URL ({@link UrlStep}). {@link
 * HtmlNext} takes the best one, and the first of its selectors that matches only links to that
 * page.
 */
public final class NextLink {
  /** The link of an Atom or RSS feed. A link of one of its entries stands deeper. */
  private static final List<String> FEED_LINKS =
      List.of("/*/*:link[@rel='next']", "/rss/channel/*:link[@rel='next']");

  private NextLink() {}

  /** The query, or null if the page has no link to a next page. */
  public static @Nullable ObjectNode find(Sample page) {
    return find(page, List.of());
  }

  /** The same, for the pager nearest to these items where the page has several. */
  public static @Nullable ObjectNode find(Sample page, List<Element> items) {
    ObjectNode inBody =
        switch (page.format()) {
          case HTML -> new HtmlNext(page).find(items);
          case XML -> inFeed(page);
          case JSON -> JsonNext.find(page);
          default -> null;
        };
    return inBody != null ? inBody : inHeader(page);
  }

  private static @Nullable ObjectNode inFeed(Sample page) {
    return FEED_LINKS.stream()
        .map(path -> Json.object().put("xpath", path))
        .filter(query -> !page.whole().matches(query).isEmpty())
        .findFirst()
        .orElse(null);
  }

  private static @Nullable ObjectNode inHeader(Sample page) {
    return RelLinks.inHeader(page.page(), "next").isEmpty()
        ? null
        : Json.object().put("rel", "next");
  }
}
