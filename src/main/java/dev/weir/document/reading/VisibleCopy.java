package dev.weir.document.reading;

import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.select.NodeFilter.FilterResult;

/**
 * A {@code div} around a copy of what a person sees. Whatever a page says with styles, classes and
 * scripts, the copy says with plain HTML:
 *
 * <ul>
 *   <li>What nobody sees is gone, as are the line numbers of code.
 *   <li>Raised, lowered and struck text is in {@code sup}, {@code sub} and {@code del}.
 *   <li>A block of code is a {@code pre}, with its {@code data-language} if that is known.
 *   <li>A formula is a {@code math}, with its TeX in {@code alttext}.
 *   <li>An image has its real address in {@code src}.
 *   <li>An icon is an empty element, with the words for it in {@code aria-label}.
 * </ul>
 */
public final class VisibleCopy extends Element {
  private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");
  private static final Pattern LINED_UP =
      Pattern.compile("\\n[ \\t]++\\S|\\S(?:\\t| {3})[ \\t]*+\\S");

  public VisibleCopy() {
    super("div");
  }

  /** A plain text with its lines. If spaces line it up, as in a table or in code, it is a block. */
  public static VisibleCopy ofLines(String text, HeapShare heap) {
    VisibleCopy copy = new VisibleCopy();
    if (LINED_UP.matcher(text.strip()).find()) {
      copy.appendElement("pre").appendText(text);
    } else {
      appendLines(text, copy, heap);
    }
    return copy;
  }

  static void appendLines(String text, Element into, HeapShare heap) {
    int start = 0;
    for (Matcher end = LINE_END.matcher(text); end.find(); start = end.end()) {
      heap.addValue(2 * VisibleCopier.NODE_BYTES);
      into.appendText(text.substring(start, end.start())).appendElement("br");
    }
    into.appendText(text.substring(start));
  }

  /** The descendants that pass a test, without those within them. */
  static List<Element> outermost(Element root, Predicate<Element> test) {
    List<Element> found = new ArrayList<>();
    root.filter(
        (node, depth) -> {
          Deadline.current().tick();
          if (depth > 0 && node instanceof Element element && test.test(element)) {
            found.add(element);
            return FilterResult.SKIP_ENTIRELY;
          }
          return FilterResult.CONTINUE;
        });
    return found;
  }

  /** An element without its children. */
  public static Element shell(Element element) {
    // jsoup's own shallow clone walks up to the root for the base address, for each element.
    return new Element(
        element.tag(), null, element.attributesSize() == 0 ? null : element.attributes().clone());
  }
}
