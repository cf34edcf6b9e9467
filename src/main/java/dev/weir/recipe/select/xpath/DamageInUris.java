package dev.weir.recipe.select.xpath;

import dev.weir.document.text.Damage;
import dev.weir.url.Percent;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.value.SequenceType;
import net.sf.saxon.value.StringValue;

/**
 * Keeps the marks of {@link Damage} visible, which {@code encode-for-uri} would hide in percent
 * escapes.
 */
final class DamageInUris {
  private static final JavaFunction RESTORE =
      new JavaFunction(
          "restore",
          SequenceType.ANY_SEQUENCE,
          SequenceType.SINGLE_STRING,
          given -> new StringValue(restore(given[0].head().getStringValue())));

  private DamageInUris() {}

  /** Changes a freshly parsed expression. */
  static Expression weave(Expression expression) {
    for (Operand operand : expression.operands()) {
      operand.setChildExpression(weave(operand.getChildExpression()));
    }
    return XPathSyntax.called(expression).equals("encode-for-uri")
        ? RESTORE.call(expression)
        : expression;
  }

  /** The function also escapes every percent sign, so only a mark can have given these escapes. */
  private static String restore(String encoded) {
    String text = encoded;
    for (char mark = Damage.UNDECODED; mark <= Damage.UNDECLARED; mark++) {
      String plain = String.valueOf(mark);
      text = text.replace(Percent.encode(plain), plain);
    }
    return text;
  }
}
