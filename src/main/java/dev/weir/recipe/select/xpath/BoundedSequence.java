package dev.weir.recipe.select.xpath;

import dev.weir.limit.Deadline;
import java.math.BigDecimal;
import net.sf.saxon.expr.Assignation;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.CastingExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.OperandRole;
import net.sf.saxon.expr.RangeExpression;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.UnaryExpression;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.expr.parser.ContextItemStaticInfo;
import net.sf.saxon.expr.parser.ExpressionTool;
import net.sf.saxon.expr.parser.ExpressionVisitor;
import net.sf.saxon.expr.parser.RebindingMap;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NodeInfo;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.trans.UncheckedXPathException;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.BuiltInAtomicType;
import net.sf.saxon.value.BigDecimalValue;
import net.sf.saxon.value.BigIntegerValue;
import net.sf.saxon.value.DecimalValue;
import net.sf.saxon.value.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * Passes a sequence through, ticking the deadline and bounding its size. Walking the tree ticks by
 * itself, so this wrapper goes only where an expression can loop or grow with no tree: ranges,
 * variables, loops and inline functions. Saxon cannot see through one, so it also folds nothing
 * across it.
 */
final class BoundedSequence extends UnaryExpression {
  private static final int MAX_ITEMS = 1_000_000;
  private static final long MAX_CHARACTERS = 32L << 20;
  private static final int MAX_DIGITS = 1000;

  /** Set if the items will be parsed as exact numbers, which takes quadratic time. */
  private final boolean digits;

  BoundedSequence(Expression base) {
    this(base, false);
  }

  private BoundedSequence(Expression base, boolean digits) {
    super(base);
    this.digits = digits;
    ExpressionTool.copyLocationInfo(base, this);
  }

  /** Wraps each part of a freshly parsed expression that can loop or grow. */
  static Expression weave(Expression expression) {
    boolean loop =
        expression instanceof Assignation
            || expression instanceof ForEach
            || expression instanceof RangeExpression;
    for (Operand operand : expression.operands()) {
      Expression child = weave(operand.getChildExpression());
      if (expression instanceof RangeExpression || isCastToExactNumber(expression)) {
        child = new BoundedSequence(child, true);
      }
      boolean isFiltered = expression instanceof FilterExpression && operand.hasSameFocus();
      boolean feedsLoop = (isFiltered || operand.setsNewFocus()) && !walksTree(child);
      operand.setChildExpression(
          (loop || feedsLoop) && !(child instanceof BoundedSequence)
              ? new BoundedSequence(child)
              : child);
    }
    return loop ? new BoundedSequence(expression) : expression;
  }

  private static boolean isCastToExactNumber(Expression expression) {
    return expression instanceof CastingExpression cast
        && Sandbox.INSTANCE
            .getTypeHierarchy()
            .isSubType(cast.getTargetType(), BuiltInAtomicType.DECIMAL);
  }

  private static boolean walksTree(Expression expression) {
    Expression bare = XPathSyntax.bare(expression);
    return bare instanceof AxisExpression
        || bare instanceof SlashExpression
        || bare instanceof FilterExpression
        || bare instanceof RootExpression
        || bare instanceof ContextItemExpression;
  }

  @Override
  public SequenceIterator iterate(XPathContext context) throws XPathException {
    Deadline deadline = Deadline.current();
    deadline.tick();
    SequenceIterator base = getBaseExpression().iterate(context);
    return new SequenceIterator() {
      private long items;
      private long characters;

      @Override
      public @Nullable Item next() {
        deadline.tick();
        Item item = base.next();
        if (digits && (item instanceof NodeInfo || item instanceof StringValue)) {
          require(item.getStringValue().strip().length() <= MAX_DIGITS, "1,000 digits");
        } else if (item instanceof StringValue text) {
          long length = text.getUnicodeStringValue().estimatedLength();
          require((characters += length) <= MAX_CHARACTERS, "32 million characters");
          if (length > 4096) {
            deadline.check();
          }
        } else if (item instanceof BigIntegerValue || item instanceof BigDecimalValue) {
          BigDecimal number = ((DecimalValue) item).getDecimalValue();
          require(
              number.precision() + Math.abs((long) number.scale()) <= MAX_DIGITS, "1,000 digits");
        }
        require(item == null || ++items <= MAX_ITEMS, "1,000,000 items");
        return item;
      }
    };
  }

  private static void require(boolean within, String limit) {
    if (!within) {
      throw new UncheckedXPathException(
          new XPathException("a value that it builds passes the limit of " + limit));
    }
  }

  @Override
  public Expression typeCheck(ExpressionVisitor visitor, ContextItemStaticInfo context)
      throws XPathException {
    getOperand().typeCheck(visitor, context);
    return this;
  }

  @Override
  public Expression optimize(ExpressionVisitor visitor, ContextItemStaticInfo context)
      throws XPathException {
    getOperand().optimize(visitor, context);
    return this;
  }

  @Override
  protected OperandRole getOperandRole() {
    return OperandRole.SAME_FOCUS_ACTION;
  }

  @Override
  public int getImplementationMethod() {
    return ITERATE_METHOD;
  }

  @Override
  public Expression copy(RebindingMap rebindings) {
    return new BoundedSequence(getBaseExpression().copy(rebindings), digits);
  }

  @Override
  public String getExpressionName() {
    return "guard";
  }
}
