package dev.weir.learn.pick;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.FieldLearner;
import dev.weir.learn.guess.FieldTypes;
import dev.weir.learn.history.Queries;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.recipe.value.Drafts;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Learns the query of one field from the elements that a user has pointed at. */
final class PickedQuery {
  private static final int OTHER_ITEMS = 24;

  private PickedQuery() {}

  /**
   * Null if no query gives all the examples.
   *
   * @param scopes all those in which the field is to work
   */
  static @Nullable JsonNode learn(String name, List<Example> examples, List<Scope> scopes) {
    Set<Scope> own = examples.stream().map(Example::scope).collect(Collectors.toSet());
    List<Scope> others =
        Spread.of(scopes.stream().filter(scope -> !own.contains(scope)).toList(), OTHER_ITEMS);
    return FieldLearner.learn(name, examples, others).query();
  }

  /** With the conversion that its texts suggest, such as {@code as: number}. */
  static JsonNode typed(JsonNode query, String name, Pointed pointed, List<Scope> scopes) {
    if (pointed.isAddress() || pointed.isHeading() || !(query instanceof ObjectNode keys)) {
      return query;
    }
    List<Scope> sample = Spread.of(scopes, 4 * OTHER_ITEMS);
    if (pointed.element().hasAttr("datetime")) {
      return Objects.requireNonNullElse(FieldTypes.asDate(keys, sample), keys);
    }
    List<String> texts =
        sample.stream()
            .flatMap(scope -> Stream.ofNullable(scope.value(keys)))
            .flatMap(value -> Json.oneOrMany(value).stream())
            .filter(value -> !Drafts.isEmpty(value))
            .map(JsonNode::asText)
            .toList();
    return FieldTypes.typed(keys, name, texts, sample);
  }

  /**
   * The new query with the other keys of the old one, such as its conversion, if they still work.
   */
  static JsonNode replacing(JsonNode old, JsonNode query, Scope example) {
    ObjectNode rest =
        Queries.withSelector(Json.oneOrMany(old).get(0), Json.object()).without("all");
    List<JsonNode> choices =
        Json.oneOrMany(query).stream()
            .<JsonNode>map(choice -> Queries.keys(choice).setAll(rest))
            .toList();
    JsonNode whole = query.isArray() ? Json.array().addAll(choices) : choices.get(0);
    return FieldTypes.works(whole, List.of(example)) ? whole : query;
  }
}
