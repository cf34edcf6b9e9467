package dev.weir.document.reading;

import dev.weir.document.reading.style.StyledElement;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeFilter.FilterResult;
import org.jspecify.annotations.Nullable;

/**
 * What a person reads in an element, as one line. An element with no text reads as the words for
 * its pictures and icons.
 *
 * @param text to be shown, so that digits which are set apart on the page stay apart
 * @param all the characters as they stand, to read a value from
 * @param standing the same without what is struck out
 * @param struck only that
 */
public record VisibleText(String text, NumericText all, NumericText standing, NumericText struck) {
  private static final Set<String> STRIKING = StyledElement.words("del s strike");
  private static final NumericText NOTHING = NumericText.of("");

  static VisibleText of(String text) {
    NumericText all = NumericText.of(text);
    return new VisibleText(text, all, all, NOTHING);
  }

  /** Reads a {@link VisibleCopy}, or a part of one. */
  public static VisibleText of(Element copy) {
    Walk walk = new Walk();
    copy.filter(walk);
    String text = walk.shown.toString();
    return text.isEmpty()
        ? of(label(copy))
        : new VisibleText(text, walk.all.figures(), walk.standing.figures(), walk.struck.figures());
  }

  /** The words for the pictures, icons and boxes to tick in a part of a {@link VisibleCopy}. */
  public static String label(Element copy) {
    Predicate<Element> labelled = element -> !labelOf(element).isBlank();
    List<Element> parts =
        labelled.test(copy) ? List.of(copy) : VisibleCopy.outermost(copy, labelled);
    TextLine line = new TextLine();
    parts.forEach(part -> line.add(" " + labelOf(part)));
    return line.toString();
  }

  private static String labelOf(Element element) {
    if (FormControls.isTickBox(element)) {
      return element.hasAttr("checked") ? "[x]" : "[ ]";
    } else if (element.nameIs("img") && !element.hasAttr("aria-label")) {
      return element.attr(element.hasAttr("alt") ? "alt" : "title");
    }
    // A cell's own label names its column.
    return element.nameIs("td") || element.nameIs("th") ? "" : element.attr("aria-label");
  }

  public static boolean isStruck(Node node) {
    return node instanceof Element element
        && Nodes.isHtml(element)
        && STRIKING.contains(element.normalName());
  }

  /**
   * Whether an element's first digit touches the last digit of another kind of thing, as a count of
   * reviews does a rating. Only a style keeps them apart on the page.
   */
  public static boolean beginsOtherNumber(Element element) {
    if (!(element.previousSibling() instanceof Element before)) {
      return false;
    }
    boolean differ =
        !before.className().isEmpty()
            && !element.className().isEmpty()
            && !before.className().equals(element.className());
    return differ
        && Character.isDigit(EdgeCharacters.last(before))
        && Character.isDigit(EdgeCharacters.first(element));
  }

  /** Whether {@link #text} says all there is to say. */
  public boolean isPlain() {
    return !all.hasSeam() && struck.text().isEmpty() && text.equals(all.text());
  }

  private static final class Walk implements NodeFilter {
    private final TextLine shown = new TextLine();
    private final TextLine all = new TextLine();
    private final TextLine standing = new TextLine();
    private final TextLine struck = new TextLine();
    private int strikes;

    /** Whether struck, raised or lowered text has just ended, or struck text has begun. */
    private boolean setApart;

    /** The raised or lowered element whose text has been shown as a whole. */
    private @Nullable Node script;

    @Override
    public FilterResult head(Node node, int depth) {
      Deadline.current().tick();
      if (Nodes.isText(node)) {
        add(node.nodeValue());
      } else if (node.nameIs("math") && node.hasAttr("alttext")) {
        String tex = node.attr("alttext");
        edge(node);
        add(tex.matches("-?[\\d.]++") ? tex : "$" + tex + "$");
        return FilterResult.SKIP_CHILDREN;
      } else if (node instanceof Element element) {
        edge(element);
        shown.add(script == null && beginsOtherNumber(element) ? " " : "");
        strikes += isStruck(element) ? 1 : 0;
        if (script == null && (element.nameIs("sup") || element.nameIs("sub"))) {
          beginScript(element);
        } else if (element.nameIs("ins") && setApart) {
          add(" ");
        }
      }
      return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
      if (node instanceof Element) {
        edge(node);
        strikes -= isStruck(node) ? 1 : 0;
      }
      if (node.equals(script)) {
        script = null;
        setApart = Character.isDigit(shown.last());
      }
      return FilterResult.CONTINUE;
    }

    private void beginScript(Element element) {
      script = element;
      String text = Nodes.text(element, Deadline.current());
      boolean cents = text.matches("\\d\\d");
      // After 19. two raised digits are its cents, but one is a footnote. After 19, nobody knows.
      boolean footnote = all.endsInPoint() && !cents && text.matches("\\d+");
      if (footnote || (cents && Character.isDigit(all.lastWritten()))) {
        all.seam();
        (strikes > 0 ? struck : standing).seam();
      }
      String written =
          SuperscriptText.write(footnote ? '0' : shown.last(), text, element.nameIs("sup"));
      // The spaces at its ends part it from its neighbours.
      String exact = Nodes.exactText(element, Deadline.current());
      shown.add(written.equals(text) ? exact : written + (exact.endsWith(" ") ? " " : ""));
    }

    private void edge(Node element) {
      if (element.nameIs("wbr")) {
        return;
      } else if (Nodes.isBlock(element)) {
        add(" ");
      } else if (isStruck(element)) {
        setApart = true;
        standing.add(" ");
        struck.add(" ");
      }
      all.edge();
      standing.edge();
      struck.edge();
    }

    private void add(String text) {
      if (text.isEmpty()) {
        return;
      }
      String part =
          setApart && isFigure(shown.last()) && isFigure(text.charAt(0)) ? " " + text : text;
      setApart = false;
      shown.add(script == null ? part : "");
      all.add(part);
      (strikes > 0 ? struck : standing).add(part);
    }

    private static boolean isFigure(char c) {
      return Character.isDigit(c) || Character.getType(c) == Character.CURRENCY_SYMBOL;
    }
  }
}
