package dev.weir.app.editor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.notice.AppShell;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.learn.page.Sample;
import dev.weir.page.read.PageCopy;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter.FilterResult;
import org.jsoup.select.NodeTraversor;

/**
 * A page as the editor shows it: a list of harmless nodes from Weir's own tree, so that a node's
 * number names the very element that a recipe sees. No node has an address that a browser would
 * load. For one thread at a time.
 */
final class ShownPage {
  private static final int MOST_NODES = 200_000;
  private static final int LONGEST_TEXT = 200_000;

  final Sample sample;
  private final int size;

  /** By number. The document is 0. */
  private final List<Node> nodes = new ArrayList<>();

  private final IdentityHashMap<Node, Integer> numbers = new IdentityHashMap<>();

  ShownPage(PageCopy copy) {
    sample = Sample.of(copy.page(), copy.bytes());
    size = copy.bytes().length;
    add(sample.tree());
    if (isHtml()) {
      NodeTraversor.filter(
          (node, depth) -> depth == 0 ? FilterResult.CONTINUE : visit(node), sample.tree());
    }
  }

  private FilterResult visit(Node node) {
    if (node instanceof Element element && HarmlessMarkup.isShown(element)) {
      add(element);
      return HarmlessMarkup.isOpaque(element) ? FilterResult.SKIP_CHILDREN : FilterResult.CONTINUE;
    } else if (node instanceof TextNode) {
      add(node);
    }
    return FilterResult.SKIP_ENTIRELY;
  }

  private void add(Node node) {
    if (nodes.size() == MOST_NODES) {
      throw new Fault(
          Reason.TOO_LARGE,
          "the page has more than " + MOST_NODES + " nodes, which is too many to show");
    }
    numbers.put(node, nodes.size());
    nodes.add(node);
  }

  boolean isHtml() {
    return sample.format() == PageFormat.HTML;
  }

  boolean isRendered() {
    return sample.page().loaded() != null;
  }

  int size() {
    return size;
  }

  Element element(int number) {
    if (number > 0 && number < nodes.size() && nodes.get(number) instanceof Element element) {
      return element;
    }
    throw Fault.invalid("node", "the page has no element with this number");
  }

  /** The numbers of those that are shown. */
  ArrayNode numbers(List<Element> elements) {
    ArrayNode list = Json.array();
    elements.stream().map(numbers::get).filter(Objects::nonNull).forEach(list::add);
    return list;
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object().put("url", sample.url().shown()).put("rendered", isRendered());
    if (!isHtml()) {
      String text =
          sample.format().givesJson()
              ? sample.json().toPrettyString()
              : sample.format() == PageFormat.XML
                  ? sample.tree().outerHtml()
                  : sample.tree().wholeText();
      return json.put("text", text.substring(0, Math.min(LONGEST_TEXT, text.length())));
    }
    Document tree = sample.tree();
    Element base = tree.selectFirst("base[href]");
    Url own = base == null ? null : sample.url().resolve(base.attr("href"));
    json.put("base", Objects.requireNonNullElse(own, sample.url()).shown());
    json.put("quirks", tree.documentType() == null);
    json.put("needsBrowser", !isRendered() && AppShell.isShell(tree));
    json.set("styles", HarmlessMarkup.styles(tree));
    ArrayNode list = json.putArray("nodes");
    for (Node node : nodes.subList(1, nodes.size())) {
      ObjectNode shown =
          node instanceof Element element
              ? HarmlessMarkup.of(element)
              : Json.object().put("text", ((TextNode) node).getWholeText());
      list.add(shown.put("parent", numbers.get(node.parent())));
    }
    return json;
  }
}
