package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.field.Verdict;
import dev.weir.learn.history.Queries;
import java.util.List;
import java.util.stream.Stream;

/** A query as it should be now, with the findings on it and on the queries within it. */
record Outcome(JsonNode query, List<Finding> findings) {
  /** The outcome for a query with nothing in it to judge apart. */
  static Outcome of(RecipePlace at, JsonNode old, Verdict verdict) {
    JsonNode query = verdict.kind() == Verdict.Kind.MENDED ? verdict.query() : old;
    return new Outcome(query, List.of(new Finding(at, old, verdict)));
  }

  /** This outcome, with that of the query at a path within its own. */
  Outcome with(JsonPointer path, Outcome part) {
    return new Outcome(
        Queries.replace(query, path, part.query),
        Stream.concat(findings.stream(), part.findings.stream()).toList());
  }

  boolean has(Verdict.Kind kind) {
    return findings.stream().anyMatch(finding -> finding.is(kind));
  }
}
