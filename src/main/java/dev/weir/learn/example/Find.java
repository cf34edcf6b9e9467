package dev.weir.learn.example;

import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.spot.Spot;
import dev.weir.learn.spot.Spots;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/**
 * A spot that holds a wanted value.
 *
 * @param readings the keys, such as {@code regex} and {@code as}, that make the value of what the
 *     spot holds. Each has been tried on it, and the cheapest is first
 */
public record Find(Spot spot, List<Candidate> readings) {
  private static final int MOST = 20;

  /** Only a text with a number or a date in it needs the engine, to see whether it reads it. */
  private static final int MOST_TRIED = 200;

  /** The best few spots that hold one value, which is no list. */
  public static List<Find> all(Example example) {
    Readings readings = new Readings(example);
    List<Find> finds = new ArrayList<>();
    List<Spot> likely = new ArrayList<>();
    for (Spot spot : Spots.in(example.scope())) {
      Deadline.current().tick();
      if (example.places().test(spot) && readings.mayRead(spot)) {
        likely.add(spot);
      }
    }
    // The shortest texts have the least around the value.
    likely.sort(Comparator.comparingInt(Spot::length));
    for (Spot spot : likely.subList(0, Math.min(MOST_TRIED, likely.size()))) {
      List<Candidate> tried = readings.of(spot);
      if (!tried.isEmpty()) {
        finds.add(new Find(spot, tried));
      }
    }
    IdentityHashMap<Find, Double> costs = new IdentityHashMap<>();
    finds.forEach(find -> costs.put(find, find.cost() + find.vagueness()));
    return finds.stream().sorted(Comparator.comparing(costs::get)).limit(MOST).toList();
  }

  private double cost() {
    return spot.cost() + readings.get(0).cost();
  }

  /** A quick guess at the cost of its selectors. */
  private double vagueness() {
    Element element = spot.element();
    return element == null ? 0 : CssSteps.of(element).get(0).cost() / 6;
  }

  /** Each of these selectors of the spot with each of its readings. */
  Stream<Candidate> queries(List<Candidate> selectors) {
    double own = spot.cost();
    return selectors.stream()
        .flatMap(selector -> readings.stream().map(reading -> selector.with(reading).plus(own)));
  }
}
