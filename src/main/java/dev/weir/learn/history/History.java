package dev.weir.learn.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The places where a query runs now, and all the records on which it ran before. For a field of a
 * page there is one row, and for a column of a list there is a row for each item.
 */
public record History(List<Row> rows, List<Trace> traces) {
  /** More rows than these tell nothing new about a list. */
  private static final int MOST_ROWS = 200;

  /**
   * A page or an item as it is now.
   *
   * @param then the same record before the change, if it was there and can be told
   */
  public record Row(Scope now, @Nullable Trace then) {}

  /** What a query's selector matches: all of it for a list, and else the first. */
  public static List<Scope> matches(Scope scope, JsonNode query) {
    ObjectNode selector = Queries.selector(query);
    Stream<Match> matches =
        Queries.isList(query)
            ? scope.matches(selector).stream()
            : Stream.ofNullable(Reading.first(scope, selector));
    return matches.filter(match -> !(match instanceof Match.Unreadable)).map(scope::at).toList();
  }

  /** The old copy, or null if there are only earlier results. */
  public @Nullable Sample copy() {
    return traces.stream()
        .flatMap(
            trace ->
                trace instanceof Trace.Seen seen ? Stream.of(seen.scope().page()) : Stream.empty())
        .findFirst()
        .orElse(null);
  }

  public History field(String name) {
    return map(trace -> trace.field(name));
  }

  /** This history with each of its traces changed. */
  public History map(UnaryOperator<Trace> change) {
    return new History(
        rows.stream()
            .map(row -> new Row(row.now(), row.then() == null ? null : change.apply(row.then())))
            .toList(),
        traces.stream().map(change).toList());
  }

  /** The history of the items that one query matched before, and that another matches now. */
  public History items(JsonNode before, JsonNode now) {
    List<Row> items = new ArrayList<>();
    for (Row row : rows) {
      List<Scope> found = matches(row.now(), now);
      List<Trace> old = row.then() == null ? List.of() : row.then().items(before);
      if (Queries.isList(now)) {
        Map<Integer, Trace> same =
            new Survivors(old).among(found.stream().map(Scope::match).toList());
        for (int i = 0; i < found.size(); i++) {
          items.add(new Row(found.get(i), same.get(i)));
        }
      } else {
        found.forEach(item -> items.add(new Row(item, old.isEmpty() ? null : old.get(0))));
      }
    }
    List<Trace> old = traces.stream().flatMap(trace -> trace.items(before).stream()).toList();
    return new History(Spread.of(items, MOST_ROWS), Spread.of(old, MOST_ROWS));
  }
}
