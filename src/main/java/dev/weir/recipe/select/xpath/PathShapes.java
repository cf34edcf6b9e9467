package dev.weir.recipe.select.xpath;

import static java.util.Objects.requireNonNullElse;

import dev.weir.document.partial.ElementTest;
import java.util.Set;
import net.sf.saxon.expr.AndExpression;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.BinaryExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.StringLiteral;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.pattern.nodetest.NodeTest;
import net.sf.saxon.type.UType;
import org.jspecify.annotations.Nullable;

/** Recognizes the usual shapes of a path and its steps in Saxon's tree. */
final class PathShapes {
  private static final Set<String> OF_FIRST_NODE =
      Set.of("string", "normalize-space", "number", "boolean");
  private static final Set<String> FIND_TEXT =
      Set.of("contains", "contains-token", "starts-with", "ends-with");

  private PathShapes() {}

  /** The path whose first node decides a call's value: {@code //h1} for {@code string(//h1)}. */
  static @Nullable Expression decidingPath(Expression expression) {
    return expression instanceof FunctionCall call
            && OF_FIRST_NODE.contains(XPathSyntax.called(call))
            && call.getArity() == 1
        ? call.getArg(0)
        : null;
  }

  /** The {@code a} of {@code a//b}, where {@code b} selects elements. */
  static @Nullable Expression beforeDoubleSlash(SlashExpression path) {
    return withoutPredicates(path.getStep()) instanceof AxisExpression child
            && child.getAxis() == AxisInfo.CHILD
            && selectsElements(child)
            && XPathSyntax.bare(path.getStart()) instanceof SlashExpression before
            && before.getStep() instanceof AxisExpression between
            && isDoubleSlash(between)
        ? before.getStart()
        : null;
  }

  /** Whether it is {@code descendant-or-self::node()}, for which {@code //} stands. */
  static boolean isDoubleSlash(AxisExpression step) {
    return step.getAxis() == AxisInfo.DESCENDANT_OR_SELF && step.getNodeTest() == null;
  }

  static boolean goesUp(AxisExpression step) {
    int axis = step.getAxis();
    return axis == AxisInfo.PARENT
        || axis == AxisInfo.ANCESTOR
        || axis == AxisInfo.ANCESTOR_OR_SELF;
  }

  static boolean selectsElements(AxisExpression step) {
    NodeTest test = step.getNodeTest();
    return test != null && test.asXNodeTest(Sandbox.INSTANCE).getUType().equals(UType.ELEMENT);
  }

  /** Whether it is {@code text()}, with or without predicates. */
  static boolean isText(Expression step) {
    return withoutPredicates(step) instanceof AxisExpression child
        && child.getAxis() == AxisInfo.CHILD
        && child.getNodeTest() != null
        && child.getNodeTest().getUType().equals(UType.TEXT);
  }

  static boolean isAttribute(@Nullable Expression step) {
    return step instanceof AxisExpression axis && axis.getAxis() == AxisInfo.ATTRIBUTE;
  }

  private static Expression withoutPredicates(Expression step) {
    return step instanceof FilterExpression filter ? withoutPredicates(filter.getBase()) : step;
  }

  /** The elements that a step needs, narrowed by what its first predicate asks of an attribute. */
  static ElementTest elementTest(AxisExpression step, @Nullable Expression predicate) {
    String name = requireNonNullElse(XPathSyntax.writtenName(step), ElementTest.ANY_NAME);
    // A predicate that counts also depends on the elements that it turns down.
    int counts = StaticProperty.DEPENDS_ON_POSITION | StaticProperty.DEPENDS_ON_LAST;
    return predicate == null || (predicate.getDependencies() & counts) != 0
        ? ElementTest.named(name)
        : narrowed(name, predicate);
  }

  private static ElementTest narrowed(String name, Expression predicate) {
    if (predicate instanceof AndExpression both) {
      ElementTest first = narrowed(name, both.getLhsExpression());
      return first.attribute().isEmpty() ? narrowed(name, both.getRhsExpression()) : first;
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
        isAttribute(subject) ? XPathSyntax.writtenName((AxisExpression) subject) : null;
    return attribute == null ? ElementTest.named(name) : new ElementTest(name, attribute, text);
  }
}
