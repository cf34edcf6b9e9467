package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.example.ItemLearner.Listed;
import dev.weir.learn.page.Scope;
import dev.weir.learn.spot.JsonSpot;
import dev.weir.learn.spot.Spot;
import dev.weir.learn.spot.TableColumns;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.Drafts;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Learns a whole recipe from examples of its results, which may be whole pages or items of a list.
 */
public final class RecipeLearner {
  /** A selector that costs no more has a name or a sure label, and only one match. */
  private static final double CONVINCING = 2.1;

  private static final int MANY = 3;

  private RecipeLearner() {}

  /** A recipe that gives one result for a page. */
  public static Learning one(List<Example> examples) {
    return ValueLearner.learn("", examples, List.of());
  }

  /** A recipe with {@code each}. */
  public static Learning each(List<Example> examples) {
    return ItemLearner.learn("", examples, "each");
  }

  /** Whichever of the two the examples suggest. */
  public static Learning either(List<Example> examples) {
    long pages = examples.stream().map(Example::scope).distinct().count();
    if (pages < examples.size()) {
      Learning each = each(examples);
      return each.query() != null ? each : one(examples);
    }
    Learning one = one(examples);
    if (one.complete() && pages > 1 && (one.spots().size() == 1 || one.cost() <= CONVINCING)) {
      return one;
    }
    return ItemLearner.guess(examples)
        .filter(listed -> listed.learning().spots().size() >= one.spots().size())
        .filter(
            listed ->
                repeats(listed)
                    && !isTableOfFacts(listed, examples.get(0))
                    && !standsOut(one, listed))
        .map(Listed::learning)
        .orElse(one);
  }

  /** Whether most of the items give a value, and not all the same one. */
  private static boolean repeats(Listed listed) {
    JsonNode query = Objects.requireNonNull(listed.learning().query());
    Scope own = listed.own();
    List<JsonNode> results = own.page().results(query);
    long filled = results.stream().filter(RecipeLearner::isMostlyFilled).distinct().count();
    int least = listed.learning().spots().size() > 1 ? 2 : MANY;
    return filled >= least && filled * 3 >= listed.items().size();
  }

  private static boolean isMostlyFilled(JsonNode result) {
    return result.isObject()
        ? result.valueStream().filter(value -> !Drafts.isEmpty(value)).count() * 2 > result.size()
        : !Drafts.isEmpty(result);
  }

  /** In "Weight: 2 kg" and "Colour: red", the rows are alike, but each is another field. */
  private static boolean isTableOfFacts(Listed listed, Example example) {
    Element item = listed.own().element();
    List<Spot> spots = listed.learning().spots();
    if (item == null
        || (item.nameIs("tr") && TableColumns.rowsAround(item, example.scope()) != null)) {
      return item == null
          && spots.size() == 1
          && spots.get(0) instanceof JsonSpot spot
          && "value".equalsIgnoreCase(spot.key());
    }
    Element first = item.nameIs("dt") ? item : item.firstElementChild();
    long labelled =
        listed.items().stream()
            .map(Scope::element)
            .map(RecipeLearner::label)
            .filter(Objects::nonNull)
            .distinct()
            .count();
    boolean labelIsWanted =
        first != null
            && !first.equals(item.lastElementChild())
            && spots.stream().anyMatch(spot -> spot.isIn(first));
    return labelled * 2 > listed.items().size() && !labelIsWanted;
  }

  /** What opens an item as a label would, if anything does. */
  private static @Nullable String label(@Nullable Element item) {
    if (item == null) {
      return null;
    }
    String text = Nodes.text(item, Deadline.current());
    Element first = item.nameIs("dt") ? item : item.firstElementChild();
    boolean isPair =
        first != null
            && (first.nameIs("dt")
                || first.nameIs("th")
                || (item.childrenSize() <= 2
                    && first.stream().noneMatch(inner -> inner.normalName().matches("a|h[1-4]"))
                    && (first.nameIs("td") || first.className().matches("(?i).*(label|key).*"))));
    Matcher colon = Pattern.compile("^\\D{1,30}?[:：]").matcher(text);
    return first != null && isPair
        ? Nodes.text(first, Deadline.current())
        : colon.find() ? colon.group() : null;
  }

  /** Whether the values also stand by themselves, as a product does above a strip of its kind. */
  private static boolean standsOut(Learning one, Listed listed) {
    Element item = listed.own().element();
    return one.cost() <= CONVINCING
        && one.spots().stream().allMatch(spot -> spot.element() != null && !spot.isIn(item));
  }
}
