package dev.weir.recipe.value;

import dev.weir.document.Match;
import dev.weir.document.reading.VisibleCopy;
import dev.weir.document.reading.VisibleText;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import org.jsoup.nodes.Entities;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** The ways to read a match as text. */
public final class MatchText {
  private static final int MOST_ZEROS = 400;

  private MatchText() {}

  /**
   * Markup with its white space collapsed, the main content as it is seen; attributes and values as
   * they are.
   */
  public static String plain(Match match) {
    Node node = node(match);
    if (node instanceof VisibleCopy copy) {
      return VisibleText.of(copy).text();
    }
    return node != null ? Nodes.text(node, Deadline.current()) : exact(match);
  }

  /** The plain text, in which a JSON number such as 0.0000001 has no exponent. */
  public static String spelledOut(Match match) {
    return match instanceof Match.Value value
            && value.json().isBigDecimal()
            && Math.abs((long) value.json().decimalValue().scale()) <= MOST_ZEROS
        ? value.json().decimalValue().toPlainString()
        : plain(match);
  }

  public static String exact(Match match) {
    Node node = node(match);
    if (node != null) {
      return Nodes.exactText(node, Deadline.current());
    }
    if (match instanceof Match.Value value) {
      return value.json().isContainerNode() ? value.json().toString() : value.json().asText("");
    }
    return match instanceof Match.Attr attribute ? attribute.value() : "";
  }

  /** An element with its own tags. */
  public static String markup(Match match) {
    Deadline.current().check();
    Node node = node(match);
    if (node instanceof TextNode) {
      return Entities.escape(exact(match));
    }
    return node != null ? node.outerHtml() : exact(match);
  }

  public static @Nullable Node node(Match match) {
    if (match instanceof Match.Whole whole) {
      return whole.body().tree();
    }
    return match instanceof Match.Markup markup ? markup.node() : null;
  }
}
