package dev.weir.learn.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.page.Scope;
import dev.weir.recipe.value.Drafts;
import java.util.List;

/** One record from before the change: a page or an item of the old copy, or an earlier result. */
public sealed interface Trace {
  /** What a query for one value gave here. */
  Reading read(ObjectNode query);

  /** The records that a query's selector matched here. */
  List<Trace> items(JsonNode query);

  /** The trace for the field with this name. */
  Trace field(String name);

  /** What the record holds, for finding it again. */
  Match content();

  /** A place on the old copy, where any query can be run. */
  record Seen(Scope scope) implements Trace {
    @Override
    public Reading read(ObjectNode query) {
      return Reading.of(scope, query);
    }

    @Override
    public List<Trace> items(JsonNode query) {
      return History.matches(scope, query).stream().<Trace>map(Seen::new).toList();
    }

    @Override
    public Trace field(String name) {
      return this;
    }

    @Override
    public Match content() {
      return scope.match();
    }
  }

  /**
   * A part of an earlier result, which answers only the query that gave it.
   *
   * @param value missing if the result does not have this part
   * @param typed false if a list or an object may be written as text, as in a cell of a CSV file
   */
  record Stored(JsonNode value, boolean typed) implements Trace {
    @Override
    public Reading read(ObjectNode query) {
      return Reading.stored(value, query);
    }

    @Override
    public List<Trace> items(JsonNode query) {
      List<JsonNode> items = Queries.isList(query) ? Json.oneOrMany(parsed()) : List.of(parsed());
      return items.stream()
          .filter(item -> !item.isMissingNode() && !Drafts.isEmpty(item))
          .<Trace>map(item -> new Stored(item, typed))
          .toList();
    }

    @Override
    public Trace field(String name) {
      return new Stored(parsed().path(name), typed);
    }

    @Override
    public Match content() {
      return new Match.Value(parsed());
    }

    private JsonNode parsed() {
      if (typed || !(value.asText().startsWith("[") || value.asText().startsWith("{"))) {
        return value;
      }
      try {
        return Json.MAPPER.readTree(value.asText());
      } catch (JsonProcessingException onlyText) {
        return value;
      }
    }
  }
}
