package dev.weir.recipe.select.xpath;

import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Projection;
import java.util.HashSet;
import java.util.Set;
import net.sf.saxon.expr.AndExpression;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.BinaryExpression;
import net.sf.saxon.expr.BooleanExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.StringLiteral;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.functions.hof.UserFunctionReference;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.om.FunctionItem;
import net.sf.saxon.pattern.qname.AnyQNameTest;
import org.jspecify.annotations.Nullable;

/**
 * Works out which nodes of a page a parsed XPath can see. Each step asks for the elements that it
 * may match, and whatever else is given a node counts as reading all of it. What is not understood
 * reads the whole page.
 */
final class XPathProjection {
  /**
   * Functions that ask only whether a node is there, where it stands in a list, or for its name.
   */
  private static final Set<String> SHALLOW =
      Set.of(
          "name", "local-name", "count", "exists", "empty", "not", "boolean", "position", "last");

  /** Functions that read the namespaces which ancestors declare. */
  private static final Set<String> OF_NAMESPACES = Set.of("node-name", "deep-equal");

  private static final Set<String> FIND_TEXT =
      Set.of("contains", "contains-token", "starts-with", "ends-with");

  private final Projection.Builder page;

  XPathProjection(Projection.Builder page) {
    this.page = page;
  }

  /** Describes the nodes that the expression gives, when it starts from such nodes. */
  Set<ElementTest> of(Expression whole, Set<ElementTest> from) {
    Expression expression = XPathSyntax.bare(whole);
    if (expression instanceof ContextItemExpression) {
      return from;
    } else if (expression instanceof RootExpression) {
      return Projection.Builder.DOCUMENT;
    } else if (expression instanceof AxisExpression step) {
      return step(step, null, from);
    } else if (expression instanceof SlashExpression path) {
      return of(path.getStep(), of(start(path), from));
    } else if (expression instanceof ForEach map) {
      return of(map.getActionExpression(), of(map.getSelectExpression(), from));
    } else if (expression instanceof FilterExpression filter) {
      Set<ElementTest> base =
          filter.getBase() instanceof AxisExpression step
              ? step(step, counts(filter.getFilter()) ? null : filter.getFilter(), from)
              : of(filter.getBase(), from);
      of(filter.getFilter(), base);
      return base;
    }
    return operation(expression, from);
  }

  /**
   * In {@code a//b}, the nodes between need no asking for: those that hold a {@code b} are built.
   */
  private static Expression start(SlashExpression path) {
    Expression last = path.getStep();
    while (last instanceof FilterExpression filter) {
      last = filter.getBase();
    }
    return last instanceof AxisExpression child
            && child.getAxis() == AxisInfo.CHILD
            && selectsElements(child)
            && XPathSyntax.bare(path.getStart()) instanceof SlashExpression before
            && before.getStep() instanceof AxisExpression between
            && between.getAxis() == AxisInfo.DESCENDANT_OR_SELF
            && between.getNodeTest() == null
        ? before.getStart()
        : path.getStart();
  }

  private Set<ElementTest> step(
      AxisExpression step, @Nullable Expression predicate, Set<ElementTest> from) {
    int axis = step.getAxis();
    String name = XPathSyntax.writtenName(step);
    if (axis == AxisInfo.ATTRIBUTE && name != null) {
      page.readAttribute(name);
    } else if (axis == AxisInfo.SELF && name != null) {
      return from;
    } else if (selectsElements(step) && (name != null || isNameless(step))) {
      return page.find(test(name == null ? ElementTest.ANY_NAME : name, predicate));
    } else if (axis == AxisInfo.PARENT && step.getNodeTest() == null) {
      return page.find(ElementTest.ANY);
    } else if (AxisInfo.isSubtreeAxis[axis] && isNameless(step)) {
      page.readWhole(from);
    } else {
      page.readAll();
    }
    return Set.of();
  }

  /** Such a predicate also depends on the elements that it turns down. */
  private static boolean counts(Expression predicate) {
    return (predicate.getDependencies()
            & (StaticProperty.DEPENDS_ON_POSITION | StaticProperty.DEPENDS_ON_LAST))
        != 0;
  }

  /** Whether it asks at most for a kind of node. */
  private static boolean isNameless(AxisExpression step) {
    return step.getNodeTest() == null || step.getNodeTest().getQNameTest() instanceof AnyQNameTest;
  }

  private static boolean selectsElements(AxisExpression step) {
    return step.getAxis() != AxisInfo.ATTRIBUTE && DownwardPath.selectsElements(step.getNodeTest());
  }

  /** Narrows a step by what its first predicate needs of an attribute. */
  private static ElementTest test(String name, @Nullable Expression predicate) {
    if (predicate instanceof AndExpression both) {
      ElementTest first = test(name, both.getLhsExpression());
      return first.attribute().isEmpty() ? test(name, both.getRhsExpression()) : first;
    }
    Expression subject = predicate;
    String text = "";
    if (predicate instanceof BinaryExpression comparison
        && comparison.getOperator() == OperatorSymbol.EQUALS
        && comparison.getRhsExpression() instanceof StringLiteral literal) {
      subject = comparison.getLhsExpression();
      text = literal.stringify();
    } else if (predicate instanceof FunctionCall call
        && FIND_TEXT.contains(XPathSyntax.called(call))
        && call.getArity() == 2
        && call.getArg(1) instanceof StringLiteral literal
        && !literal.stringify().isBlank()) {
      subject = call.getArg(0);
      text = literal.stringify().strip();
    }
    String attribute =
        subject instanceof AxisExpression step && step.getAxis() == AxisInfo.ATTRIBUTE
            ? XPathSyntax.writtenName(step)
            : null;
    return attribute == null ? ElementTest.named(name) : new ElementTest(name, attribute, text);
  }

  private Set<ElementTest> operation(Expression expression, Set<ElementTest> from) {
    String function = XPathSyntax.called(expression);
    if (XPathReach.readsAroundNode(function)
        || OF_NAMESPACES.contains(function)
        || expression instanceof UserFunctionReference
        || (expression instanceof Literal literal
            && literal.getGroundedValue().head() instanceof FunctionItem)) {
      page.readAll();
    }
    Set<ElementTest> given = new HashSet<>();
    if ((expression.getIntrinsicDependencies() & StaticProperty.DEPENDS_ON_FOCUS) != 0) {
      given.addAll(from);
    }
    for (Operand operand : expression.operands()) {
      if (!operand.hasSameFocus()) {
        page.readAll();
      }
      given.addAll(of(operand.getChildExpression(), from));
    }
    // The parser wraps each step of a reverse axis in a call of reverse().
    if (expression instanceof VennExpression || function.equals("reverse")) {
      return given;
    } else if (!SHALLOW.contains(function) && !(expression instanceof BooleanExpression)) {
      page.readWhole(given);
    }
    return Set.of();
  }
}
