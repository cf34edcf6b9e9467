package dev.weir.recipe.select.xpath;

import java.util.Locale;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.type.Type;
import net.sf.saxon.type.gnode.NamedXNodeType;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Spells the names in an XPath as an HTML parser would, so that {@code //DIV} finds a {@code div},
 * as in a browser.
 */
final class HtmlNames {
  private HtmlNames() {}

  /** Whether {@link #respell} would change anything. */
  static boolean differ(Expression expression) {
    for (Operand operand : expression.operands()) {
      if (differ(operand.getChildExpression())) {
        return true;
      }
    }
    return expression instanceof AxisExpression step && respelled(step) != null;
  }

  /** Changes a freshly parsed expression. */
  static Expression respell(Expression expression) {
    expression.operands().forEach(operand -> respell(operand.getChildExpression()));
    if (expression instanceof AxisExpression step && respelled(step) != null) {
      int kind = step.getAxis() == AxisInfo.ATTRIBUTE ? Type.ATTRIBUTE : Type.ELEMENT;
      step.setNodeTest(new NamedXNodeType(kind, respelled(step), Sandbox.INSTANCE));
    }
    return expression;
  }

  private static @Nullable StructuredQName respelled(AxisExpression step) {
    String written = XPathSyntax.writtenName(step);
    if (written == null || written.equals(written.toLowerCase(Locale.ROOT))) {
      return null;
    }
    // SVG's names, such as viewBox, keep their capitals.
    Element svg = Jsoup.parseBodyFragment("<svg %1$s><%1$s>".formatted(written)).expectFirst("svg");
    if (step.getAxis() == AxisInfo.ATTRIBUTE
        ? svg.attributes().hasKey(written)
        : svg.children().stream().anyMatch(e -> e.tagName().equals(written))) {
      return null;
    }
    String lower = written.toLowerCase(Locale.ROOT);
    String prefix = lower.substring(0, Math.max(0, lower.indexOf(':')));
    return new StructuredQName(
        prefix, Prefixes.inQuery(prefix), lower.substring(lower.indexOf(':') + 1));
  }
}
