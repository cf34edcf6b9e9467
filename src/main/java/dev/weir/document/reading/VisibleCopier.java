package dev.weir.document.reading;

import dev.weir.document.reading.style.StyledElement;
import dev.weir.document.reading.style.Visibility;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;

/** Makes one {@link VisibleCopy}, without recursion. */
final class VisibleCopier {
  static final int NODE_BYTES = 64;
  private static final Set<String> TABLE_FRAME = StyledElement.words("table thead tbody tfoot tr");

  /** How the text in an element is set. */
  private enum Setting {
    FLOWING,
    /** Its line feeds break lines. */
    LINES,
    CODE
  }

  /** An element whose children are still being copied. */
  private record Frame(
      StyledElement styled, Iterator<Node> children, Element into, Setting setting) {}

  private final VisualReader.Viewer viewer;
  private final HeapShare heap;
  private final Deque<Frame> open = new ArrayDeque<>();

  /** Whether the text so far ends in a digit, on the same line. */
  private boolean afterDigit;

  VisibleCopier(VisualReader.Viewer viewer, HeapShare heap) {
    this.viewer = viewer;
    this.heap = heap;
  }

  /** The names of XML's elements mean nothing to a browser. */
  static boolean isXml(Element element) {
    String namespace = element.tag().namespace();
    return !namespace.equals(Parser.NamespaceHtml)
        && !namespace.equals(Parser.NamespaceSvg)
        && !namespace.equals(Parser.NamespaceMathml);
  }

  VisibleCopy copy(Element root) {
    VisibleCopy copy = new VisibleCopy();
    if (root instanceof Document && root.firstElementChild() == null) {
      return VisibleCopy.ofLines(Nodes.exactText(root, Deadline.current()), heap);
    } else if (root instanceof Document) {
      open.push(
          new Frame(viewer.styled(root), root.childNodes().iterator(), copy, Setting.FLOWING));
    } else {
      boolean inCode = root.parents().stream().anyMatch(outer -> outer.nameIs("pre"));
      shown(viewer.styled(root), copy, inCode ? Setting.CODE : Setting.FLOWING);
    }
    while (!open.isEmpty()) {
      Deadline.current().tick();
      Frame frame = open.element();
      if (!frame.children.hasNext()) {
        afterDigit &= !Nodes.isBlock(open.pop().into);
        continue;
      }
      heap.addValue(NODE_BYTES);
      Node child = frame.children.next();
      if (child instanceof Element element) {
        element(viewer.styled(element), frame);
      } else if (Nodes.isText(child)) {
        text(child.nodeValue(), frame);
      }
    }
    return copy;
  }

  private void text(String text, Frame frame) {
    Element formula = Formulas.holdsSource(frame.styled) ? Formulas.ofSource(text) : null;
    if (formula != null) {
      frame.into.appendChild(formula);
    } else if (frame.setting == Setting.LINES) {
      VisibleCopy.appendLines(text, frame.into, heap);
    } else if (frame.setting == Setting.FLOWING || !TABLE_FRAME.contains(frame.styled.tag())) {
      frame.into.appendChild(new TextNode(text));
    }
    afterDigit = text.isEmpty() ? afterDigit : Character.isDigit(text.charAt(text.length() - 1));
  }

  private void element(StyledElement styled, Frame frame) {
    Element element = styled.element();
    if (Formulas.isDrawing(styled)
        || CodeListings.isGutter(styled, frame.setting == Setting.CODE)
        || (element.nameIs("img") && Images.isTrackingPixel(element))) {
      return;
    }
    switch (Formulas.isScript(element) ? Visibility.SHOWN : viewer.visibilityOf(styled)) {
      case SHOWN -> {
        if (frame.setting != Setting.CODE
            && (frame.styled.setsChildrenApart() || element.nameIs("label"))
            && touchesWord(element, frame.into)) {
          text(" ", frame);
        }
        shown(styled, frame.into, frame.setting);
      }
      case SCREEN_READER_ONLY -> spoken(element, frame);
      case BLANK ->
          frame.into.appendChild(
              Nodes.isBlock(element) ? VisibleCopy.shell(element) : new TextNode(" "));
      case HIDDEN, NEVER -> {}
    }
  }

  /** The pieces of a price, such as its sign and its cents, may stay together. */
  private static boolean touchesWord(Element element, Element after) {
    char first = EdgeCharacters.first(element);
    return Character.isLetterOrDigit(EdgeCharacters.last(after))
        && (Character.isLetterOrDigit(first)
            || Character.getType(first) == Character.CURRENCY_SYMBOL);
  }

