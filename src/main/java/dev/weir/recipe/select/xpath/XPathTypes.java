package dev.weir.recipe.select.xpath;

import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.saxon.expr.ArithmeticExpression;
import net.sf.saxon.expr.Assignation;
import net.sf.saxon.expr.Atomizer;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.SingleItemFilter;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.UnaryExpression;
import net.sf.saxon.expr.VariableReference;
import net.sf.saxon.expr.instruct.Block;
import net.sf.saxon.expr.instruct.Choose;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.functions.IntegratedFunctionCall;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.sxpath.XPathVariable;
import net.sf.saxon.type.UType;
import net.sf.saxon.type.coercion.SequenceCoercer;
import net.sf.saxon.value.Int64Value;
import net.sf.saxon.value.SequenceType;

/**
 * The type of the JSON that {@link XPathValues} makes of an expression's items. It starts from
 * Saxon's static type, and narrows that where it can. Saxon does not know that the nodes of a page
 * hold only text, so to it {@code @price * 2} may be a duration. And its integers have no bound.
 */
final class XPathTypes {
  /** What an item may be. */
  private enum Kind {
    /** A node or its text, which arithmetic reads as a double. */
    UNTYPED(UType.XNODE.union(UType.UNTYPED_ATOMIC), Scalar.TEXT),
    STRING(UType.STRING, Scalar.TEXT),
    /** A date, a duration or the like. */
    OTHER_ATOM(
        UType.ANY_ATOMIC.except(
            UType.NUMERIC.union(UType.BOOLEAN).union(UType.STRING).union(UType.UNTYPED_ATOMIC)),
        Scalar.TEXT),
    BOOLEAN(UType.BOOLEAN, Scalar.BOOLEAN),
    LONG(UType.DECIMAL, Scalar.INTEGER),
    DECIMAL(UType.DECIMAL, Scalar.NUMBER),
    DOUBLE(UType.DOUBLE.union(UType.FLOAT), Scalar.DOUBLE),
    CONTAINER(UType.FUNCTION, Scalar.JSON);

    @SuppressWarnings("ImmutableEnumChecker") // A UType is only a set of bits.
    private final UType inSaxon;

    private final Scalar inJson;

    Kind(UType inSaxon, Scalar inJson) {
      this.inSaxon = inSaxon;
      this.inJson = inJson;
    }
  }

  private static final Set<Kind> READ_AS_DOUBLE = Set.of(Kind.UNTYPED, Kind.DOUBLE);
  private static final Set<String> COUNTS =
      Set.of("count", "string-length", "position", "last", "index-of");
  private static final Set<String> AGGREGATES = Set.of("sum", "avg", "min", "max");

  /** These give some of the items of their first argument. */
  private static final Set<String> SELECTIONS =
      Set.of("distinct-values", "reverse", "sort", "subsequence", "head", "tail", "data");

  /** Without it, variables that each use the last one twice would take exponential time. */
  private final IdentityHashMap<Expression, Set<Kind>> known = new IdentityHashMap<>();

  private XPathTypes() {}

  /** For an expression that Saxon has checked. Empty if it never has an item. */
  static Optional<ValueType> of(Expression expression) {
    return new XPathTypes()
        .kinds(expression).stream().<ValueType>map(kind -> kind.inJson).reduce(ValueType::or);
  }

  private Set<Kind> kinds(Expression expression) {
    Set<Kind> kinds = known.get(expression);
    if (kinds == null) {
      kinds = kinds(expression.getItemType().getUType());
      if (kinds.size() > 1) {
        kinds.retainAll(narrowed(XPathSyntax.bare(expression), kinds));
      }
      known.put(expression, kinds);
    }
    return kinds;
  }

  /** A map or an array counts as anything, since it may be taken apart later. */
  private static Set<Kind> kinds(UType type) {
    Set<Kind> kinds = EnumSet.allOf(Kind.class);
    if (UType.XNODE.union(UType.ANY_ATOMIC).subsumes(type)) {
      kinds.removeIf(kind -> !kind.inSaxon.overlaps(type));
    }
    return kinds;
  }

