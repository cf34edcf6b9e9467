package dev.weir.learn.group;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.history.Survivors;
import dev.weir.learn.history.Trace;
import dev.weir.learn.likeness.Likeness;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.likeness.Survey;
import dev.weir.learn.likeness.TextShape;
import dev.weir.learn.list.ItemList;
import dev.weir.learn.list.Lists;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.spot.Spots;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Finds new selectors for a query with {@code all}, {@code each} or {@code fields}. A group of
 * matches gets points for holding the old records, for being like the old matches, and for being
 * the page's main list.
 */
public final class GroupSearch {
  private static final int SAMPLE = 40;
  private static final double OLD_RECORDS = 6;
  private static final double FEW_OTHERS = 3;
  private static final double MAIN_LIST = 2.5;
  private static final double SAME_SIZE = 1;

  /** Against a single match, which is more likely the box around the list than its one item. */
  private static final double WHOLE_LIST = 3;

  /**
   * A group's selector and points.
   *
   * @param selector is slow, and gives null if no selector matches just that group
   */
  public record Choice(Supplier<@Nullable Candidate> selector, double score) {}

  private record Found(Group group, Held held) {}

  /**
   * What a group has of the old records.
   *
   * @param texts the number of their texts in it
   * @param members the number of its members that hold any
   */
  private record Held(double texts, double members) {}

  private final JsonNode query;
  private final boolean many;
  private final Scope scope;
  private final @Nullable Sample copy;
  private final List<Trace> old;
  private final Survivors survivors;
  private final Profile oldPlace;
  private final Likeness likeness;
  private final List<Reading> oldValues;
  private final List<ItemList> lists;
  private final List<Found> groups;

  /** For the query of the field with this name, which had matches before. */
  public GroupSearch(String name, JsonNode query, History history) {
    this.query = query;
    many = Queries.isList(query);
    copy = history.copy();
    History.Row row =
        history.rows().stream()
            .max(
                Comparator.comparingInt(
                    one -> one.then() == null ? 0 : one.then().items(query).size()))
            .orElseThrow();
    scope = row.now();
    List<Trace> own = row.then() == null ? List.of() : row.then().items(query);
    old =
        !own.isEmpty()
            ? own
            : history.traces().stream().flatMap(trace -> trace.items(query).stream()).toList();
    survivors = new Survivors(own);
    oldPlace = copy == null ? Profile.of(query) : Profile.of(copy, old.get(0).content(), query);
    likeness = new Likeness(name, oldPlace);
    oldValues =
        Queries.takesValue(query)
            ? Spread.of(old, SAMPLE).stream()
                .map(trace -> trace.read(Queries.valueOfItem(query)))
                .filter(Reading::isFilled)
                .toList()
            : List.of();
    boolean isTop = many && name.isEmpty() && scope.element() instanceof Document;
    lists = isTop ? Lists.find(scope.page()) : List.of();
    groups =
        propose()
            .filter(group -> !group.members().isEmpty())
            .map(group -> new Found(group, held(group)))
            .toList();
  }

  /** The best few, best first. For a box, one of them is to have no selector at all. */
  public List<Choice> best(int most) {
    Held fullest = fullest();
    Stream<Choice> choices =
        groups.stream()
            .filter(found -> !many || !stoodBeside(found.group().place()))
            .map(
                found ->
                    new Choice(
                        found.group().selector(), score(found.group(), found.held(), fullest)))
            .sorted(Comparator.comparingDouble(Choice::score).reversed())
            .limit(most);
    boolean mayDropBox = !many && query.has("fields") && !query.has("follow");
    Choice noBox =
        new Choice(() -> new Candidate(Json.object(), 1), fullest.texts() > 0 ? OLD_RECORDS : 0);
    return Stream.concat(choices, mayDropBox ? Stream.of(noBox) : Stream.empty()).toList();
  }

  /** The points of what the query matches as it is. */
  public double scoreOfCurrent() {
    List<Match> members = History.matches(scope, query).stream().map(Scope::match).toList();
    if (members.isEmpty()) {
      return 0;
    }
    Group current = new Group(members, Profile.of(scope.page(), members.get(0), query), () -> null);
    return score(current, held(current), fullest());
  }

