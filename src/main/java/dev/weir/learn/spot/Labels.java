package dev.weir.learn.spot;

import dev.weir.document.tree.Nodes;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssPaths;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.learn.selector.Literals;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * XPaths for "the value after this label". A label outlasts a position, since the rows of a table
 * of facts come and go from page to page.
 */
public final class Labels {
  private static final int LONGEST = 50;
  private static final int LEVELS = 5;

  /** How many siblings may stand between a label and its value, as other members of a list do. */
  private static final int FARTHEST = 12;

  private static final Set<String> LABEL_TAGS = Set.of("th", "dt", "label", "legend");
  private static final Pattern EMPHASIS = Pattern.compile("b|strong|h[2-6]");
  private static final Pattern LABEL_CLASS =
      Pattern.compile("(?i)label|lbl|key|term|caption|head|title|name");

  /**
   * A text that may be a label.
   *
   * @param cost that of a selector which rests on it
   */
  public record Label(Node node, String text, double cost) {
    /** Whether its markup or its colon shows that it is one. */
    public boolean isSure() {
      return cost < 2;
    }
  }

  private final String from;
  private final boolean many;
  private final List<Candidate> found = new ArrayList<>();

  private Labels(Element root, boolean many) {
    this.from = root instanceof Document ? "//" : ".//";
    this.many = many;
  }

  /** With {@code many}, the XPaths may match all the values after the label. */
  static List<Candidate> to(Node target, Element root, boolean many) {
    Labels labels = new Labels(root, many);
    Node at = target;
    for (int level = 0;
        at != null && !at.equals(root) && level < LEVELS;
        level++, at = at.parentNode()) {
      for (Label label : before(at)) {
        labels.add(label, at, target, 0.15 * level);
      }
    }
    return labels.found;
  }

  /** The nearest label of a node within the root, if it has one. */
  public static @Nullable Label of(Node target, Element root) {
    Node at = target;
    for (int level = 0;
        at != null && !at.equals(root) && level < LEVELS;
        level++, at = at.parentNode()) {
      List<Label> labels = before(at);
      if (!labels.isEmpty()) {
        return labels.get(labels.size() - 1);
      }
    }
    return null;
  }

  /** The nearest sibling before a node that has words, and the nearest that is surely a label. */
  private static List<Label> before(Node node) {
    List<Label> labels = new ArrayList<>();
    int passed = 0;
    Node at = node.previousSibling();
    for (int steps = 0;
        at != null && steps < 4 * FARTHEST && passed < FARTHEST;
        steps++, at = at.previousSibling()) {
      String text = at instanceof Element || isFilledRun(at) ? shortText(at) : "";
      if (text == null) {
        break;
      } else if (text.codePoints().anyMatch(Character::isLetter)) {
        Label label = new Label(at, text, cost(at, text, node));
        if (passed == 0 || label.isSure()) {
          labels.add(label);
        }
        if (label.isSure()) {
          break;
        }
        passed++;
      }
    }
    return labels;
  }

  /** Null if the text is too long for a label or a value beside one, which is soon found out. */
  private static @Nullable String shortText(Node root) {
    if (root instanceof Element element && Nodes.isUnseen(element)) {
      return "";
    }
    int nodes = 0;
    for (Node at = root; at != null; at = Nodes.next(at, root)) {
      if (++nodes > 40) {
        return null;
      }
    }
    String text = Nodes.text(root, Deadline.current());
    return text.length() > LONGEST ? null : text;
  }

  private static double cost(Node label, String text, Node value) {
    // Digits, or the words of the page's title, are more likely this record's than the template's.
    Document page = label.ownerDocument();
    boolean isOwn = page != null && text.length() > 3 && page.title().startsWith(text);
    double doubt = isOwn ? 2.5 : Math.min(3, text.chars().filter(Character::isDigit).count()) * 0.7;
    if (endsLikeLabel(text) || LABEL_TAGS.contains(label.normalName())) {
      return 1.5 + (text.matches("\\D+[ -]\\d{1,2}\\W*") ? 0.2 : doubt);
    }
    if (!(label instanceof Element element)) {
      return (text.length() > 25 ? 4.5 : 2.9) + doubt;
    }
    if (element.nameIs("a") || element.nameIs("h1")) {
      return 4.5 + doubt;
    }
    Element inner = element.firstElementChild();
    boolean stressed =
        EMPHASIS.matcher(element.normalName()).matches()
            || (inner != null && EMPHASIS.matcher(inner.normalName()).matches());
    boolean isTwin =
        element.nameIs(value.normalName()) && element.className().equals(value.attr("class"));
    boolean named = !isTwin && LABEL_CLASS.matcher(element.className()).find();
    boolean opensRow =
        element.previousElementSibling() == null
            && (element.nameIs("td") || (value.nextSibling() == null && !element.nameIs("li")));
    return (stressed || named || opensRow ? 2.2 : isTwin ? 4.2 : 3.2) + doubt;
  }

