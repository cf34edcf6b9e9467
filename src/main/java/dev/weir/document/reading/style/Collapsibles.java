package dev.weir.document.reading.style;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * Tells which hidden elements of a page a person gets to see all the same: tabs, accordions and
 * "read more", which one click opens, and the wrapper of a page that waits for its script.
 */
public final class Collapsibles {
  private static final Pattern NAMES =
      Pattern.compile(
          "(?i)(?:(?<![a-z])tab|(?-i:Tab))(?:s|bed)?[-_]{0,2}(?:pane|content|item|body|block|\\d)"
              + "|(?<!\\S)(?:tab|more)(?!\\S)|accordi[oa]n|collaps"
              + "|spoiler|expand(?:able|er)|read[-_]?more|more[-_]?(?:text|content)|faq"
              + "|(?:checked|open|open\\]|active\\]|target):(?:block|flex|grid)");

  private static final Pattern STATE =
      Pattern.compile("(?:^|-)(?:active|current|selected|open|show|hidden|hide|none)$");

  /** These attributes of a control hold the id of what it opens. */
  private static final List<String> BY_ID = List.of("aria-controls", "popovertarget", "commandfor");

  /** The id in a handler such as {@code toggle('details')}. */
  private static final Pattern QUOTED = Pattern.compile("['\"]#?([\\w-]++)['\"]");

  /** A hidden block with more text than this is no mere message, such as "Sold out". */
  private static final int LONGEST_MESSAGE = 100;

  /** A wrapper has more text than this. */
  private static final int SHORTEST_PAGE = 500;

  /** An element with this share of the page's text is its wrapper. */
  private static final double WHOLE = 0.8;

  private final Set<String> controlled = new HashSet<>();

  /** The ids that a click's script names. It may as well put a message there. */
  private final Set<String> handled = new HashSet<>();

  private final int pageText;
  private int headlines;

  public Collapsibles(Node page) {
    OmittedElement.visitAll(page, this::note);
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
    if (control.attributesSize() == 0) {
      return true;
    }
    for (Attribute attribute : control.attributes()) {
      String name = attribute.getKey();
      String value = attribute.getValue();
      if (value.startsWith("#") && (name.equals("href") || name.startsWith("data-"))) {
        controlled.add(value.substring(1));
      } else if (name.startsWith("data-tab") || name.equals("data-target")) {
        controlled.add(value);
      } else if (name.equals("onclick")
          || (name.equals("href") && value.startsWith("javascript:"))) {
        QUOTED.matcher(value).results().forEach(id -> handled.add(id.group(1)));
      }
    }
    return true;
  }

  public boolean opens(StyledElement styled) {
    Element element = styled.element();
    String role = element.attr("role");
    Element parent = element.parent();
    return element.attr("hidden").equalsIgnoreCase("until-found")
        || role.equals("tabpanel")
        || (role.equals("region") && element.hasAttr("aria-labelledby"))
        || controlled.contains(element.id())
        || (Nodes.isBlock(element) && (styled.opens() || followsToggle(element)))
        || NAMES.matcher(element.className() + " " + element.id()).find()
        || element.hasAttr("data-tab")
        || element.hasAttr("data-tab-content")
        || (parent != null && parent.hasClass("tab-content"))
        || (isSwitched(element) && lengthOf(element) > LONGEST_MESSAGE)
        || wrapsPage(element);
  }

  /** Whether a script of the site's own seems to show it: from a button, or as one of a set. */
  private boolean isSwitched(Element element) {
    Element before = element.previousElementSibling();
    return handled.contains(element.id())
        || element.hasAttr("x-show")
        || element.attr("data-state").equals("inactive")
        || (before != null && isButton(before))
        || isTwin(before, element)
        || isTwin(element.nextElementSibling(), element);
  }

  private static boolean isButton(Element element) {
    String link = element.attr("href");
    return element.nameIs("button") || link.equals("#") || link.startsWith("javascript:");
  }

  /** Tabs and slides differ at most in the class that marks the one in front. */
  private static boolean isTwin(@Nullable Element other, Element element) {
    return other != null
        && (element.nameIs("div") || element.nameIs("section"))
        && other.nameIs(element.normalName())
        && !names(element).isEmpty()
        && names(element).equals(names(other));
  }

  private static List<String> names(Element element) {
    return StyledElement.classesOf(element).stream()
        .filter(name -> !STATE.matcher(name).find())
        .toList();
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
