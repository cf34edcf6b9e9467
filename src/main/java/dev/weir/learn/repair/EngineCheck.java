package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.limit.Deadline;
import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.query.Query;
import java.util.List;

/** Checks a change with the engine as a run uses it, on the page's bytes. */
final class EngineCheck {
  private static final List<String> READING = List.of("parse", "sheet", "entry", "charset");

  private EngineCheck() {}

  /** Whether the recipe is valid, apart from its {@code output}, which a repair never changes. */
  static boolean isValid(JsonNode recipe) {
    try {
      Query.compile(recipe.isObject() ? Queries.keys(recipe).without(OutputSpec.KEY) : recipe, "");
      return true;
    } catch (Fault invalid) {
      return false;
    }
  }

  /** Whether the query at the finding's place in the mended recipe gives what the finding says. */
  static boolean confirms(JsonNode recipe, JsonPointer part, Finding finding, Sample page) {
    JsonNode sample = finding.verdict().sample();
    if (sample == null) {
      return true;
    }
    JsonPointer path =
        JsonPointer.compile(finding.at().path().toString().substring(part.toString().length()));
    try {
      return page.results(alone(recipe.at(part), path)).stream()
          .anyMatch(result -> holds(result, sample));
    } catch (Fault failed) {
      Deadline.current().check();
      return false;
    }
  }

  /** The query with nothing but the way to one part of it, so that it needs no other page. */
  private static ObjectNode alone(JsonNode query, JsonPointer path) {
    if (query.isArray()) {
      return alone(query.get(path.getMatchingIndex()), path.tail());
    }
    ObjectNode alone = path.matches() ? Queries.value(query) : Queries.selector(query);
    alone.setAll(Queries.keys(query).retain(READING));
    if (!path.matches()) {
      JsonNode part =
          query.path(path.getMatchingProperty()).path(path.tail().getMatchingProperty());
      alone.setAll(Queries.keys(query).retain("without"));
      alone.putObject("fields").set("part", alone(part, path.tail().tail()));
    }
    return Queries.isList(query) ? alone.put("all", true) : alone;
  }

  private static boolean holds(JsonNode result, JsonNode sample) {
    return result.equals(sample) || result.valueStream().anyMatch(part -> holds(part, sample));
  }
}
