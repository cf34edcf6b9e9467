package dev.weir.recipe.select.xpath;

import static java.util.Objects.requireNonNullElse;

import dev.weir.document.partial.Descent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.pattern.nodetest.NodeTest;
import net.sf.saxon.type.UType;
import net.sf.saxon.value.BooleanValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads a parsed XPath as a path that runs plainly downward: child and descendant steps, perhaps
 * ending in an attribute or a text, with predicates that stay within the node they test.
 */
final class DownwardPath {
  private static final Set<String> OF_FIRST_NODE =
      Set.of("string", "normalize-space", "number", "boolean");

  private final Set<String> tested = new HashSet<>();
  private final List<FilterExpression> contentFilters = new ArrayList<>();
  private final List<Operand> leaves = new ArrayList<>();
  private boolean readsRootAttributes;
  private boolean streams = true;

  /**
   * Where a path stands after some steps.
   *
   * @param names the elements that it is at, or whose attribute or text it is at
   * @param leaf it is at an attribute or a text
   * @param judged a predicate has looked into the content of the element
   */
  private record At(Set<String> names, boolean leaf, boolean judged) {}

  private DownwardPath() {}

  /** The outline, or null if the expression is no such path. */
  static @Nullable Descent of(Expression expression) {
    DownwardPath downward = new DownwardPath();
    Expression path = path(expression);
    At end = downward.walk(path, new At(Set.of(), false, false));
    if (end == null || end.names().isEmpty()) {
      return null;
    }
    return new Descent(
        end.names(),
        downward.tested,
        downward.readsRootAttributes,
        downward.streams && !isOfFirstNode(expression));
  }

  static boolean isOfFirstNode(Expression expression) {
    return OF_FIRST_NODE.contains(XPathSyntax.called(expression))
        && ((FunctionCall) expression).getArity() == 1;
  }

  /** The path whose first node decides the value: {@code //h1} for {@code string(//h1)}. */
  static Expression path(Expression expression) {
    return isOfFirstNode(expression) ? ((FunctionCall) expression).getArg(0) : expression;
  }

  /** Rewrites a path that streams, so that a start tag is enough to tell that it may match. */
  static Expression toStartTag(Expression expression) {
    DownwardPath downward = new DownwardPath();
    downward.walk(expression, new At(Set.of(), false, false));
    downward.contentFilters.forEach(
        filter -> filter.setFilter(Literal.makeLiteral(BooleanValue.TRUE)));
    downward.leaves.forEach(leaf -> leaf.setChildExpression(new ContextItemExpression()));
    return expression;
  }

  private @Nullable At walk(Expression whole, At from) {
    Expression expression = XPathSyntax.bare(whole);
    if (expression instanceof RootExpression) {
      return from.names().isEmpty() ? from : null;
    } else if (expression instanceof ContextItemExpression) {
      return from;
    } else if (expression instanceof AxisExpression step) {
      return step(step, from);
    } else if (expression instanceof SlashExpression path) {
      At start = walk(path.getStart(), from);
      At end = start == null ? null : walk(path.getStep(), start);
      if (end != null && end.leaf() && isText(path.getStep())) {
        leaves.add(path.getRhs());
      }
      return end;
    } else if (expression instanceof FilterExpression filter) {
      At base = walk(filter.getBase(), from);
      return base == null ? null : filter(filter, base);
    } else if (expression instanceof VennExpression union
        && union.getOperator() == OperatorSymbol.UNION) {
      At left = walk(union.getLhsExpression(), from);
      At right = walk(union.getRhsExpression(), from);
      if (left == null
          || right == null
          || left.leaf() != right.leaf()
          || left.names().isEmpty()
          || right.names().isEmpty()) {
        return null;
      }
      streams &= !left.leaf();
      Set<String> names = new HashSet<>(left.names());
      names.addAll(right.names());
      return new At(names, left.leaf(), left.judged() || right.judged());
    }
    return null;
  }

  private static boolean isText(Expression step) {
    return step instanceof FilterExpression filter
        ? isText(filter.getBase())
        : step instanceof AxisExpression axis
            && axis.getNodeTest() != null
            && axis.getNodeTest().getUType().equals(UType.TEXT);
  }

  private @Nullable At step(AxisExpression step, At from) {
    int axis = step.getAxis();
    NodeTest test = step.getNodeTest();
    if (from.leaf()) {
      return null;
    }
    if (axis == AxisInfo.ATTRIBUTE || (axis == AxisInfo.CHILD && isText(step))) {
      readsRootAttributes |= axis == AxisInfo.ATTRIBUTE && mayBeRoot(from);
      streams &= !from.names().contains(Descent.ANY);
      return new At(from.names(), true, from.judged());
    }
    // An ancestor's content is gone by the time that its items come.
    streams &= !from.judged();
    if (axis == AxisInfo.DESCENDANT_OR_SELF && test == null) {
      return new At(Set.of(Descent.ANY), false, false);
    }
    if ((axis != AxisInfo.CHILD && axis != AxisInfo.DESCENDANT) || !selectsElements(test)) {
      return null;
    }
    String written = requireNonNullElse(XPathSyntax.writtenName(step), Descent.ANY);
    // In HTML, it finds the name in lower case.
    return new At(Set.copyOf(List.of(written, written.toLowerCase(Locale.ROOT))), false, false);
  }

  static boolean selectsElements(@Nullable NodeTest test) {
    return test != null && test.asXNodeTest(Sandbox.INSTANCE).getUType().equals(UType.ELEMENT);
  }

  private @Nullable At filter(FilterExpression filter, At base) {
    Expression predicate = filter.getFilter();
    if (base.names().isEmpty()
        || new XPathReach(false).of(predicate, XPathReach.ITEM) < XPathReach.ITEM
        || (predicate.getDependencies() & StaticProperty.DEPENDS_ON_LAST) != 0) {
      return null;
    }
    streams &= !filter.isPositional(Sandbox.INSTANCE.getTypeHierarchy());
    if (base.leaf()) {
      // Only a text step can be dropped from the start-tag test, together with its own predicates.
      streams &= filter.getBase() instanceof AxisExpression;
      return base;
    }
    readsRootAttributes |= mayBeRoot(base);
    if (readsStartTagOnly(predicate)) {
      return base;
    }
    tested.addAll(base.names());
    contentFilters.add(filter);
    return new At(base.names(), false, true);
  }

  /** An ancestor is a node of which only the start tag is known, so the same reckoning serves. */
  private static boolean readsStartTagOnly(Expression predicate) {
    return new XPathReach(true).of(predicate, XPathReach.ANCESTOR) >= XPathReach.ITEM;
  }

  private static boolean mayBeRoot(At at) {
    return Stream.of(Descent.ANY, "html", "body").anyMatch(at.names()::contains);
  }
}
