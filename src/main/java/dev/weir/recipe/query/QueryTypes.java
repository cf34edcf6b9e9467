package dev.weir.recipe.query;

import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.LinkedHashMap;
import java.util.Map;

/** Works out the type of a query's results. */
final class QueryTypes {
  private QueryTypes() {}

  static ResultType of(QueryNode node) {
    if (node.isList()) {
      return node.choices().stream().map(QueryTypes::of).reduce(ResultType::or).orElseThrow();
    }
    ResultType match =
        node.output() instanceof NodeOutput.Follow follow
            ? of(follow.part())
            : new ResultType(value(node), Map.of());
    return node.count() == QueryNode.Count.ALL
        ? new ResultType(new ValueType.ListOf(match.value()), Map.of())
        : new ResultType(match.value(), ValueType.either(named(node.keep()), match.keep()));
  }

  private static Map<String, ValueType> named(Map<String, QueryNode> nodes) {
    Map<String, ValueType> types = new LinkedHashMap<>();
    nodes.forEach((name, node) -> types.put(name, of(node).value()));
    return types;
  }

  private static ValueType value(QueryNode node) {
    if (!(node.output() instanceof NodeOutput.Value value)) {
      return new ValueType.Fields(named(node.fields()));
    }
    return switch (value.as()) {
      case NUMBER -> Scalar.NUMBER;
      case HTML, LINK, DATE, MARKDOWN -> Scalar.TEXT;
      case JSON, FILE -> Scalar.JSON;
      case TEXT, EXACT ->
          node.selection().css() != null
                  && node.selection().jsonpath() == null
                  && node.selection().finder() == null
              ? Scalar.TEXT
              : Scalar.JSON;
    };
  }
}
