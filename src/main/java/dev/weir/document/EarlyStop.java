package dev.weir.document;

import dev.weir.event.Fault;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/**
 * Parses HTML only until the rest of the page can no longer change a query's first matches.
 *
 * <p>The parser mostly appends to open elements, so a closed match with nothing open before it is
 * final. These are the exceptions, and each has its rule here:
 *
 * <ul>
 *   <li>Stray content in a table is put before the table, and in a template out of order.
 *   <li>A misnested end tag such as {@code </b>} regroups what the open {@code b} holds.
 *   <li>A {@code <frameset>} removes a body that has no text yet.
 *   <li>A second {@code <html>} or {@code <body>} adds attributes to the first.
 *   <li>The head takes more children until the body starts.
 *   <li>After one {@code <path/>}, jsoup writes every empty {@code path} of the page that way.
 * </ul>
 */
final class EarlyStop {
  /** While one of these is open, what it holds may still move or be overtaken. */
  private static final Set<String> UNSTEADY =
      Set.of(
          "table",
          "template",
          "a",
          "b",
          "big",
          "code",
          "em",
          "font",
          "i",
          "nobr",
          "s",
          "small",
          "strike",
          "strong",
          "tt",
          "u");

  /** Text directly in one of these surely went through the rule that bars a frameset. */
  private static final Set<String> PROSE =
      Set.of(
          "body", "div", "p", "a", "span", "li", "td", "b", "i", "em", "strong", "button", "h1",
          "h2", "h3", "h4", "h5", "h6");

  private final PageBody.Needs needs;
  private final LateTags lateTags;
  private boolean bodyStays;

  EarlyStop(PageBody.Needs needs, LateTags lateTags) {
    this.needs = needs;
    this.lateTags = lateTags;
  }

  /** Draws complete elements from a parser, until the document's goals are settled or it ends. */
  void parse(Document document, Supplier<@Nullable Element> parser) {
    List<EarlyStopGoal> open = new ArrayList<>(needs.goals());
    boolean due = false;
    long seen = 0;
    long nextLook = 0;
    for (Element element = parser.get(); element != null; element = parser.get()) {
      due = due || (!open.isEmpty() && open.get(0).descent().mayEndAt(element));
      if (++seen >= nextLook && due) {
        while (isSettled(open.get(0), document)) {
          open.remove(0);
          if (open.isEmpty()) {
            return;
          }
        }
        // Each look walks the tree so far, so their gaps grow to keep the sum linear.
        nextLook = seen + 1 + seen / 2;
      }
    }
  }

  private boolean isSettled(EarlyStopGoal goal, Document document) {
    Element match;
    try {
      match = goal.first().find(document);
    } catch (Fault e) {
      // A predicate may fail on half an element. If the fault is real, the whole tree raises it
      // too.
      Deadline.current().check();
      return false;
    }
    if (match == null) {
      return false;
    }
    Element outermost = match;
    boolean inHead = false;
    for (Element at = match; at != null; at = at.parent()) {
      if (UNSTEADY.contains(at.normalName()) || goal.descent().looksInto(at)) {
        outermost = at;
      }
      inHead |= at.nameIs("head") && isSection(at);
    }
    if (!isClosed(outermost) || mayBeWrittenOtherwise(match)) {
      return false;
    }
    if (goal.readsRootAttributes() || needs.links()) {
      return bodyStays(document) && lateTags.arePast();
    }
    return inHead || bodyStays(document);
  }

  /** Whether the element is closed, which shows in the parser having added a node after it. */
  private static boolean isClosed(Element element) {
    for (Element at = element; at != null; at = at.parent()) {
      if (at.parent() == null || at.parent() instanceof Document) {
        return false;
      }
      if (isSection(at)) {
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

  /** Whether it holds an empty SVG or MathML element of a name that has not closed itself yet. */
  private static boolean mayBeWrittenOtherwise(Element match) {
    for (Node at = match; at != null; at = Nodes.next(at, match)) {
      if (at instanceof Element element
          && element.childNodeSize() == 0
          && !element.tag().namespace().equals(Parser.NamespaceHtml)
          && !element.tag().is(Tag.SeenSelfClose)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the element is a child of {@code html}. */
  private static boolean isSection(Element element) {
    Element parent = element.parent();
    return parent != null && parent.parent() instanceof Document;
  }

  private boolean bodyStays(Document document) {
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
