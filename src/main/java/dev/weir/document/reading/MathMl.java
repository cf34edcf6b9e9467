package dev.weir.document.reading;

import dev.weir.document.reading.style.StyledElement;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/**
 * Writes presentation MathML as TeX. Symbols stay Unicode, which TeX renderers for the web read.
 */
final class MathMl {
  /** Bounds the recursion. What lies deeper is written as an ellipsis. */
  private static final int DEEPEST = 64;

  private static final Pattern SPECIAL = Pattern.compile("[{}$%&#_]");
  private static final Pattern INVISIBLE = Pattern.compile("[\u2061-\u2064\u200b]");
  private static final Set<String> LARGE = StyledElement.words("∑ ∏ ∐ ∫ ∮ ⋃ ⋂ lim max min");
  private static final Map<String, String> ACCENTS =
      Map.of(
          "^", "hat",
          "ˆ", "hat",
          "¯", "overline",
          "‾", "overline",
          "→", "vec",
          "~", "tilde",
          "˜", "tilde",
          "˙", "dot",
          "¨", "ddot");

  private MathMl() {}

  static String toTex(Element math) {
    return write(math, 0);
  }

  private static String write(Element element, int depth) {
    Deadline.current().tick();
    if (depth > DEEPEST) {
      return "\\ldots ";
    }
    String name = element.normalName().substring(element.normalName().indexOf(':') + 1);
    return switch (name) {
      case "annotation", "annotation-xml", "mphantom", "none", "mprescripts" -> "";
      case "mspace" -> "\\ ";
      case "mtext", "ms" -> "\\text{" + token(element) + "}";
      case "mi" -> {
        String word = token(element);
        yield word.matches("[a-zA-Z]{2,}") ? "\\mathrm{" + word + "}" : word;
      }
      default ->
          element.firstElementChild() == null && !name.equals("mfenced")
              ? token(element)
              : layout(
                  name,
                  element,
                  element.children().stream().map(child -> write(child, depth + 1)).toList());
    };
  }

  private static String layout(String name, Element element, List<String> parts) {
    String first = part(parts, 0);
    String second = "{" + part(parts, 1) + "}";
    String third = "{" + part(parts, 2) + "}";
    return switch (name) {
      case "mfrac" ->
          element.attr("linethickness").matches("0[a-z]*")
              ? "{" + first + "\\atop " + part(parts, 1) + "}"
              : "\\frac{" + first + "}" + second;
      case "msqrt" -> "\\sqrt{" + row(parts) + "}";
      case "mroot" -> "\\sqrt[" + part(parts, 1) + "]{" + first + "}";
      case "msup" -> base(first) + "^" + second;
      case "msub" -> base(first) + "_" + second;
      case "msubsup", "munderover" -> base(first) + "_" + second + "^" + third;
      case "munder" ->
          LARGE.contains(first) ? first + "_" + second : "\\underset" + second + "{" + first + "}";
      case "mover" -> {
        String accent = element.childrenSize() > 1 ? ACCENTS.get(element.child(1).text()) : null;
        yield "\\" + (accent != null ? accent : "overset" + second) + "{" + first + "}";
      }
      case "mmultiscripts" -> scripts(element, parts);
      case "mfenced" ->
          fence(element, "open", "(")
              + String.join(fence(element, "separators", ","), parts)
              + fence(element, "close", ")");
      case "mtable" -> "\\begin{matrix}" + String.join(" \\\\ ", parts) + "\\end{matrix}";
      case "mtr", "mlabeledtr" -> String.join(" & ", parts);
      case "menclose" ->
          (element.attr("notation").contains("strike") ? "\\cancel{" : "\\boxed{")
              + row(parts)
              + "}";
      case "semantics", "maction" -> first;
      default -> row(parts);
    };
  }

  /** Two numbers side by side must not read as one. */
  private static String row(List<String> parts) {
    StringBuilder row = new StringBuilder();
    for (String part : parts) {
      boolean meet =
          !row.isEmpty()
              && !part.isEmpty()
              && Character.isDigit(row.charAt(row.length() - 1))
              && Character.isDigit(part.charAt(0));
      row.append(meet ? "\\," : "").append(part);
    }
    return row.toString();
  }

  /** The base, then pairs of a subscript and a superscript, then the pairs that go before it. */
  private static String scripts(Element element, List<String> parts) {
    StringBuilder before = new StringBuilder();
    StringBuilder after = new StringBuilder();
    StringBuilder side = after;
    for (int i = 1; i < parts.size(); i += 2) {
      if (element.child(i).normalName().endsWith("mprescripts")) {
        side = before;
        i++;
      }
      side.append("{}_{").append(part(parts, i)).append("}^{").append(part(parts, i + 1));
      side.append('}');
    }
    return before + base(part(parts, 0)) + after;
  }

  private static String fence(Element fenced, String attribute, String usual) {
    String given = fenced.hasAttr(attribute) ? fenced.attr(attribute).strip() : usual;
    return escape(
        given.codePoints().limit(1).mapToObj(Character::toString).collect(Collectors.joining()));
  }

  private static String base(String tex) {
    return tex.codePointCount(0, tex.length()) == 1 || tex.matches("\\d++") ? tex : "{" + tex + "}";
  }

  private static String part(List<String> parts, int index) {
    return index < parts.size() ? parts.get(index) : "";
  }

  private static String token(Node token) {
    return escape(INVISIBLE.matcher(Nodes.text(token, Deadline.current())).replaceAll(""));
  }

  private static String escape(String text) {
    return SPECIAL.matcher(text.replace("\\", "\\backslash ")).replaceAll("\\\\$0");
  }
}
