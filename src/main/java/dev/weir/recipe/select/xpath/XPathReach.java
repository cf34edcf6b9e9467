package dev.weir.recipe.select.xpath;

import java.util.IdentityHashMap;
import java.util.Set;
import net.sf.saxon.expr.Assignation;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Binding;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.VariableReference;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.functions.hof.UserFunctionReference;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.om.FunctionItem;

/**
 * Works out how far an XPath can stray from an item. A place is a number: the least depth below the
 * item, or one of the constants. Whatever is not understood counts as {@link #ANYWHERE}.
 */
public final class XPathReach {
  /** The item itself. */
  public static final int ITEM = 0;

  /** An ancestor, of which only the name and the attributes may be read. */
  public static final int ANCESTOR = -1;

  private static final int ROOT = -2;
  public static final int ANYWHERE = -3;

  /** No node at all. */
  private static final int VALUE = 1 << 20;

  /** Functions that need no more of a node than its start tag. */
  private static final Set<String> SHALLOW =
      Set.of(
          "name",
          "local-name",
          "node-name",
          "count",
          "exists",
          "empty",
          "not",
          "boolean",
          "position",
          "last");

  private static final Set<String> UPWARD = Set.of("lang", "base-uri", "namespace-uri");
  private static final Set<String> ROAMING =
      Set.of("root", "id", "idref", "element-with-id", "path", "generate-id", "document-uri");

  private final IdentityHashMap<Binding, Integer> variables = new IdentityHashMap<>();
  private final boolean ancestors;

  /** With {@code ancestors}, their names and attributes count as within reach. */
  XPathReach(boolean ancestors) {
    this.ancestors = ancestors;
  }

  /** Whether a function, given a node, reads what lies outside it. */
  static boolean readsAroundNode(String function) {
    return ROAMING.contains(function) || UPWARD.contains(function);
  }

  /** Where the expression's result lies, when it starts from a place. */
  int of(Expression whole, int from) {
    Expression expression = XPathSyntax.bare(whole);
    if (from == ANYWHERE) {
      return ANYWHERE;
    } else if (expression instanceof Literal literal) {
      return literal.getGroundedValue().head() instanceof FunctionItem ? ANYWHERE : VALUE;
    } else if (expression instanceof ContextItemExpression) {
      return from;
    } else if (expression instanceof RootExpression) {
      return ancestors ? ROOT : ANYWHERE;
    } else if (expression instanceof AxisExpression step) {
      return step(step, from);
    } else if (expression instanceof SlashExpression path) {
      return of(path.getStep(), of(path.getStart(), from));
    } else if (expression instanceof ForEach map) {
      return of(map.getActionExpression(), of(map.getSelectExpression(), from));
    } else if (expression instanceof FilterExpression filter) {
      int base = of(filter.getBase(), from);
      return of(filter.getFilter(), base) == ANYWHERE ? ANYWHERE : base;
    } else if (expression instanceof Assignation binding) {
      int bound = of(binding.getSequence(), from);
      variables.put(binding, bound);
      return bound == ANYWHERE ? ANYWHERE : of(binding.getAction(), from);
    } else if (expression instanceof VariableReference variable) {
      return variables.getOrDefault(variable.getBinding(), VALUE);
    }
    return expression instanceof UserFunctionReference ? ANYWHERE : operation(expression, from);
  }

  private int step(AxisExpression step, int from) {
    int up = ancestors ? ANCESTOR : ANYWHERE;
    return switch (step.getAxis()) {
      case AxisInfo.SELF -> from;
      // An ancestor's attribute is as good as the item: all there, with nothing known around it.
      case AxisInfo.ATTRIBUTE -> Math.max(ITEM, from + 1);
      case AxisInfo.CHILD ->
          from >= ITEM
              ? from + 1
              : from == ROOT && XPathSyntax.nameOf(step) != null ? ANCESTOR : ANYWHERE;
      case AxisInfo.DESCENDANT -> from >= ITEM ? from + 1 : ANYWHERE;
      case AxisInfo.DESCENDANT_OR_SELF -> from >= ITEM ? from : ANYWHERE;
      case AxisInfo.PARENT -> from > ITEM ? from - 1 : up;
      case AxisInfo.ANCESTOR, AxisInfo.ANCESTOR_OR_SELF -> up;
      case AxisInfo.FOLLOWING_SIBLING, AxisInfo.PRECEDING_SIBLING -> from > ITEM ? from : ANYWHERE;
      default -> ANYWHERE;
    };
  }

  /** Any other expression may read its operands whole, and may return any of them. */
  private int operation(Expression expression, int from) {
    String function = XPathSyntax.called(expression);
    if (ROAMING.contains(function) || (UPWARD.contains(function) && !ancestors)) {
      return ANYWHERE;
    }
    boolean readsFocus =
        (expression.getIntrinsicDependencies() & StaticProperty.DEPENDS_ON_FOCUS) != 0;
    int result = readsFocus ? from : VALUE;
    for (Operand operand : expression.operands()) {
      result =
          Math.min(
              result, operand.hasSameFocus() ? of(operand.getChildExpression(), from) : ANYWHERE);
    }
    if (result != ANYWHERE && (SHALLOW.contains(function) || UPWARD.contains(function))) {
      return VALUE;
    }
    // The parser wraps each step of a reverse axis in a call of reverse().
    return result >= ITEM || (result == ANCESTOR && function.equals("reverse")) ? result : ANYWHERE;
  }
}
