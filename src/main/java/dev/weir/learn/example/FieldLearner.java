package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.example.Ways.Way;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.Names;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Learns the query for one value, or for one list of plain values. It writes the queries that may
 * give the first examples, and tries them on all, the cheapest first. So each further example can
 * only narrow the choice. If no one query serves, {@link Combinations} joins several.
 */
public final class FieldLearner {
  private static final int MOST_TRIED = 700;
  private static final int EXAMPLES_SEARCHED = 4;
  private static final int MEMBERS_SEARCHED = 5;

  /** A query that costs more rests on a position, or on a name that a tool has made. */
  private static final double FRAGILE = 5.5;

  /** Digits under such a name are a text: their zeros count, and nobody adds them up. */
  private static final Pattern CODE =
      Pattern.compile(
          "id|sku|isbn|ean|gtin|upc|mpn|zip|postcode|postal|code|phone|tel|version|ref|name|title|model");

  private final String name;
  private final List<String> nameWords;
  private final List<Example> examples;
  private final List<Scope> others;
  private final boolean many;
  private final List<Trial> trials = new ArrayList<>();

  private FieldLearner(String name, List<Example> given, List<Scope> others) {
    this.name = name;
    this.others = others;
    nameWords = Names.words(name.substring(name.lastIndexOf('.') + 1));
    boolean isCode =
        !nameWords.isEmpty() && CODE.matcher(nameWords.get(nameWords.size() - 1)).matches();
    examples =
        given.stream()
            .map(one -> isCode ? one.with(new Wanted(one.wanted().value(), true)) : one)
            .sorted(Comparator.comparing(one -> one.wanted().isEmpty()))
            .toList();
    many = given.stream().anyMatch(one -> one.wanted().value().isArray());
  }

  public static Learning learn(String name, List<Example> examples) {
    return learn(name, examples, List.of());
  }

  /**
   * {@code others} are more items like those of the examples, in which the query should work too.
   */
  public static Learning learn(String name, List<Example> examples, List<Scope> others) {
    return new FieldLearner(name, examples, others).learn(query -> true);
  }

  /**
   * The same with an XPath from the root, by which a list's items can read the page around them.
   */
  static Learning learnXPath(String name, List<Example> examples) {
    return new FieldLearner(name, examples, List.of()).learn(query -> query.has("xpath"));
  }

  private Learning learn(Predicate<JsonNode> allowed) {
    if (examples.get(0).wanted().isEmpty()) {
      return Learning.failed(List.of(name + " is left out: no example has a value for it"));
    }
    Trial best = null;
    double bestCost = Double.POSITIVE_INFINITY;
    for (Way way : guesses(allowed)) {
      if (way.query().cost() >= bestCost) {
        break;
      }
      Trial trial = Trial.of(way, examples);
      trials.add(trial);
      double cost = way.query().cost() + trial.misfit();
      cost += cost < bestCost ? doubt(trial) : 0;
      if (cost < bestCost) {
        best = trial;
        bestCost = cost;
      }
    }
    Combinations.Joined joined =
        new Combinations(examples, trials, this::doubt).cheaperThan(bestCost);
    if (joined != null) {
      return learned(joined.query(), joined.cost(), joined.first());
    }
    return best == null
        ? Learning.failed(Mismatch.explain(name, examples))
        : learned(best.query(), bestCost, best);
  }

  private List<Way> guesses(Predicate<JsonNode> allowed) {
    Set<String> shared = sharedWords();
    boolean wantsXPaths = many || !allowed.test(Json.object());
    Map<JsonNode, Way> ways = new LinkedHashMap<>();
    for (Example example : Spread.of(examples, EXAMPLES_SEARCHED)) {
      for (Wanted member : Spread.of(example.wanted().members(), MEMBERS_SEARCHED)) {
        Example one = example.with(member);
        Ways.guesses(one, Find.all(one), shared, wantsXPaths)
            .filter(way -> allowed.test(way.query().query()))
            .map(way -> new Way(way.spot(), adapted(way.query())))
            .forEach(
                way ->
                    ways.merge(
                        way.query().query(),
                        way,
                        (a, b) -> a.query().cost() <= b.query().cost() ? a : b));
      }
    }
    return ways.values().stream()
        .sorted(Comparator.comparingDouble(way -> way.query().cost()))
        .limit(MOST_TRIED)
        .toList();
  }

  /** A selector that has a word of the field's name is more likely to be meant. */
  private Candidate adapted(Candidate guess) {
    String selector =
        guess
            .query()
            .valueStream()
            .map(JsonNode::asText)
            .collect(Collectors.joining(" "))
            .toLowerCase(Locale.ROOT);
    boolean named =
        nameWords.stream().anyMatch(word -> word.length() > 3 && selector.contains(word))
            && !selector.startsWith("title");
    ObjectNode query = many ? guess.query().deepCopy().put("all", true) : guess.query();
    return new Candidate(query, guess.cost() - (named ? 0.25 : 0));
  }

  /**
   * A word that stands in all of several different values, as "mpg" does, belongs to the template.
   */
  private Set<String> sharedWords() {
    List<String> texts =
        examples.stream()
            .flatMap(one -> one.wanted().members().stream())
            .map(Wanted::text)
            .distinct()
            .toList();
    return texts.size() < 2
        ? Set.of()
        : Stream.of(texts.get(0).split("[\\s\\d]+"))
            .filter(word -> word.matches("\\P{L}?\\p{L}{2,}\\P{L}?"))
            .filter(word -> texts.stream().allMatch(text -> text.contains(word)))
            .limit(2)
            .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** What speaks against a query although it is right on the examples. */
  private double doubt(Trial trial) {
    return (many ? 0 : ambiguity(trial)) + gaps(trial);
  }

  /** A selector with several matches is right only as long as the wanted one comes first. */
  private double ambiguity(Trial trial) {
    long most = 1;
    for (Example example : Spread.of(examples, EXAMPLES_SEARCHED)) {
      most =
          Math.max(
              most,
              example.scope().matches(trial.query()).stream()
                  .limit(64)
                  .map(MatchText::plain)
                  .distinct()
                  .count());
    }
    return most == 1 ? 0 : 0.6 + Math.log((double) most) / 3;
  }

  /** In the list's other items, it should find values, and not all the same one. */
  private double gaps(Trial trial) {
    if (others.isEmpty()) {
      return 0;
    }
    Set<JsonNode> distinct = new HashSet<>(trial.values());
    double missed = 0;
    for (Scope other : others) {
      JsonNode value = other.value(trial.query());
      missed += value == null ? 2 : Drafts.isEmpty(value) ? 1 : 0;
      Optional.ofNullable(value).filter(one -> !Drafts.isEmpty(one)).ifPresent(distinct::add);
    }
    return 1.2 * missed / others.size() + (distinct.size() == 1 ? 0.8 : 0);
  }

  private Learning learned(JsonNode query, double cost, Trial first) {
    List<String> notes = new ArrayList<>();
    for (Example example : examples) {
      JsonNode value = Objects.requireNonNull(example.scope().value(query));
      if (Trial.judge(example.wanted(), value) == Trial.Verdict.LOOSE) {
        notes.add(
            "%s: %s has %s for your %s"
                .formatted(name, example.origin(), Wanted.show(value), example.wanted()));
      }
    }
    if (cost > FRAGILE && examples.size() < 3 && others.isEmpty()) {
      notes.add(
          name
              + ": the page gives its place no name, so check the selector on another page, or give more examples");
    }
    return new Learning(query, cost, List.of(first.way().spot()), notes, true);
  }
}
