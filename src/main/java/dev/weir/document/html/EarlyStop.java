package dev.weir.document.html;

import dev.weir.document.partial.EarlyStopGoal;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Fault;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;

/**
 * Runs the {@link DirectParser} only until the rest of the page can no longer change a query's
 * first matches.
 *
 * <p>HTML mostly appends to open elements, so a closed match with nothing open before it is final.
 * But the unread rest may be irregular, and a match must stay as it is in jsoup's tree of the whole
 * page. These are the ways in which it could change, and each has its rule here:
 *
 * <ul>
 *   <li>Stray content in a table is put before the table, and in a template out of order.
 *   <li>A misnested end tag such as {@code </b>} regroups what the open {@code b} holds.
 *   <li>A {@code <frameset>} removes a body that has no text yet.
 *   <li>A second {@code <html>} or {@code <body>} adds attributes to the first, and a late {@code
 *       <base>} changes links.
 *   <li>The head takes more children until the body starts.
 *   <li>After one {@code <path/>}, jsoup writes every empty {@code path} of the page that way.
 * </ul>
 */
final class EarlyStop {
  /** While one of these is open, what it holds may still move or be overtaken. */
  private static final Set<TagGroup> UNSTEADY =
      Set.of(TagGroup.TABLE, TagGroup.TEMPLATE, TagGroup.ANCHOR, TagGroup.FORMATTING);

  private final DirectParser parser;
  private final Tokenizer tokens;

  /**
   * Where the next {@code html}, {@code body} or {@code base} tag was, when that was last asked.
   */
  private int lateTag = -1;

  EarlyStop(DirectParser parser, Tokenizer tokens) {
    this.parser = parser;
    this.tokens = tokens;
  }

  /** Parses until the goals are settled or the page ends. */
  void parse(List<EarlyStopGoal> goals) {
    List<EarlyStopGoal> open = new ArrayList<>(goals);
    boolean due = false;
    long seen = 0;
    long nextLook = 0;
    for (Element element = parser.next(); element != null; element = parser.next()) {
      due = due || (!open.isEmpty() && open.get(0).descent().mayEndAt(element));
      if (++seen >= nextLook && due) {
        while (isSettled(open.get(0))) {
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

  private boolean isSettled(EarlyStopGoal goal) {
    Element match;
    try {
      match = goal.firstMatch().apply(parser.document());
    } catch (Fault e) {
      // A predicate may fail on half an element. If the fault is real, the whole tree raises it
      // too.
      Deadline.current().check();
      return false;
    }
    if (match == null || (goal.needsStyles() && match.firstElementChild() != null)) {
      return false;
    }
    Element outermost = match;
    boolean inHead = false;
    for (Element at = match; at != null; at = at.parent()) {
      if (UNSTEADY.contains(TagGroup.of(at.normalName())) || goal.descent().looksInto(at)) {
        outermost = at;
      }
      inHead |= at.nameIs("head") && Nodes.isSection(at);
    }
    if (!parser.isClosed(outermost) || mayBeWrittenOtherwise(match)) {
      return false;
    }
    return goal.needsLateTags()
        ? parser.bodyStays() && isPastLateTags()
        : inHead || parser.bodyStays();
  }

  /** Searching the bytes for these tags costs a small part of parsing them. */
  private boolean isPastLateTags() {
    MarkupScanner page = tokens.page;
    if (lateTag < tokens.position()) {
      lateTag = page.find('<', tokens.position());
      while (lateTag < page.end()
          && !page.spells(lateTag, "<body")
          && !page.spells(lateTag, "<html")
          && !page.spells(lateTag, "<base")) {
        lateTag = page.find('<', lateTag + 1);
      }
    }
    return lateTag == page.end();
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
}
