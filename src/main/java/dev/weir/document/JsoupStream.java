package dev.weir.document;

import dev.weir.document.partial.GrowingTree;
import dev.weir.document.text.BodyReader;
import dev.weir.document.tree.Nodes;
import java.util.Iterator;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.StreamParser;
import org.jspecify.annotations.Nullable;

/** A page in jsoup's streaming parser, whose state shows only in the shape of the tree. */
final class JsoupStream implements GrowingTree {
  /** Text directly in one of these surely went through the rule that bars a frameset. */
  private static final Set<String> PROSE =
      Set.of(
          "body", "div", "p", "a", "span", "li", "td", "b", "i", "em", "strong", "button", "h1",
          "h2", "h3", "h4", "h5", "h6");

  private final Document document;
  private final Iterator<Element> ended;
  private final BodyReader input;
  private boolean bodyStays;

  JsoupStream(StreamParser parser, BodyReader input) {
    this.document = parser.document();
    this.ended = parser.iterator();
    this.input = input;
  }

  @Override
  public Document document() {
    return document;
  }

  @Override
  public @Nullable Element next() {
    return ended.hasNext() ? ended.next() : null;
  }

  @Override
  public int position() {
    return input.position();
  }

  /** That shows in the parser having added a node after it. */
  @Override
  public boolean isClosed(Element element) {
    for (Element at = element; at != null; at = at.parent()) {
      if (at.parent() == null || at.parent() instanceof Document) {
        return false;
      }
      if (Nodes.isSection(at)) {
        Element next = at.nextElementSibling();
        return at.nameIs("head") && next != null && next.nameIs("body");
      }
      // An element that was put before a table is still open, although the table follows it.
      Node next = at.nextSibling();
      if (next != null && !next.nameIs("table")) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean bodyStays() {
    Element html = document.firstElementChild();
    Element body = html == null ? null : html.lastElementChild();
    if (body != null && body.nameIs("body")) {
      for (Node at = body; at != null && !bodyStays; at = Nodes.next(at, body)) {
        bodyStays =
            at instanceof TextNode text
                && at.parentNode() instanceof Element parent
                && PROSE.contains(parent.normalName())
                && text.getWholeText().chars().anyMatch(Character::isLetterOrDigit);
      }
    }
    return bodyStays;
  }
}
