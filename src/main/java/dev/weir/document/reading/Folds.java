package dev.weir.document.reading;

import dev.weir.document.Nodes;
import dev.weir.limit.Deadline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;

/**
 * Tells which hidden elements of a page a person gets to see all the same: tabs, accordions and
 * "read more", which one click opens, and the wrapper of a page that waits for its script.
 */
final class Folds {
  private static final Pattern NAMES =
      Pattern.compile(
          "(?i)(?<![a-z])tab(?:s|bed)?[-_]{0,2}(?:pane|content|item|body|block)|accordi[oa]n|collaps"
              + "|spoiler|expand(?:able|er)|read[-_]?more|more[-_]?(?:text|content)|faq"
              + "|(?:checked|open|open\\]|active\\]|target):(?:block|flex|grid)");

  /** These attributes of a control hold the id of what it opens. */
  private static final List<String> BY_ID = List.of("aria-controls", "popovertarget", "commandfor");

  private static final List<String> BY_FRAGMENT = List.of("href", "data-target", "data-bs-target");

  /** A wrapper has more text than this. */
  private static final int SHORTEST_PAGE = 500;

  /** An element with this share of the page's text is its wrapper. */
  private static final double WHOLE = 0.8;

  private final Set<String> controlled = new HashSet<>();
  private final int pageText;
  private int headlines;

  Folds(Node page) {
    LeftOut.visitAll(page, this::note);
    controlled.remove("");
    pageText = lengthOf(page);
  }

  private boolean note(Element control) {
    headlines += control.nameIs("h1") ? 1 : 0;
    for (String name : BY_ID) {
      if (control.hasAttr(name)) {
        controlled.addAll(List.of(control.attr(name).split(" ")));
      }
    }
    for (String name : BY_FRAGMENT) {
      if (control.attr(name).startsWith("#")) {
        controlled.add(control.attr(name).substring(1));
      }
    }
    return true;
  }

  boolean opens(Look look) {
    Element element = look.element();
    String role = element.attr("role");
    Element parent = element.parent();
    return element.attr("hidden").equalsIgnoreCase("until-found")
        || role.equals("tabpanel")
        || (role.equals("region") && element.hasAttr("aria-labelledby"))
        || controlled.contains(element.id())
        || (Nodes.isBlock(element) && (look.opens() || followsToggle(element)))
        || NAMES.matcher(element.className()).find()
        || (parent != null && parent.hasClass("tab-content"))
        || wrapsPage(element);
  }

  private boolean wrapsPage(Element element) {
    int text = lengthOf(element);
    return text > SHORTEST_PAGE
        && element.childrenSize() > 0
        && (text > WHOLE * pageText || (headlines == 1 && element.selectFirst("h1") != null));
  }

  private static int lengthOf(Node root) {
    int length = 0;
    for (Node at = root; at != null; at = Nodes.next(at, root)) {
      Deadline.current().tick();
      length += at instanceof TextNode text ? text.getWholeText().strip().length() : 0;
    }
    return length;
  }

  private static boolean followsToggle(Element element) {
    Element before = element.previousElementSibling();
    Element inner = before == null ? null : before.firstElementChild();
    return (before != null && isToggle(before)) || (inner != null && isToggle(inner));
  }

  private static boolean isToggle(Element element) {
    return element.hasAttr("aria-expanded")
        || (element.nameIs("button") && NAMES.matcher(element.className()).find());
  }
}