  static boolean endsLikeLabel(String text) {
    return text.endsWith(":") || text.endsWith("：");
  }

  /** Whether it starts a run of text that is more than white space, as XPath sees that. */
  static boolean isFilledRun(Node node) {
    return Nodes.isText(node)
        && !Nodes.isText(node.previousSibling())
        && !normalized(Nodes.exactText(node, Deadline.current())).isEmpty();
  }

  /** The step from a node to a later sibling. */
  static String siblingStep(Node start, Node sibling) {
    int place = 0;
    for (Node at = start; at != null && !at.equals(sibling); ) {
      at = at.nextSibling();
      boolean like =
          sibling instanceof Element
              ? at instanceof Element && at.nodeName().equals(sibling.nodeName())
              : at != null && isFilledRun(at);
      place += like ? 1 : 0;
    }
    return "following-sibling::%s[%d]".formatted(step(sibling), place);
  }

  private static String step(Node node) {
    return node instanceof Element element
        ? CssSteps.tag(element).xpath()
        : "text()[normalize-space()]";
  }

  private void add(Label label, Node holder, Node target, double extra) {
    String test = test(label.node(), label.text());
    if (test == null) {
      return;
    }
    String named =
        (label.node() instanceof Element ? step(label.node()) : "text()") + "[" + test + "]";
    String sibling = siblingStep(label.node(), holder);
    double cost = label.cost() + extra + (sibling.endsWith("[1]") ? 0 : 0.8);
    for (Step rest : within(holder, target)) {
      add(from + named + "/" + sibling + rest.xpath(), cost + rest.cost());
      if (label.node().parentElement() != null) {
        // The same label may also stand in a menu or a form.
        for (Step box : box(label.node())) {
          add(
              from + box.xpath() + "//" + named + "/" + sibling + rest.xpath(),
              cost + rest.cost() + 0.2 + box.cost() / 5);
        }
      }
      if (many && label.node() instanceof Element) {
        add(
            "%s%s[preceding-sibling::%s[1][%s]]%s"
                .formatted(from, step(holder), step(label.node()), test, rest.xpath()),
            label.cost() + extra + rest.cost() + 0.3);
      }
      if (many) {
        add(
            from + named + "/following-sibling::" + step(holder) + rest.xpath(),
            label.cost() + extra + rest.cost() + 0.4);
      }
    }
    if (holder.equals(target)) {
      // On other pages the value may be a link, or no longer one.
      add(
          from + named + "/following-sibling::node()[normalize-space()][1]",
          label.cost() + extra + 0.5);
    }
  }

  private void add(String xpath, double cost) {
    found.add(Candidate.of("xpath", xpath, cost));
  }

  private static List<Step> box(Node label) {
    return Stream.iterate(label.parentElement(), Objects::nonNull, Element::parent)
        .limit(8)
        .flatMap(ancestor -> CssPaths.names(ancestor).stream().limit(1))
        .limit(2)
        .toList();
  }

  /** The ways from the node after the label down to the target. */
  private static List<Step> within(Node holder, Node target) {
    if (holder.equals(target) || !(holder instanceof Element box)) {
      return List.of(new Step("", "", 0));
    } else if (target instanceof Element element) {
      return CssPaths.both(element, box).stream()
          .limit(4)
          .map(
              path ->
                  new Step(
                      "",
                      path.xpath().substring(1),
                      path.cost() / 6 + Math.max(0, path.cost() - 2.6)))
          .toList();
    }
    return List.of(
        new Step("", "/text()[normalize-space()]", 0.4),
        new Step("", "//text()[normalize-space()]", 0.45));
  }

  /**
   * XPath does not take a no-break space for white space, so such a label is tested by its start.
   */
  private static @Nullable String test(Node label, String text) {
    String seen = normalized(Nodes.exactText(label, Deadline.current()));
    if (seen.equals(text)) {
      return "normalize-space()=" + Literals.xpath(text);
    } else if (seen.startsWith(text)) {
      return "starts-with(normalize-space(), " + Literals.xpath(text) + ")";
    }
    return Nodes.collapse(seen).equals(text)
        ? "normalize-space(translate(., codepoints-to-string(160), ' '))=" + Literals.xpath(text)
        : seen.length() <= LONGEST ? "normalize-space()=" + Literals.xpath(seen) : null;
  }

  private static String normalized(String text) {
    return text.replaceAll("[ \t\r\n]+", " ").replaceAll("^ | $", "");
  }
}
