package dev.weir.document.reading;

import dev.weir.document.reading.style.StyledElement;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/**
 * Knows how pages carry formulas. A renderer writes each up to three times: drawn, as MathML for
 * screen readers, and as its source. All of that becomes one {@code math} element, with the TeX in
 * its {@code alttext}.
 */
final class Formulas {
  /** KaTeX's and MediaWiki's, around the drawing and the MathML. */
  private static final Set<String> WRAPPERS =
      StyledElement.words("katex katex-display mwe-math-element");

  /** Sphinx, Pandoc, MkDocs and WordPress mark TeX that is still to be drawn, or its picture. */
  private static final Set<String> SOURCES =
      StyledElement.words(
          "math arithmatex math-container latex tex mwe-math-fallback-image-inline");

  /** What MathJax 2 puts before the script that holds the source. */
  private static final Set<String> DRAWINGS =
      StyledElement.words(
          "MathJax MathJax_Preview MathJax_Display MathJax_CHTML MathJax_SVG MathJax_SVG_Display"
              + " MJXc-display MathJax_MathML");

  private static final Pattern DELIMITED =
      Pattern.compile(
          "(?s)\\\\\\((.*)\\\\\\)|\\\\\\[(.*)\\\\]|\\$\\$(.*)\\$\\$|\\$(.*)\\$|(\\\\begin\\{.*})");
  private static final Pattern STYLED = Pattern.compile("(?s)\\{\\\\(?:display|text)style (.*)}");
  private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)%[^\\n]*+\\n");

  private Formulas() {}

  /** Whether it draws a formula that the script after it spells out. */
  static boolean isDrawing(StyledElement styled) {
    if (!styled.hasAny(DRAWINGS)) {
      return false;
    }
    Element next = styled.element().nextElementSibling();
    return styled.classes().contains("MathJax_Preview") || (next != null && isScript(next));
  }

  static boolean isScript(Element element) {
    return element.nameIs("script") && element.attr("type").startsWith("math/");
  }

  /** The formula that the element stands for as a whole, or null. */
  static @Nullable Element of(StyledElement styled) {
    Element element = styled.element();
    if (element.nameIs("math") || styled.tag().endsWith(":math")) {
      return ofMathMl(element, false);
    } else if (isScript(element)) {
      boolean block = element.attr("type").contains("mode=display");
      return element.attr("type").startsWith("math/mml")
          ? within(Jsoup.parseBodyFragment(element.data()), block)
          : ofTex(element.data(), block);
    } else if (element.nameIs("mjx-container")
        || styled.hasAny(WRAPPERS)
        || styled.hasAny(DRAWINGS)) {
      boolean block = styled.classes().contains("katex-display") || element.hasAttr("display");
      Element formula = within(element, block);
      return formula != null ? formula : ofDrawing(element, block);
    } else if (!styled.hasAny(SOURCES)) {
      return null;
    } else if (element.nameIs("img")) {
      return element.attr("alt").isBlank() ? null : ofTex(element.attr("alt"), false);
    }
    return element.firstElementChild() == null ? ofSource(element.wholeText()) : null;
  }

  /** Whether TeX may stand in its own text, beside such things as the equation's number. */
  static boolean holdsSource(StyledElement styled) {
    return styled.hasAny(SOURCES);
  }

  /** The formula that a text spells between its delimiters, or null. */
  static @Nullable Element ofSource(String text) {
    Matcher source = DELIMITED.matcher(text.strip());
    for (int group = 1; source.matches() && group <= source.groupCount(); group++) {
      if (source.group(group) != null) {
        return ofTex(source.group(group), group != 1 && group != 4);
      }
    }
    return null;
  }

  private static @Nullable Element within(Element wrapper, boolean block) {
    Element math = wrapper.selectFirst("math");
    return math == null ? null : ofMathMl(math, block);
  }

  private static @Nullable Element ofDrawing(Element drawing, boolean block) {
    if (drawing.hasClass("mwe-math-element")) {
      return null; // Its picture has the TeX.
    }
    Element math = DrawnFormula.toMathMl(drawing);
    return ofTex(MathMl.toTex(math), block);
  }

  private static Element ofMathMl(Element math, boolean block) {
    Element source = math.selectFirst("annotation[encoding=application/x-tex]");
    String tex = source != null ? Nodes.exactText(source, Deadline.current()) : MathMl.toTex(math);
    Element formula = ofTex(tex, block || math.attr("display").equals("block")).empty();
    math.childNodes().forEach(child -> formula.appendChild(child.clone()));
    formula.select("annotation, annotation-xml").remove();
    return formula;
  }

  private static Element ofTex(String source, boolean block) {
    String tex = COMMENT.matcher(source).replaceAll(" ").replaceAll("\\s+", " ").strip();
    Matcher styled = STYLED.matcher(tex);
    tex = styled.matches() ? styled.group(1).strip() : tex;
    Element math = new Element("math", Parser.NamespaceMathml).attr("alttext", tex).appendText(tex);
    return block ? math.attr("display", "block") : math;
  }
}
