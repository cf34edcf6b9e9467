package dev.weir.output;

import dev.weir.event.UserObject;
import dev.weir.input.InputException;
import dev.weir.output.database.ResultField;
import dev.weir.output.format.Columns;
import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Refuses, before the first request, a table's key that the queries show to be wrong. */
public final class KeyCheck {
  private KeyCheck() {}

  /** Refuses a key that is none of these columns. For a caller that knows all the fields. */
  public static void requireKnown(Destination destination, Columns columns) {
    Map<ResultField, String> known = columns.byField();
    known.put(ResultField.RESULT_ID, ResultField.RESULT_ID.name());
    if (destination instanceof Destination.Database database
        && database.target().key() != null
        && database.target().keyFields().stream().noneMatch(known::containsKey)) {
      String key = database.target().key();
      throw new InputException(
          "--key: the results have no field '%s'; %s"
              .formatted(
                  UserObject.shorten(key), UserObject.remedy(key, List.copyOf(known.values()))));
    }
  }

  /**
   * Refuses a key that all the items of one of these queries would share. Where only the pages can
   * tell the fields, the table finds that out from the results.
   */
  public static void requireDistinct(
      Destination destination, Columns columns, Collection<Query> queries) {
    if (!(destination instanceof Destination.Database database)) {
      return;
    }
    Map<ResultField, String> known = columns.byField();
    ResultField key =
        database.target().keyFields().stream().filter(known::containsKey).findFirst().orElse(null);
    for (Query query : queries) {
      if (key != null && query.each() && isShared(key, query)) {
        throw SharedKeyCheck.refusal(String.valueOf(database.target().key()), "");
      }
    }
  }

  private static boolean isShared(ResultField key, Query query) {
    List<QueryNode> last = lastNodes(query.root()).toList();
    if (!last.stream().allMatch(KeyCheck::namesItsFields)) {
      return false;
    }
    return key.equals(ResultField.ID)
        || (key.part() == ResultField.Part.KEEP && !query.keepNames().contains(key.name()))
        || (key.equals(ResultField.URL)
            && last.stream().anyMatch(node -> node.count() == QueryNode.Count.EACH));
  }

  /** The nodes whose values are the results'. Each page that is followed has a URL of its own. */
  private static Stream<QueryNode> lastNodes(QueryNode query) {
    return query.alternatives().stream()
        .flatMap(
            node ->
                node.output() instanceof NodeOutput.Follow follow
                        && node.count() != QueryNode.Count.ALL
                    ? lastNodes(follow.part())
                    : Stream.of(node));
  }

  /** False if the value may be an object from the page, such as a table's row or its JSON. */
  private static boolean namesItsFields(QueryNode node) {
    return !(node.output() instanceof NodeOutput.Value value)
        || (!node.selection().isSelf()
            && node.selection().jsonpath() == null
            && node.selection().finder() == null
            && value.as() != NodeOutput.As.JSON
            && value.as() != NodeOutput.As.FILE);
  }
}
