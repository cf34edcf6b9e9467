package dev.weir.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.limit.HeapShare;
import java.nio.charset.Charset;
import org.jsoup.nodes.Attributes;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.FormElement;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.ParseSettings;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;
import org.jsoup.parser.TagSet;

/**
 * Builds the tree of a browser's DOM from the markup that Weir's script in the page writes. It
 * repairs nothing: scripts make trees that no HTML parser would, such as a {@code div} in a {@code
 * p}, and the query must see them as they are.
 *
 * <p>That markup is UTF-8. Every element has an end tag or ends in {@code />}, and every attribute
 * has a value in double quotes. Only {@code script} and {@code style} hold unescaped text.
 */
public final class DomReader implements HtmlParser {
  /** The Content-Type of such markup. */
  public static final String TYPE = "text/html; charset=utf-8";

  @Override
  public Document parse(
      byte[] bytes, Charset charset, boolean xhtml, PageBody.Needs needs, HeapShare heap) {
    String markup = new String(bytes, UTF_8);
    return HtmlReader.build(bytes, needs, heap, () -> new Pass(markup, heap).read());
  }

  private static final class Pass {
    private final String markup;
    private final HeapShare heap;
    private final TagSet tags = TagSet.Html();
    private final Document document = new Document("");
    private Element current = document;
    private int at;

    Pass(String markup, HeapShare heap) {
      this.markup = markup;
      this.heap = heap;
    }

    Document read() {
      for (int nodes = 0; at < markup.length(); nodes++) {
        if (nodes % 1024 == 0) {
          heap.checkTree();
        }
        if (skip("<!--")) {
          current.appendChild(new Comment(until("-->")));
        } else if (skip("</")) {
          until(">");
          current = current.parent() == null ? document : current.parent();
        } else if (skip("<")) {
          startTag();
        } else {
          current.appendChild(new TextNode(unescape(until("<"))));
          at--;
        }
      }
      return document;
    }

    private void startTag() {
      int start = at;
      while (at < markup.length() && " />".indexOf(markup.charAt(at)) < 0) {
        at++;
      }
      if (at == start) {
        throw garbled();
      }
      String name = markup.substring(start, at);
      Attributes attributes = new Attributes();
      while (skip(" ")) {
        attributes.put(until("=\""), unescape(until("\"")));
      }
      Tag tag = tags.valueOf(name, namespaceOf(name), ParseSettings.preserveCase);
      Element element =
          name.equals("form")
              ? new FormElement(tag, null, attributes)
              : new Element(tag, null, attributes);
      current.appendChild(element);
      if (!until(">").isEmpty()) {
        return;
      }
      if (name.equals("script") || name.equals("style")) {
        String code = until("</" + name + ">");
        if (!code.isEmpty()) {
          element.appendChild(new DataNode(code));
        }
      } else {
        current = element;
      }
    }

    private String namespaceOf(String name) {
      return switch (name) {
        case "svg" -> Parser.NamespaceSvg;
        case "math" -> Parser.NamespaceMathml;
        default ->
            current.nameIs("foreignobject") ? Parser.NamespaceHtml : current.tag().namespace();
      };
    }

    private boolean skip(String text) {
      boolean found = markup.startsWith(text, at);
      at += found ? text.length() : 0;
      return found;
    }

    /** The text before the next {@code end}, which is passed too. */
    private String until(String end) {
      int found = markup.indexOf(end, at);
      if (found < 0) {
        throw garbled();
      }
      String text = markup.substring(at, found);
      at = found + end.length();
      return text;
    }

    private static String unescape(String text) {
      return text.indexOf('&') < 0
          ? text
          : text.replace("&lt;", "<").replace("&quot;", "\"").replace("&amp;", "&");
    }

    private static Fault garbled() {
      return new Fault(Reason.RENDER_ERROR, "the page's scripts have garbled the copy of its DOM");
    }
  }
}
