package dev.weir.recipe.query;

import dev.weir.document.text.PageFormat;
import dev.weir.recipe.select.MatchType;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Works out a type that a query's results have on every page. It walks the query as {@code
 * AnswerBuilder} does, with a {@link MatchType} in place of each match. {@code TypedRowsTest} holds
 * the two together.
 */
final class QueryTypes {
  private static final ValueType SAVED_FILE = savedFile();

  private QueryTypes() {}

  static ResultType of(QueryNode root) {
    return of(root, MatchType.PAGE, Map.of());
  }

  /** The node runs on {@code current}, and the nodes around it have surely kept {@code kept}. */
  private static ResultType of(QueryNode node, MatchType current, Map<String, ValueType> kept) {
    if (node.isList()) {
      // If all choices are empty, the value is one of theirs, such as "" or [].
      return node.choices().stream()
          .map(choice -> of(choice, current, kept))
          .reduce(ResultType::or)
          .orElseThrow();
    }
    MatchType match = matches(node, current, kept);
    Map<String, ValueType> own = named(node.keep(), match, kept);
    Map<String, ValueType> inner = new LinkedHashMap<>(kept);
    inner.putAll(own);
    ResultType one =
        node.output() instanceof NodeOutput.Follow follow
            ? of(follow.part(), MatchType.PAGE, inner)
            : new ResultType(
                node.output() instanceof NodeOutput.Value value
                    ? taken(value, match)
                    : new ValueType.Fields(named(node.fields(), match, inner)),
                Map.of());
    // A followed page replaces a kept value only if its own query matches, so both types count.
    return node.count() == QueryNode.Count.ALL
        ? new ResultType(new ValueType.ListOf(one.value()), Map.of())
        : new ResultType(one.value(), ValueType.either(own, one.keep()));
  }

  private static Map<String, ValueType> named(
      Map<String, QueryNode> nodes, MatchType current, Map<String, ValueType> kept) {
    Map<String, ValueType> types = new LinkedHashMap<>();
    nodes.forEach((name, node) -> types.put(name, of(node, current, kept).value()));
    return types;
  }

  /** The node's matches, once {@code parse} has read them. */
  private static MatchType matches(QueryNode node, MatchType current, Map<String, ValueType> kept) {
    MatchType from = current;
    PageFormat format = node.pageFormat();
    if (format != null && current.isPage()) {
      from =
          format == PageFormat.CSV
              ? MatchType.CSV_PAGE
              : format.givesJson() ? MatchType.PAGE : MatchType.PAGE_OF_TEXT;
    }
    MatchType found = node.selection().type(from, node.count() != QueryNode.Count.FIRST, kept);
    Parse parse = node.parse();
    if (parse == null || found.kind() != MatchType.Kind.OTHER) {
      return found;
    }
    if (parse.format().givesJson()) {
      return parse.onPage() ? found : MatchType.JSON;
    }
    // As markup, a day is only a text.
    return MatchType.of(
        found.taken() == Scalar.DAY || found.taken() == Scalar.TIMESTAMP
            ? Scalar.TEXT
            : found.taken());
  }

  private static ValueType taken(NodeOutput.Value value, MatchType match) {
    boolean cut = !value.changes().isEmpty();
    return switch (value.as()) {
      case PLAIN -> cut ? Scalar.TEXT : match.taken();
      case EXACT -> cut || match.isPage() ? Scalar.TEXT : match.taken();
      case TEXT, HTML, LINK, MARKDOWN, DATE -> Scalar.TEXT;
      case NUMBER -> Scalar.NUMBER;
      case INTEGER -> Scalar.INTEGER;
      case BOOLEAN -> Scalar.BOOLEAN;
      case DAY -> Scalar.DAY;
      case TIMESTAMP -> Scalar.TIMESTAMP;
      case JSON -> Scalar.JSON;
      case FILE -> SAVED_FILE;
    };
  }

  private static ValueType savedFile() {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    fields.put("path", Scalar.TEXT);
    fields.put("bytes", Scalar.INTEGER);
    fields.put("sha256", Scalar.TEXT);
    fields.put("type", Scalar.TEXT);
    return new ValueType.Fields(fields);
  }
}
