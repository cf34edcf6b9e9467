package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.example.Ways.Way;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.Names;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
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
import org.jsoup.nodes.Element;

/**
 * Learns the query for one value, or for one list of plain values. It writes the queries that may
 * give the first examples, and tries them on all, the cheapest first. So each further example can
 * only narrow the choice. If no one query serves, {@link Combinations} joins several.
 */
public final class FieldLearner {
  private static final int MOST_TRIED = 400;
  private static final int JOIN_EVERY = 50;
  private static final int EXAMPLES_SEARCHED = 4;
  private static final int MEMBERS_SEARCHED = 5;

  /** A query that costs more rests on a position, or on a name that a tool has made. */
  private static final double FRAGILE = 5.5;

  /** Digits under such a name are a text: their zeros count, and nobody adds them up. */
  private static final Pattern CODE =
      Pattern.compile(
          "id|sku|isbn|ean|gtin|upc|mpn|zip|postcode|postal|code|phone|tel|version|ref|name|title|model");

  private static final Pattern OF_CHANGE = Pattern.compile("(?i)modif|updat|chang|edited");
  private static final Pattern UNIT = Pattern.compile("\\d ?(\\p{L}{2,12})");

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
  public static Learning learnXPath(String name, List<Example> examples) {
    return new FieldLearner(name, examples, List.of()).learn(query -> query.has("xpath"));
  }

  private Learning learn(Predicate<JsonNode> allowed) {
    if (examples.get(0).wanted().isEmpty()) {
      return Learning.failed(List.of(name + " is left out: no example has a value for it"));
    }
    Trial best = null;
    Combinations.Joined joined = null;
    double bestCost = Double.POSITIVE_INFINITY;
    Iterator<Way> ways = guesses(allowed).iterator();
    for (boolean more = true; more; ) {
      Way way = ways.hasNext() ? ways.next() : null;
      more =
          way != null
              && way.query().cost()
                  < (joined == null ? bestCost : Math.min(bestCost, joined.cost()));
      if (way != null && more) {
        Trial trial = Trial.of(way, examples);
        trials.add(trial);
        double cost = way.query().cost() + trial.misfit();
        cost += cost < bestCost ? doubt(trial) : 0;
        if (cost < bestCost) {
          best = trial;
          bestCost = cost;
        }
      }
      if (!more || trials.size() % JOIN_EVERY == 0) {
        joined = new Combinations(examples, trials, this::doubt).cheaperThan(bestCost);
      }
    }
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
    Map<String, Set<Example>> proposers = new HashMap<>();
    List<Example> searched =
        Spread.of(
            examples.stream().filter(one -> !one.wanted().isEmpty()).toList(), EXAMPLES_SEARCHED);
    for (Example example : searched) {
      for (Wanted member : Spread.of(example.wanted().members(), MEMBERS_SEARCHED)) {
        Example one = example.with(member);
        for (Way way : Ways.guesses(one, Find.all(one), shared, wantsXPaths).toList()) {
          if (allowed.test(way.query().query())) {
            proposers
                .computeIfAbsent(
                    selector(way), none -> Collections.newSetFromMap(new IdentityHashMap<>()))
                .add(example);
            ways.merge(
                way.query().query(), way, (a, b) -> a.query().cost() <= b.query().cost() ? a : b);
          }
        }
      }
    }
    // What all the examples suggest is likely to hold for all. Of the rest, only the best are
    // tried.
    Map<Boolean, List<Way>> byConsent =
        ways.values().stream()
            .map(way -> new Way(way.spot(), adapted(way)))
            .sorted(Way.CHEAPEST_FIRST)
            .collect(
                Collectors.partitioningBy(
                    way ->
                        proposers.getOrDefault(selector(way), Set.of()).size() == searched.size()));
    return Stream.of(true, false)
        .flatMap(
            all ->
                byConsent.getOrDefault(all, List.of()).stream()
                    .limit(all ? MOST_TRIED : MOST_TRIED / 3))
        .sorted(Way.CHEAPEST_FIRST)
        .toList();
  }

  private static String selector(Way way) {
    JsonNode query = way.query().query();
    return query.path("css").asText()
        + query.path("xpath").asText()
        + query.path("jsonpath").asText();
  }

  /**
   * A selector that has a word of the field's name is more likely to be meant. And a list's member
   * is more likely the link than the cell that holds just that link here, and two elsewhere.
   */
  private Candidate adapted(Way way) {
    ObjectNode query = way.query().query();
    String selector =
        query
            .valueStream()
            .map(JsonNode::asText)
            .collect(Collectors.joining(" "))
            .toLowerCase(Locale.ROOT);
    boolean named =
        !selector.startsWith("title")
            && nameWords.stream().anyMatch(word -> word.length() > 3 && selector.contains(word));
    // On the day of its publication, a page's two dates are the same.
    boolean isOfChange = OF_CHANGE.matcher(selector).find() && !OF_CHANGE.matcher(name).find();
    boolean holds =
        many
            && way.spot().match() instanceof Match.Markup markup
            && markup.node() instanceof Element box
            && box.stream().skip(1).anyMatch(inner -> inner.nameIs("a") || inner.nameIs("li"));
    return new Candidate(
        many ? query.deepCopy().put("all", true) : query,
        way.query().cost() - (named ? 0.25 : 0) + (isOfChange ? 0.4 : 0) + (holds ? 0.6 : 0));
  }

  /** A unit that stands in all of several different values belongs to the template. */
  private Set<String> sharedWords() {
    List<String> texts =
        examples.stream()
            .flatMap(one -> one.wanted().members().stream())
            .map(Wanted::text)
            .distinct()
            .toList();
    return texts.size() < 2
        ? Set.of()
        : UNIT.matcher(texts.get(0))
            .results()
            .map(unit -> unit.group(1))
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
    return 2 * missed / others.size() + (distinct.size() == 1 ? 0.8 : 0);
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
