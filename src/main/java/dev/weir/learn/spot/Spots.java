package dev.weir.learn.spot;

import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Names;
import dev.weir.limit.Deadline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeFilter.FilterResult;
import org.jsoup.select.NodeTraversor;

/** Lists the spots of a page or an item, in time and memory that grow only with its size. */
public final class Spots {
  private static final Set<String> IGNORED_ATTRIBUTES =
      Set.of("style", "d", "xmlns", "nonce", "integrity");

  private record Known(Map<Match, List<Spot>> byScope) {}

  private final Scope scope;
  private final List<Spot> spots = new ArrayList<>();

  /** The text of the whole scope, of which each element's text is a range. */
  private final StringBuilder text = new StringBuilder();

  private Spots(Scope scope) {
    this.scope = scope;
  }

  /** Those in the markup, each element after what it holds, and then those in JSON. */
  public static List<Spot> in(Scope scope) {
    return scope
        .page()
        .once(Known.class, page -> new Known(new HashMap<>()))
        .byScope()
        .computeIfAbsent(scope.match(), unknown -> find(scope));
  }

  private static List<Spot> find(Scope scope) {
    Spots all = new Spots(scope);
    Element root = scope.element();
    if (root != null) {
      all.walk(root);
      rest(root).forEach(all::walk);
    }
    for (JsonSource source : JsonSource.in(scope)) {
      JsonSpot.addAll(source, all.spots);
    }
    return Collections.unmodifiableList(all.spots);
  }

  /**
   * The siblings that belong to an item, as a {@code dd} does to its {@code dt}: up to three, which
   * stand between it and the next element like it.
   */
  private static List<Element> rest(Element item) {
    List<Element> rest = new ArrayList<>();
    for (Element at = item.nextElementSibling();
        at != null && rest.size() < 3 && !isLike(at, item);
        at = at.nextElementSibling()) {
      rest.add(at);
    }
    return rest;
  }

  private static boolean isLike(Element one, Element other) {
    List<String> names = one.classNames().stream().filter(Names::isStable).toList();
    List<String> others = other.classNames().stream().filter(Names::isStable).toList();
    return one.tag().equals(other.tag())
        && (names.equals(others) || !Collections.disjoint(names, others));
  }

  private void walk(Element root) {
    Deque<Integer> starts = new ArrayDeque<>();
    NodeTraversor.filter(
        new NodeFilter() {
          @Override
          public FilterResult head(Node node, int depth) {
            Deadline.current().tick();
            if (Nodes.isText(node)) {
              addText(node, root);
            } else if (node instanceof Element element) {
              addAttributes(element, root);
              if (Nodes.isUnseen(element)) {
                addScript(element, root);
                return FilterResult.SKIP_ENTIRELY;
              }
              append(Nodes.isBlock(node) ? " " : "");
              starts.push(text.length());
            }
            return FilterResult.CONTINUE;
          }

          @Override
          public FilterResult tail(Node node, int depth) {
            if (node instanceof Element element) {
              add(new Match.Markup(element), root, starts.pop());
              append(Nodes.isBlock(node) ? " " : "");
            }
            return FilterResult.CONTINUE;
          }
        },
        root);
  }

  /** A run of text is a spot of its own only beside other nodes. */
  private void addText(Node node, Element root) {
    if (!Nodes.isText(node.previousSibling())) {
      int start = text.length();
      append(Nodes.exactText(node, Deadline.current()));
      Element parent = node.parentElement();
      if (parent != null && parent.firstElementChild() != null) {
        add(new Match.Markup(node), root, start);
      }
    }
  }

  private void addAttributes(Element element, Element root) {
    if (element.attributesSize() > 0) {
      for (Attribute attribute : element.attributes()) {
        String name = attribute.getKey();
        String value = attribute.getValue();
        if (!value.isBlank() && !IGNORED_ATTRIBUTES.contains(name) && !name.startsWith("on")) {
          spots.add(
              new NodeSpot(
                  scope, root, new Match.Attr(element, name, value), value, 0, value.length()));
        }
      }
    }
  }

  private void addScript(Element element, Element root) {
    if (element.nameIs("script") && !element.attr("type").contains("json")) {
      String code = Nodes.text(element, Deadline.current());
      spots.add(new NodeSpot(scope, root, new Match.Markup(element), code, 0, code.length()));
    }
  }

  private void add(Match match, Element root, int from) {
    int start = from < text.length() && text.charAt(from) == ' ' ? from + 1 : from;
    int end =
        text.length() > start && text.charAt(text.length() - 1) == ' '
            ? text.length() - 1
            : text.length();
    if (start < end) {
      spots.add(new NodeSpot(scope, root, match, text, start, end));
    }
  }

  private void append(String more) {
    for (int i = 0; i < more.length(); i++) {
      char c = more.charAt(i);
      if (!Nodes.isSpace(c)) {
        text.append(c);
      } else if (!text.isEmpty() && text.charAt(text.length() - 1) != ' ') {
        text.append(' ');
      }
    }
  }
}
