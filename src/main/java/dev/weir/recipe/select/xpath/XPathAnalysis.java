package dev.weir.recipe.select.xpath;

import static java.util.Objects.requireNonNullElse;

import dev.weir.document.partial.Descent;
import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Footprint;
import dev.weir.document.partial.NodeSet;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import net.sf.saxon.expr.Assignation;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Binding;
import net.sf.saxon.expr.BooleanExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.VariableReference;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.functions.hof.UserFunctionReference;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.om.FunctionItem;
import org.jspecify.annotations.Nullable;

/**
 * Works out the {@link Footprint} of a parsed XPath. Each step asks for the elements that it may
 * match, and whatever else is given a node counts as reading all of it. What is not understood may
 * read anything.
 */
final class XPathAnalysis {
  /** Functions that need no more of a node than its name, or that it is there. */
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

  /** Functions that read the attributes of a node and of its ancestors, and no content. */
  private static final Set<String> INHERITED = Set.of("lang", "base-uri", "namespace-uri");

  /** Functions that also read the namespaces which ancestors declare. */
  private static final Set<String> OF_NAMESPACES = Set.of("node-name", "deep-equal");

  /** Functions that can reach any node of the page. */
  private static final Set<String> PAGE_WIDE =
      Set.of("root", "id", "idref", "element-with-id", "path", "generate-id", "document-uri");

  private final IdentityHashMap<Binding, NodeSet> variables = new IdentityHashMap<>();
  private final Footprint footprint;

  private XPathAnalysis(Footprint footprint) {
    this.footprint = footprint;
  }

  /** Notes what the expression reads when it starts from these nodes, and describes its result. */
  static NodeSet of(Expression expression, NodeSet from, Footprint footprint) {
    XPathAnalysis analysis = new XPathAnalysis(footprint);
    Expression path = PathShapes.decidingPath(expression);
    if (path == null) {
      return analysis.walk(expression, from);
    }
    NodeSet nodes = analysis.walk(path, from);
    return analysis.apply(expression, nodes).withDescent(nodes.descend(Descent::notStreaming));
  }

  /** What a predicate reads, with the node that it tests as the item. */
  static Footprint ofPredicate(Expression predicate) {
    Footprint footprint = new Footprint();
    new XPathAnalysis(footprint).walk(predicate, NodeSet.DOCUMENT.asItem());
    return footprint;
  }

  private NodeSet walk(Expression whole, NodeSet from) {
    Expression expression = XPathSyntax.bare(whole);
    if (expression instanceof ContextItemExpression) {
      return from;
    } else if (expression instanceof RootExpression) {
      return from.equals(NodeSet.DOCUMENT) ? from : footprint.findDocument();
    } else if (expression instanceof AxisExpression step) {
      return step(step, null, from);
    } else if (expression instanceof SlashExpression path) {
      return path(path, from);
    } else if (expression instanceof FilterExpression filter) {
      return filter(filter, from);
    } else if (expression instanceof ForEach map) {
      NodeSet each = walk(map.getSelectExpression(), from);
      return walk(map.getActionExpression(), each).withDescent(null);
    } else if (expression instanceof Assignation binding) {
      variables.put(binding, walk(binding.getSequence(), from));
      return walk(binding.getAction(), from).withDescent(null);
    } else if (expression instanceof VariableReference variable) {
      return variables.getOrDefault(variable.getBinding(), NodeSet.VALUE);
    }
    return operation(expression, from);
  }

  private NodeSet path(SlashExpression path, NodeSet from) {
    Expression outer = PathShapes.beforeDoubleSlash(path);
    NodeSet start = walk(requireNonNullElse(outer, path.getStart()), from);
    if (outer != null) {
      // In a//b, the nodes between need no asking for: those that hold a b are built.
      footprint.lookInto(start.depth());
    }
    return walk(path.getStep(), start);
  }

  private NodeSet step(AxisExpression step, @Nullable Expression predicate, NodeSet from) {
    int axis = step.getAxis();
    if (axis == AxisInfo.SELF) {
      return from.withDescent(null);
    } else if (axis == AxisInfo.ATTRIBUTE) {
      return footprint
          .readAttribute(from, XPathSyntax.writtenName(step))
          .withDescent(from.descend(Descent::toLeaf));
    }
    int depth = depthAfter(step, from.depth());
    Descent descent = from.descend(before -> descentAfter(step, before));
    if (PathShapes.selectsElements(step) || PathShapes.goesUp(step)) {
      return footprint.find(PathShapes.elementTest(step, predicate), depth).withDescent(descent);
    }
    // Texts and comments are built only within an element that is built whole.
    if (AxisInfo.isSubtreeAxis[axis]) {
      footprint.buildWhole(from.elements());
    } else {
      footprint.buildAll();
    }
    return new NodeSet(Set.of(), depth, descent);
  }

