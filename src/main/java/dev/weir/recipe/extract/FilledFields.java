package dev.weir.recipe.extract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Notes which parts of a query have a value somewhere on one page, and which have none. A part with
 * {@code required: false} does not count. For one thread at a time.
 */
public final class FilledFields implements Consumer<Found> {
  private final Query query;
  private final Set<String> filled = new HashSet<>();
  private final Set<String> empty = new HashSet<>();

  public FilledFields(Query query) {
    this.query = query;
  }

  /** The parts with a value, by paths such as {@code value.price}. */
  public Set<String> filled() {
    return filled;
  }

  public boolean hasGap() {
    return filled.isEmpty() || !filled.containsAll(empty);
  }

  /** A list that loses its Next link has mostly just become shorter, so that does not count. */
  @Override
  public void accept(Found found) {
    if (found instanceof Found.Answer answer) {
      add(query.root(), "value", answer.value());
      addKept(answer.keep());
    } else if (found instanceof Found.Onward onward) {
      filled.add("link");
      addKept(onward.link().keep());
    } else if (found instanceof Found.Held) {
      filled.add("link");
    }
  }

  private void addKept(ObjectNode keep) {
    for (QueryNode choice : query.root().alternatives()) {
      choice.keep().forEach((name, part) -> add(part, "keep." + name, keep.path(name)));
    }
  }

  private void add(QueryNode node, String path, Draft draft) {
    if (draft instanceof Draft.Known known) {
      add(node, path, known.value());
    } else if (draft instanceof Draft.Fields object) {
      eachField(
          node,
          (name, part) ->
              add(part, path + "." + name, object.fields().getOrDefault(name, Drafts.NULL)));
    } else if (draft instanceof Draft.Items list) {
      list.items().forEach(item -> add(node, path, item));
    } else if (draft instanceof Draft.Paged list) {
      list.items().forEach(item -> add(node, path, item));
      note(node, path, !list.items().isEmpty());
    } else {
      // What waits for another page has at least found its link.
      note(node, path, !(draft instanceof Draft.Broken));
    }
  }

  private void add(QueryNode node, String path, JsonNode value) {
    boolean hasFields = node.alternatives().stream().anyMatch(one -> !one.fields().isEmpty());
    boolean hasValue = !value.isMissingNode() && !Drafts.isEmpty(value);
    if (!hasValue || !hasFields || value.isValueNode()) {
      note(node, path, hasValue);
    } else if (value.isArray()) {
      value.forEach(item -> add(node, path, item));
    } else {
      eachField(node, (name, part) -> add(part, path + "." + name, value.path(name)));
    }
  }

  private static void eachField(QueryNode node, BiConsumer<String, QueryNode> visitor) {
    node.alternatives().forEach(choice -> choice.fields().forEach(visitor));
  }

  private void note(QueryNode node, String path, boolean hasValue) {
    if (node.alternatives().stream().noneMatch(one -> one.required() == QueryNode.Required.NO)) {
      (hasValue ? filled : empty).add(path);
    }
  }
}
