package dev.weir.learn.page;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.event.Fault;
import dev.weir.event.answer.Problem;
import dev.weir.limit.Deadline;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Where a query starts: a whole page, or one item on it, which is an element or a JSON value. */
public record Scope(Sample page, Match match) {
  public Scope at(Element element) {
    return at(new Match.Markup(element));
  }

  public Scope at(Match item) {
    return new Scope(page, item);
  }

  /** The document or the item's element, or null for JSON. */
  public @Nullable Element element() {
    if (match instanceof Match.Whole) {
      return page.format().givesJson() ? null : page.tree();
    }
    return match instanceof Match.Markup markup && markup.node() instanceof Element item
        ? item
        : null;
  }

  /** The page's or the item's JSON, or null for markup. */
  public @Nullable JsonNode json() {
    if (match instanceof Match.Whole) {
      return page.format().givesJson() ? page.json() : null;
    }
    return match instanceof Match.Value value ? value.json() : null;
  }

  /** All that the query's selector matches, as under {@code all}; nothing if the query fails. */
  public List<Match> matches(JsonNode query) {
    List<Match> matches = attempt(query, valid -> page.open().matches(valid, match, true));
    return matches == null ? List.of() : matches;
  }

  /**
   * What the query gives, which is JSON's null if it matches nothing.
   *
   * @return null if the query is invalid, has a problem, or gives other than one value
   */
  public @Nullable JsonNode value(JsonNode query) {
    List<Found> found = attempt(query, valid -> page.open().run(valid, match));
    if (found == null) {
      return null;
    }
    List<Problem> problems = new ArrayList<>();
    List<JsonNode> values = Sample.values(found, problems);
    return values.size() == 1 && problems.isEmpty() ? values.get(0) : null;
  }

  /** All that the query finds, also its links. Throws a {@link Fault} if it fails. */
  public List<Found> run(JsonNode query) {
    return page.open().run(Query.compile(query, ""), match);
  }

  /** A query that fails is only a bad guess, unless the time for all of them is up. */
  private static <T> @Nullable T attempt(JsonNode query, Function<Query, T> work) {
    Deadline.current().check();
    try {
      return work.apply(Query.compile(query, ""));
    } catch (Fault | StackOverflowError e) {
      Deadline.current().check();
      return null;
    }
  }
}