  /** Notes the node within which a step searches, and gives the least depth of what it finds. */
  private int depthAfter(AxisExpression step, int depth) {
    int axis = step.getAxis();
    if (PathShapes.goesUp(step)) {
      return axis == AxisInfo.PARENT ? depth - 1 : NodeSet.ABOVE;
    } else if (axis == AxisInfo.CHILD && depth == NodeSet.TOP && XPathSyntax.nameOf(step) != null) {
      return NodeSet.ABOVE; // As in /feed/@lang: the root element is an ancestor of every item.
    }
    int searched =
        switch (axis) {
          case AxisInfo.CHILD, AxisInfo.DESCENDANT, AxisInfo.DESCENDANT_OR_SELF -> depth;
          case AxisInfo.FOLLOWING_SIBLING, AxisInfo.PRECEDING_SIBLING -> depth - 1;
          default -> NodeSet.ABOVE;
        };
    footprint.lookInto(searched);
    return axis == AxisInfo.DESCENDANT_OR_SELF ? searched : searched + 1;
  }

  private static @Nullable Descent descentAfter(AxisExpression step, Descent before) {
    boolean down = step.getAxis() == AxisInfo.CHILD || step.getAxis() == AxisInfo.DESCENDANT;
    if (PathShapes.isDoubleSlash(step) || (down && PathShapes.selectsElements(step))) {
      return before.toElements(
          requireNonNullElse(XPathSyntax.writtenName(step), ElementTest.ANY_NAME));
    }
    return PathShapes.isText(step) ? before.toLeaf() : null;
  }

  private NodeSet filter(FilterExpression filter, NodeSet from) {
    NodeSet base =
        filter.getBase() instanceof AxisExpression step
            ? step(step, filter.getFilter(), from)
            : walk(filter.getBase(), from);
    walk(filter.getFilter(), base.withDescent(null));
    return base.withDescent(base.descend(before -> descentAfter(filter, before)));
  }

  private static @Nullable Descent descentAfter(FilterExpression filter, Descent before) {
    Footprint predicate = ofPredicate(filter.getFilter());
    if (before.names().isEmpty()
        || predicate.looksUp()
        || !predicate.staysInside()
        || (filter.getFilter().getDependencies() & StaticProperty.DEPENDS_ON_LAST) != 0) {
      return null;
    }
    Descent after = predicate.readsContent() ? before.testingContent() : before;
    // XPath.startTagTest can drop a text step only together with its own predicates.
    boolean streams =
        !filter.isPositional(Sandbox.INSTANCE.getTypeHierarchy())
            && (before.end() != Descent.End.LEAF || filter.getBase() instanceof AxisExpression);
    return streams ? after : after.notStreaming();
  }

  /** A function call, an operator, a literal or anything else. */
  private NodeSet operation(Expression expression, NodeSet from) {
    List<NodeSet> given = new ArrayList<>();
    if ((expression.getIntrinsicDependencies() & StaticProperty.DEPENDS_ON_FOCUS) != 0) {
      given.add(from);
    }
    for (Operand operand : expression.operands()) {
      if (!operand.hasSameFocus()) {
        footprint.readAnything();
      }
      given.add(walk(operand.getChildExpression(), from));
    }
    return apply(expression, given.stream().reduce(NodeSet::or).orElse(NodeSet.VALUE));
  }

  /** Notes what an operation reads of the nodes that it is given. It may return any of them. */
  private NodeSet apply(Expression operation, NodeSet given) {
    String function = XPathSyntax.called(operation);
    if (PAGE_WIDE.contains(function)
        || operation instanceof UserFunctionReference
        || (operation instanceof Literal literal
            && literal.getGroundedValue().head() instanceof FunctionItem)) {
      footprint.readAnything();
    } else if (OF_NAMESPACES.contains(function)) {
      footprint.buildAll();
    }
    if (operation instanceof VennExpression sets) {
      footprint.lookInto(given.depth());
      return sets.getOperator() == OperatorSymbol.UNION ? given : given.withDescent(null);
    } else if (function.equals("reverse")) {
      return given.withDescent(null); // The parser wraps each step of a reverse axis in this call.
    } else if (INHERITED.contains(function)) {
      footprint.readAttribute(footprint.find(ElementTest.ANY, NodeSet.ABOVE), null);
      return NodeSet.VALUE;
    }
    return SHALLOW.contains(function) || operation instanceof BooleanExpression
        ? NodeSet.VALUE
        : footprint.read(given);
  }
}
