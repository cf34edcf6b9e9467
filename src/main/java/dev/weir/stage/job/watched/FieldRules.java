package dev.weir.stage.job.watched;

import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import java.util.ArrayList;
import java.util.List;

/**
 * What a watch must know of its query's fields. A field is named by its path with no list indexes,
 * such as {@code offers[].price}; the whole value is {@code ""}.
 *
 * @param optional the fields with {@code required: false}
 * @param leaves the fields that one selector fills. Whatever lies within them is the page's own
 *     JSON
 */
public record FieldRules(List<String> optional, List<String> leaves) {
  public static final FieldRules NONE = new FieldRules(List.of(), List.of());

  /** The fields that the watch ignores are optional, with all that they hold. */
  public static FieldRules of(Query query, List<String> ignored) {
    FieldRules rules = new FieldRules(new ArrayList<>(ignored), new ArrayList<>(ignored));
    rules.add(query.root(), "");
    return rules;
  }

  /** The path of an object's field. */
  public static String child(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }

  private void add(QueryNode node, String field) {
    if (node.isList()) {
      node.choices().forEach(choice -> add(choice, field));
      return;
    }
    // Beside each, required is about the list of links, and not about the pages behind them.
    boolean links =
        node.count() == QueryNode.Count.EACH && node.output() instanceof NodeOutput.Follow;
    if (node.required() == QueryNode.Required.NO && !links) {
      optional.add(field);
    }
    String member = node.count() == QueryNode.Count.ALL ? field + "[]" : field;
    if (node.output() instanceof NodeOutput.Follow follow) {
      add(follow.part(), member);
    } else if (node.fields().isEmpty()) {
      leaves.add(member);
    }
    node.fields().forEach((name, part) -> add(part, child(member, name)));
  }
}
