package dev.weir.learn.next;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Learns and runs the selectors of small pagers. */
final class Pagers {
  static final String LIST = "https://example.org/shop/";
  static final String SAVED = "file:///saved/page.html";

  private Pagers() {}

  /** The learned selector, or null. */
  static @Nullable String selector(String url, String html) {
    ObjectNode query = NextLink.find(Samples.html(url, html));
    return query == null ? null : query.elements().next().asText();
  }

  /** The address, as the page spells it, that the selector learned on this page gives there. */
  static @Nullable String link(String url, String html) {
    Sample page = Samples.html(url, html);
    ObjectNode query = NextLink.find(page);
    return query == null ? null : link(query, page);
  }

  static @Nullable String link(ObjectNode query, Sample page) {
    return page.whole().matches(query).stream()
        .map(match -> Objects.requireNonNull(match.holder()))
        .map(link -> link.attr(PageAddress.attributeOf(link)))
        .findFirst()
        .orElse(null);
  }
}
