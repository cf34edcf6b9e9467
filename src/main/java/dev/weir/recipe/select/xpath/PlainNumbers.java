package dev.weir.recipe.select.xpath;

import java.math.BigDecimal;
import java.util.Set;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.ItemMappingIterator;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StringLiteral;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.LazySequence;
import net.sf.saxon.value.DoubleValue;
import net.sf.saxon.value.SequenceType;
import net.sf.saxon.value.StringValue;

/**
 * Makes the string functions write numbers as XPath 1.0 does, in full. Saxon would write a million
 * as {@code 1.0E6}, even under 1.0 compatibility.
 */
final class PlainNumbers {
  private static final Set<String> OF_STRINGS =
      Set.of(
          "concat",
          "string",
          "string-join",
          "string-length",
          "normalize-space",
          "contains",
          "starts-with",
          "ends-with",
          "substring",
          "substring-before",
          "substring-after",
          "translate",
          "replace",
          "matches",
          "encode-for-uri",
          "upper-case",
          "lower-case",
          "tokenize");

  private static final JavaFunction SPELL =
      new JavaFunction(
          "spell",
          SequenceType.ANY_SEQUENCE,
          SequenceType.ANY_SEQUENCE,
          given ->
              new LazySequence(
                  new ItemMappingIterator(given[0].iterate(), PlainNumbers::spelled, true)));

  private PlainNumbers() {}

  /** Changes a freshly parsed expression. */
  static Expression weave(Expression expression) {
    String function = XPathSyntax.called(expression);
    int strings =
        function.equals("substring") ? 1 : OF_STRINGS.contains(function) ? Integer.MAX_VALUE : 0;
    for (Operand operand : expression.operands()) {
      Expression child = weave(operand.getChildExpression());
      operand.setChildExpression(strings-- > 0 && mayBeDouble(child) ? SPELL.call(child) : child);
    }
    return expression;
  }

  private static boolean mayBeDouble(Expression whole) {
    Expression expression = XPathSyntax.bare(whole);
    if (expression instanceof SlashExpression path) {
      return mayBeDouble(path.getStep());
    } else if (expression instanceof FilterExpression filter) {
      return mayBeDouble(filter.getBase());
    }
    String function = XPathSyntax.called(expression);
    return !(expression instanceof AxisExpression
        || expression instanceof StringLiteral
        || OF_STRINGS.contains(function));
  }

  private static Item spelled(Item item) {
    if (!(item instanceof DoubleValue number)) {
      return item;
    }
    double value = number.getDoubleValue();
    return new StringValue(
        Double.isFinite(value)
            ? new BigDecimal(number.getStringValue()).stripTrailingZeros().toPlainString()
            : Double.toString(value));
  }
}