  private Set<Kind> narrowed(Expression expression, Set<Kind> stated) {
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    List<Expression> parts = passedOn(expression);
    if (!parts.isEmpty()) {
      parts.forEach(part -> kinds.addAll(kinds(part)));
    } else if (expression instanceof Literal literal) {
      for (Item item : literal.getGroundedValue().asIterable()) {
        kinds.addAll(item instanceof Int64Value ? Set.of(Kind.LONG) : kinds(UType.getUType(item)));
      }
    } else if (expression instanceof IntegratedFunctionCall call) {
      SequenceType result = call.getFunction().getDefinition().getResultType(new SequenceType[0]);
      return kinds(result.getPrimaryType().getUType());
    } else if (expression instanceof VariableReference reference
        && reference.getBinding() instanceof XPathVariable own) {
      String name = own.getVariableQName().getLocalPart();
      return name.equals("url")
          ? Set.of(Kind.STRING)
          : name.equals("status") ? Set.of(Kind.LONG) : stated;
    } else if (COUNTS.contains(standardFunction(expression))) {
      return Set.of(Kind.LONG);
    } else {
      return stated.contains(Kind.DOUBLE) && givesDouble(expression) ? Set.of(Kind.DOUBLE) : stated;
    }
    return kinds;
  }

  /** The parts from which it takes all its items; none if it makes its own. */
  private static List<Expression> passedOn(Expression expression) {
    List<Expression> parts = new ArrayList<>();
    if (expression instanceof BoundedSequence
        || expression instanceof SingleItemFilter
        || expression instanceof Atomizer
        // To any narrower type, it would convert them.
        || (expression instanceof SequenceCoercer
            && expression.getItemType().getUType().subsumes(UType.ANY_ATOMIC))) {
      parts.add(((UnaryExpression) expression).getBaseExpression());
    } else if (expression instanceof FilterExpression filter) {
      parts.add(filter.getBase());
    } else if (expression instanceof SlashExpression path) {
      parts.add(path.getStep());
    } else if (expression instanceof ForEach loop) {
      parts.add(loop.getAction());
    } else if (expression instanceof Assignation binding) {
      parts.add(binding.getAction());
    } else if (expression instanceof VariableReference reference
        && reference.getBinding() instanceof Assignation binding) {
      parts.add(binding.getSequence());
    } else if (expression instanceof Choose choice) {
      choice.actions().forEach(action -> parts.add(action.getChildExpression()));
    } else if (expression instanceof Block sequence) {
      sequence.operands().forEach(member -> parts.add(member.getChildExpression()));
    } else if (SELECTIONS.contains(standardFunction(expression))
        && ((FunctionCall) expression).getArity() > 0) {
      parts.add(((FunctionCall) expression).getArg(0));
    }
    return parts;
  }

  private boolean givesDouble(Expression expression) {
    if (expression instanceof ArithmeticExpression arithmetic) {
      Set<Kind> left = kinds(arithmetic.getLhsExpression());
      Set<Kind> right = kinds(arithmetic.getRhsExpression());
      return !left.contains(Kind.OTHER_ATOM)
          && !right.contains(Kind.OTHER_ATOM)
          && (READ_AS_DOUBLE.containsAll(left) || READ_AS_DOUBLE.containsAll(right));
    }
    // The second argument of sum is its value for no items, by default 0.
    return expression instanceof FunctionCall call
        && AGGREGATES.contains(standardFunction(call))
        && READ_AS_DOUBLE.containsAll(kinds(call.getArg(0)))
        && (call.getArity() == 1 || kinds(call.getArg(1)).equals(Set.of(Kind.LONG)));
  }

  /** Its name, or empty. The functions for arrays have some of the same names. */
  private static String standardFunction(Expression expression) {
    return expression instanceof FunctionCall call
            && call.getFunctionName() != null
            && call.getFunctionName().hasURI(NamespaceUri.FN)
        ? XPathSyntax.called(call)
        : "";
  }
}
