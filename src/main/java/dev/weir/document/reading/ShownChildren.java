package dev.weir.document.reading;

import dev.weir.document.reading.style.StyledElement;
import java.util.ArrayList;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;

/** What a browser shows in an element. For some, that is not what the markup has within it. */
final class ShownChildren {
  /** Hebrew comes first among the scripts that run from right to left by themselves. */
  private static final char FIRST_RIGHT_TO_LEFT = '\u0590';

  private ShownChildren() {}

  /** The nodes to copy into {@code copy}, whose tag and attributes it may change to suit them. */
  static List<Node> of(
      StyledElement styled, Element copy, VisualReader.Viewer viewer, boolean isRoot) {
    Element element = styled.element();
    switch (styled.tag()) {
      case "img", "amp-img" -> {
        String address = Images.address(element);
        if (!address.isEmpty()) {
          copy.attr("src", address);
        }
        copy.tagName("img");
        return List.of();
      }
      case "input", "select" -> {
        String text = FormControls.text(element);
        if (!FormControls.isTickBox(element)) {
          copy.tagName("output");
        }
        return text.isEmpty() ? List.of() : List.of(new TextNode(" " + text + " "));
      }
      case "q" -> {
        copy.tagName("span");
        return enclosed("“", viewer.childrenOf(element), "”");
      }
      case "rt" -> {
        copy.tagName("span");
        return enclosed("(", viewer.childrenOf(element), ")");
      }
      case "button", "textarea" -> {
        return enclosed(" ", viewer.childrenOf(element), " ");
      }
      default -> {}
    }
    boolean icon = element.nameIs("svg") || (element.childNodeSize() == 0 && !isRoot);
    if (icon || element.nameIs("progress") || element.nameIs("meter")) {
      String label = Images.label(element);
      if (!label.isBlank()) {
        copy.attr("aria-label", label);
      }
    }
    if (element.nameIs("svg")) {
      copy.tagName("span", Parser.NamespaceHtml);
      return List.of();
    } else if (styled.isMirrored()
        && element.text().chars().allMatch(c -> c < FIRST_RIGHT_TO_LEFT)) {
      copy.removeAttr("dir").removeAttr("style");
      return List.of(new TextNode(new StringBuilder(element.text()).reverse().toString()));
    }
    return viewer.childrenOf(element);
  }

  private static List<Node> enclosed(String before, List<Node> nodes, String after) {
    List<Node> content = new ArrayList<>(nodes);
    content.add(0, new TextNode(before));
    content.add(new TextNode(after));
    return content;
  }
}
