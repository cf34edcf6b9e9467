package dev.weir.document;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.table.KeyedRows;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/** One thing that a selector found, or starts from. */
public sealed interface Match {
  /** For a node, its element: itself, or the one whose attribute, text or comment it is. */
  default @Nullable Element holder() {
    if (this instanceof Markup markup) {
      return markup.node() instanceof Element element ? element : markup.node().parentElement();
    }
    return this instanceof Attr attribute ? attribute.owner() : null;
  }

  static Match of(KeyedRows.Keyed row) {
    return row.values() == null ? new Unreadable(row.ragged()) : new Value(row.values());
  }

  /** A whole page, perhaps not parsed yet. */
  record Whole(PageBody body) implements Match {}

  /** A document, an element, a comment, or the first node of a run of text. */
  record Markup(Node node) implements Match {}

  /** An attribute. */
  record Attr(Element owner, String name, String value) implements Match {}

  /** A JSON value, or what an XPath computed. */
  record Value(JsonNode json) implements Match {}

  /** What was found cannot be read, such as a text that was to be JSON or a ragged row. */
  record Unreadable(String message) implements Match {}
}