  private Stream<Group> propose() {
    // Rows that are taken whole must stay objects, and markup must stay markup.
    boolean takesObjects =
        !query.has("follow")
            && oldValues.stream().anyMatch(value -> value.value().isContainerNode());
    Stream<Group> json =
        new JsonGroups(scope, many, survivors::isTelling)
            .groups(takesObjects || !Queries.takesValue(query), likeness::of).stream();
    Element root = scope.element();
    if (root == null) {
      return json;
    }
    MarkupGroups markup = new MarkupGroups(scope, root, many);
    Stream<Group> tables = query.has("table") ? markup.tables().stream() : Stream.empty();
    if (takesObjects && !query.has("as")) {
      return query.has("table") ? tables : json;
    }
    markup.addLists(lists, Queries.takesValue(query));
    markup.addAround(anchors(root));
    markup.addLike(likeness::of);
    String attribute = query.has("jsonpath") ? "" : oldPlace.attribute();
    return Stream.of(tables, markup.groups(attribute).stream(), json).flatMap(groups -> groups);
  }

  private List<Element> anchors(Element root) {
    return Spots.in(scope).stream()
        .filter(spot -> spot.length() <= Survivors.LONGEST_TEXT && survivors.isTelling(spot.text()))
        .flatMap(spot -> Stream.ofNullable(spot.element()))
        .filter(element -> MarkupGroups.isWithin(element, root) && !element.equals(root))
        .distinct()
        .toList();
  }

  private Held held(Group group) {
    List<Match> sample = Spread.of(group.members(), SAMPLE);
    Set<String> texts = new HashSet<>();
    int members = 0;
    for (Match member : sample) {
      Set<String> own = survivors.textsIn(judged(member));
      members += texts.addAll(own) ? 1 : 0;
    }
    double scale = (double) group.members().size() / sample.size();
    return new Held(scale * texts.size(), scale * members);
  }

  /** In a list of values, only the value counts, and not all that its element holds. */
  private Match judged(Match member) {
    return oldValues.isEmpty() || query.has("follow")
        ? member
        : new Match.Value(Reading.of(scope.at(member), Queries.valueOfItem(query)).value());
  }

  private Held fullest() {
    return new Held(
        groups.stream().map(Found::held).mapToDouble(Held::texts).max().orElse(0),
        groups.stream().map(Found::held).mapToDouble(Held::members).max().orElse(0));
  }

  private double score(Group group, Held held, Held fullest) {
    int size = group.members().size();
    // A few old records, or those in a sidebar of "recently viewed" ones, prove little.
    boolean isAside = group.place().region().compareTo(oldPlace.region()) > 0;
    double trust = Math.min(isAside ? 0.3 : 1, held.members() / (0.4 * Math.min(old.size(), 20)));
    double points =
        likeness.of(group.place())
            + values(group)
            + (isMainList(group) ? (1 - trust) * MAIN_LIST : 0);
    if (held.texts() > 0) {

      double share =
          Math.min(1, held.texts() / Math.max(1, fullest.texts())) / 2
              + Math.min(1, held.members() / Math.max(1, fullest.members())) / 2;
      points += trust * (OLD_RECORDS * share + FEW_OTHERS * held.members() / size);
    }
    if (size == 1 && old.size() >= 3 && held.texts() != 1) {
      points -= WHOLE_LIST;
    }
    return points + SAME_SIZE * Math.min(size, old.size()) / Math.max(size, old.size());
  }

  /** For a list of values, the points for the shape of the first few. */
  private double values(Group group) {
    if (oldValues.isEmpty()) {
      return 0;
    }
    ObjectNode value = Queries.valueOfItem(query);
    return Spread.of(group.members(), 3).stream()
        .map(member -> Reading.of(scope.at(member), value))
        .mapToDouble(
            reading ->
                !reading.isFilled() || (Queries.isLink(value) && !reading.isAddress())
                    ? -20
                    : shape(reading))
        .average()
        .orElse(0);
  }

  private double shape(Reading reading) {
    TextShape shape = TextShape.of(reading.text());
    double points =
        oldValues.stream()
            .mapToDouble(old -> TextShape.of(old.text()).likeness(shape))
            .max()
            .orElse(0);
    return reading.isAddress() ? Math.max(0, points) : points;
  }

  private boolean isMainList(Group group) {
    Element first = group.members().get(0).holder();
    if (lists.isEmpty() || first == null) {
      return false;
    }
    List<Element> items = lists.get(0).items();
    return Math.abs(items.size() - group.members().size()) <= items.size() / 5
        && items.stream().limit(3).anyMatch(item -> MarkupGroups.isWithin(first, item));
  }

  /** On an unchanged template, a list that the old copy had beside this one is another list. */
  private boolean stoodBeside(Profile place) {
    return copy != null
        && oldPlace.setting() != null
        && !place.isCounterpartOf(oldPlace)
        && Survey.of(copy).hasCounterpart(place)
        && Survey.of(copy).sharesTemplate(Survey.of(scope.page()));
  }
}
