package dev.weir.document.reading;

import static dev.weir.document.reading.VisibleCopy.outermost;

import dev.weir.limit.Deadline;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/**
 * Recovers the MathML of a formula that comes only as KaTeX or MathJax 3 draws it. The drawing's
 * text will not do: KaTeX stacks its rows from the bottom up, and MathJax has no text at all.
 */
final class DrawnFormula {
  private static final int DEEPEST = 60;
  private static final Pattern MATHJAX_NODE =
      Pattern.compile("mjx-(m[a-z]++|texatom|surd)(?<!mjx-mid|mjx-mark)");
  private static final Pattern GLYPH = Pattern.compile("(?:mjx-c)?(\\p{XDigit}{2,5})(?!\\S)");

  private static final Pattern HEIGHT = Pattern.compile("translate\\([^,)]*+, ?(-?\\d{1,9})");

  /** The line of a fraction. */
  private static final String RULE = "rect, mjx-line, .frac-line";

  private DrawnFormula() {}

  static Element toMathMl(Element drawing) {
    return drawing.nameIs("mjx-container") ? mathJax(drawing, 0) : katex(drawing, 0);
  }

  private static Element mathJax(Element drawn, int depth) {
    boolean svg = drawn.hasAttr("data-mml-node");
    String name = svg ? drawn.attr("data-mml-node") : drawn.normalName().substring(4);
    if (List.of("mi", "mn", "mo", "mtext").contains(name) || depth > DEEPEST) {
      return new Element(depth > DEEPEST ? "mtext" : name).text(glyphs(drawn));
    }
    List<Element> parts = new ArrayList<>();
    List<Element> inner = outermost(drawn, DrawnFormula::isMathJaxNode);
    if (svg && inner.size() == 3 && (name.equals("msubsup") || name.equals("munderover"))) {
      inner.subList(1, 3).sort(Comparator.comparingDouble(DrawnFormula::height));
    }
    for (Element part : inner) {
      if (!part.nameIs("mjx-surd")) {
        parts.add(mathJax(part, depth + 1));
      }
    }
    if (svg && name.equals("msqrt") && !parts.isEmpty()) {
      parts.remove(parts.size() - 1); // The root's sign.
    } else if (!svg && name.equals("munderover") && parts.size() == 2) {
      // The part on top comes first, and then an munder with the other two.
      Element over = parts.remove(0);
      parts.addAll(parts.remove(0).children());
      parts.add(over);
    } else if (!svg && parts.size() > 1 && isDrawnTopFirst(name, drawn)) {
      Collections.swap(parts, parts.size() - 2, parts.size() - 1);
    }
    return element(name.matches("m[a-z]+") ? name : "mrow", parts, drawn);
  }

  private static Element element(String name, List<Element> parts, Element drawn) {
    Element element = new Element(name).appendChildren(parts);
    boolean binomial = name.equals("mfrac") && drawn.selectFirst(RULE) == null;
    return binomial ? element.attr("linethickness", "0") : element;
  }

  private static double height(Element drawn) {
    Matcher moved = HEIGHT.matcher(drawn.attr("transform"));
    return moved.find() ? Double.parseDouble(moved.group(1)) : 0;
  }

  private static boolean isMathJaxNode(Element element) {
    return element.hasAttr("data-mml-node") || MATHJAX_NODE.matcher(element.normalName()).matches();
  }

  private static boolean isDrawnTopFirst(String name, Element drawn) {
    return List.of("msubsup", "munderover", "mroot").contains(name)
        || (name.equals("mover") && drawn.child(0).nameIs("mjx-over"));
  }

  private static String glyphs(Element token) {
    StringBuilder text = new StringBuilder(token.text());
    boolean drawn = text.isEmpty();
    for (Element glyph :
        outermost(token, inner -> inner.nameIs("mjx-c") || inner.hasAttr("data-c"))) {
      Matcher code =
          GLYPH.matcher(glyph.nameIs("mjx-c") ? glyph.className() : glyph.attr("data-c"));
      if (drawn && code.lookingAt()) {
        text.appendCodePoint(Integer.parseInt(code.group(1), 16));
      }
    }
    // Italic letters have code points of their own.
    return Normalizer.normalize(text, Normalizer.Form.NFKC);
  }

  private static Element katex(Element drawn, int depth) {
    Deadline.current().tick();
    if (drawn.firstElementChild() == null || depth > DEEPEST) {
      return new Element("mo").text(drawn.text());
    }
    if (drawn.hasClass("mtable")) {
      return matrix(outermost(drawn, inner -> inner.hasClass("vlist")), depth);
    }
    boolean stacked = drawn.hasClass("mfrac") || drawn.hasClass("msupsub");
    List<Element> stacks = stacked ? outermost(drawn, inner -> inner.hasClass("vlist")) : List.of();
    List<Element> parts = new ArrayList<>();
    for (Element part : (stacks.isEmpty() ? drawn : stacks.get(0)).children()) {
      if (part.hasText()) {
        parts.add(katex(part, depth + 1));
      }
    }
    String name = "mrow";
    if (drawn.hasClass("msupsub")) {
      // Only what reaches below the line has a second stack.
      name = parts.size() > 1 ? "msubsup" : stacks.size() > 1 ? "msub" : "msup";
      parts.add(0, new Element("mrow"));
    } else if (stacked) {
      name = "mfrac";
      Collections.reverse(parts);
    } else if (drawn.hasClass("vlist") && parts.size() == 2) {
      name = "mover";
    } else if (drawn.hasClass("vlist") && parts.size() == 3) {
      name = "munderover";
      Collections.swap(parts, 0, 1);
    } else if (drawn.hasClass("sqrt")) {
      name = parts.size() > 1 ? "mroot" : "msqrt";
      Collections.reverse(parts);
    }
    return element(name, parts, drawn);
  }

  /** KaTeX draws a matrix column by column. */
  private static Element matrix(List<Element> columns, int depth) {
    Element table = new Element("mtable");
    for (Element column : columns) {
      for (int row = 0; column.hasText() && row < column.childrenSize(); row++) {
        Element line =
            row < table.childNodeSize()
                ? (Element) table.childNode(row)
                : table.appendElement("mtr");
        line.appendChild(katex(column.child(row), depth + 1));
      }
    }
    return table;
  }
}