  /**
   * A shop that sets a price in pieces writes it out once more for screen readers, or gives them
   * the decimal point. A text that parts two digits, as the stroke of a fraction does, or that is a
   * number's sign, says what the page draws. Any other only labels what is beside it.
   */
  private void spoken(Element element, Frame frame) {
    String text = Nodes.text(element, Deadline.current());
    Element pieces = element.nextElementSibling();
    if (pieces != null
        && pieces.attr("aria-hidden").equals("true")
        && spellsOut(text, Nodes.text(pieces, Deadline.current()))
        && viewer.visibilityOf(viewer.styled(pieces)) == Visibility.SHOWN) {
      text(text, frame);
      while (frame.children.hasNext() && !(frame.children.next() instanceof Element)) {
        Deadline.current().tick();
      }
    } else if (afterDigit && (text.equals(".") || text.equals(","))) {
      text(text, frame);
    } else if (isSign(text)
        && (afterDigit || !text.equals("/"))
        && Character.isDigit(EdgeCharacters.first(element.nextSibling()))) {
      text(text, frame);
    } else if (!text.isEmpty()) {
      frame.into.appendElement("span").attr("aria-label", text);
    }
  }

  private static boolean isSign(String text) {
    return text.length() == 1 && "+-−–/⁄×:".contains(text);
  }

  private static boolean spellsOut(String spoken, String seen) {
    String loose = "[\\s\\p{Z}.,]";
    return spoken.chars().anyMatch(Character::isDigit)
        && spoken.replaceAll(loose, "").equals(seen.replaceAll(loose, ""));
  }

  private void shown(StyledElement styled, Element parent, Setting around) {
    Element element = styled.element();
    Element formula = Formulas.of(styled);
    if (formula != null) {
      parent.appendChild(formula);
      afterDigit = false;
      return;
    }
    Element copy = VisibleCopy.shell(element);
    parent.appendChild(copy);
    if (isXml(element)) {
      open.push(new Frame(styled, element.childNodes().iterator(), copy, around));
      return;
    }
    copy.removeAttr("hidden");
    Setting setting = setting(styled, around);
    layOut(styled, copy, around, setting);
    afterDigit &= !Nodes.isBlock(copy);
    Element into = copy;
    for (String mark : marks(styled, setting)) {
      into = into.appendElement(mark);
    }
    open.push(
        new Frame(
            styled,
            ShownChildren.of(styled, copy, viewer, open.isEmpty()).iterator(),
            into,
            setting));
  }

  private static Setting setting(StyledElement styled, Setting around) {
    if (around == Setting.CODE || styled.tag().equals("pre") || CodeListings.isListing(styled)) {
      return Setting.CODE;
    }
    String space = styled.get("white-space");
    boolean lines =
        space.startsWith("pre")
            || space.equals("break-spaces")
            || styled.tag().equals("textarea")
            || styled.classes().contains("whitespace-pre-line")
            || styled.classes().contains("whitespace-pre-wrap");
    // The line feeds between a wrapper's blocks are only those of the page's source.
    boolean inherited =
        around == Setting.LINES && space.isEmpty() && !Nodes.isBlock(styled.element());
    return lines || inherited ? Setting.LINES : Setting.FLOWING;
  }

  /** Gives the copy the tag that says how it is laid out. */
  private static void layOut(StyledElement styled, Element copy, Setting around, Setting setting) {
    if (setting == Setting.CODE && around != Setting.CODE) {
      String language = CodeListings.language(styled.element());
      copy.tagName("pre").removeAttr("data-language");
      if (!language.isEmpty()) {
        copy.attr("data-language", language);
      }
    } else if (setting == Setting.CODE) {
      if (TABLE_FRAME.contains(styled.tag()) || CodeListings.isLine(styled)) {
        copy.tagName("div");
      } else if (copy.nameIs("td")) {
        copy.tagName("span");
      }
    }
  }

  /** The plain elements, from the outside in, that say what the element's style does. */
  private List<String> marks(StyledElement styled, Setting setting) {
    if (styled.classes().isEmpty() && styled.style().isEmpty() && !styled.tag().equals("small")) {
      return List.of();
    }
    Element element = styled.element();
    List<String> marks = new ArrayList<>();
    boolean inline = !Nodes.isBlock(element) && element.childNodeSize() > 0;
    if (inline && setting != Setting.CODE && viewer.opens() && styled.isBlock()) {
      marks.add("div");
    } else if (inline && !element.nameIs("sup") && !element.nameIs("sub")) {
      boolean cents = afterDigit && styled.setsCentsApart() && isTwoDigits(element);
      boolean meetsDigit = afterDigit && Character.isDigit(EdgeCharacters.first(element));
      if (cents || styled.isRaised(meetsDigit) || styled.isLowered()) {
        marks.add(styled.isLowered() ? "sub" : "sup");
      }
    }
    if (styled.isStruck() && !TABLE_FRAME.contains(styled.tag()) && !element.is("ul, ol")) {
      marks.add("del");
    }
    return marks;
  }

  private static boolean isTwoDigits(Element element) {
    return element.firstElementChild() == null && element.text().matches("\\d\\d");
  }
}
