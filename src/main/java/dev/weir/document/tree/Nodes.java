package dev.weir.document.tree;

import dev.weir.limit.Deadline;
import java.util.Set;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeTraversor;
import org.jspecify.annotations.Nullable;

/** Walks jsoup's nodes without recursion, and reads their text. */
public final class Nodes {
  private static final Set<String> UNSEEN = Set.of("script", "style");

  /** What browsers set on lines or in cells of their own. */
  private static final Set<String> BLOCKS =
      Set.of(
          ("address article aside blockquote body br caption center dd details dialog dir div dl dt"
                  + " fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr"
                  + " legend li listing main menu nav ol optgroup option p pre search section summary"
                  + " table tbody td tfoot th thead title tr ul")
              .split(" "));

  private Nodes() {}

  /** A document of nothing but this text. */
  public static Document holding(String text) {
    return holding(new TextNode(text));
  }

  /** Gives a node without a parent a document, which writes its markup as it is. */
  public static Document holding(Node node) {
    Document document = new Document("");
    document.outputSettings().prettyPrint(false);
    document.appendChild(node);
    return document;
  }

  /** The node after this one in document order, or null where {@code root} ends. */
  public static @Nullable Node next(Node node, Node root) {
    return node.childNodeSize() > 0 ? node.childNode(0) : after(node, root);
  }

  @SuppressWarnings("ReferenceEquality") // Nodes are equal only to themselves.
  private static @Nullable Node after(Node node, Node root) {
    for (Node at = node; at != root && at != null; at = at.parentNode()) {
      Node sibling = at.nextSibling();
      if (sibling != null) {
        return sibling;
      }
    }
    return null;
  }

  public static boolean isText(@Nullable Node node) {
    return node instanceof TextNode || node instanceof DataNode;
  }

  public static boolean isHtml(Element element) {
    return element.tag().namespace().equals(Parser.NamespaceHtml);
  }

  /** Whether the element is a child of {@code html}. */
  public static boolean isSection(Element element) {
    Element parent = element.parent();
    return parent != null && parent.parent() instanceof Document;
  }

  /** Whether a browser sets it on lines, or in a cell, of its own. */
  public static boolean isBlock(Node node) {
    return node instanceof Element element
        && isHtml(element)
        && BLOCKS.contains(element.normalName());
  }

  /** The text as written. Adjacent text nodes count as one, which the first stands for. */
  public static String exactText(Node node, Deadline deadline) {
    boolean element = node instanceof Element;
    if (!element && !(isText(node) && isText(node.nextSibling()))) {
      return node.nodeValue();
    }
    if (node.childNodeSize() == 1 && isText(node.childNode(0))) {
      return node.childNode(0).nodeValue();
    }
    StringBuilder text = new StringBuilder();
    for (Node at = node;
        at != null && (element || isText(at));
        at = element ? next(at, node) : at.nextSibling()) {
      deadline.tick();
      if (isText(at)) {
        text.append(at.nodeValue());
      }
    }
    return text.toString();
  }

  /** The text as read: white space collapsed, block edges as spaces, no nested script or style. */
  public static String text(Node root, Deadline deadline) {
    if (root.childNodeSize() == 0 || (root.childNodeSize() == 1 && isText(root.childNode(0)))) {
      return collapse(exactText(root, deadline));
    }
    StringBuilder text = new StringBuilder();
    NodeTraversor.filter(
        new NodeFilter() {
          @Override
          public FilterResult head(Node node, int depth) {
            deadline.tick();
            if (isText(node)) {
              text.append(node.nodeValue());
            } else if (depth > 0 && node instanceof Element element && isUnseen(element)) {
              return FilterResult.SKIP_ENTIRELY;
            }
            return tail(node, depth);
          }

          @Override
          public FilterResult tail(Node node, int depth) {
            if (isBlock(node)) {
              text.append(' ');
            }
            return FilterResult.CONTINUE;
          }
        },
        root);
    return collapse(text.toString());
  }

  /** Whether it is a script or a style, which is no part of the text around it. */
  public static boolean isUnseen(Element element) {
    return UNSEEN.contains(element.normalName())
        && !element.tag().namespace().equals(Parser.NamespaceXml);
  }

  /** Trims, and turns each run of white space into one space. */
  public static String collapse(String text) {
    char[] chars = text.toCharArray();
    int length = 0;
    boolean gap = false;
    boolean changed = false;
    for (char c : chars) {
      if (isSpace(c)) {
        gap = length > 0;
        changed |= c != ' ';
      } else {
        if (gap) {
          chars[length++] = ' ';
          gap = false;
        }
        chars[length++] = c;
      }
    }
    return changed || length < chars.length ? new String(chars, 0, length) : text;
  }

  public static boolean isSpace(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' || c == '\u00a0';
  }
}
