package dev.weir.learn.group;

import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.likeness.Survey;
import dev.weir.learn.list.ItemList;
import dev.weir.learn.list.ItemSelector;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssPaths;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Proposes groups of elements: the page's main lists, the elements around the old records' texts,
 * and those that are most like the old matches.
 */
final class MarkupGroups {
  private static final int LISTS = 4;
  private static final int COLUMNS = 4;
  private static final int ANCHORS = 200;
  private static final int LEVELS = 7;
  private static final int LIKE_ELEMENTS = 6;
  private static final int TABLES = 20;

  private final Scope scope;
  private final Element root;
  private final Survey survey;
  private final boolean many;
  private final Set<List<Element>> found = new LinkedHashSet<>();

  MarkupGroups(Scope scope, Element root, boolean many) {
    this.scope = scope;
    this.root = root;
    this.many = many;
    survey = Survey.of(scope.page());
  }

  /** Adds the best of the page's lists. With {@code leaves}, also the columns within them. */
  void addLists(List<ItemList> lists, boolean leaves) {
    for (ItemList list : lists.subList(0, Math.min(LISTS, lists.size()))) {
      add(list.items());
      if (leaves) {
        Element around = commonAncestor(Spread.of(list.items(), ANCHORS));
        list.items().get(0).stream().limit(LEVELS * 2).forEach(part -> addPeers(part, around));
      }
    }
  }

  /** Adds the groups around these elements, which hold texts of the old records. */
  void addAround(List<Element> anchors) {
    if (!many) {
      anchors.stream()
          .limit(ANCHORS)
          .flatMap(anchor -> line(anchor).limit(LEVELS))
          .forEach(one -> add(List.of(one)));
      return;
    }
    Map<Integer, List<Element>> columns = new LinkedHashMap<>();
    anchors.forEach(
        one -> columns.computeIfAbsent(survey.tagPath(one), absent -> new ArrayList<>()).add(one));
    columns.values().stream()
        .sorted(Comparator.comparingInt(column -> -column.size()))
        .limit(COLUMNS)
        .forEach(column -> addAroundColumn(Spread.of(column, ANCHORS)));
  }

  private void addAroundColumn(List<Element> column) {
    Element around = commonAncestor(column);
    boolean isAlone = around.equals(column.get(0));
    line(column.get(0))
        .takeWhile(item -> isAlone || !item.equals(around))
        .limit(LEVELS)
        .forEach(item -> addPeers(item, isAlone ? Objects.requireNonNull(item.parent()) : around));
  }

  /** Adds the groups of the elements that score highest. */
  void addLike(ToDoubleFunction<Profile> likeness) {
    Map<Element, Double> scores = new LinkedHashMap<>();
    for (Element element : root.getAllElements()) {
      Deadline.current().tick();
      if (!element.equals(root)
          && !Nodes.isSection(element)
          && !(element.parent() instanceof Document)) {
        scores.put(element, likeness.applyAsDouble(survey.profile(element, "")));
      }
    }
    Set<Integer> kinds = new HashSet<>();
    scores.entrySet().stream()
        .sorted(Map.Entry.<Element, Double>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .filter(
            element -> kinds.add(Objects.hash(survey.tagPath(element), survey.signature(element))))
        .limit(LIKE_ELEMENTS)
        .forEach(element -> addPeers(element, Objects.requireNonNull(element.parent())));
  }

  /** Adds the elements at the item's depth within the ancestor, and those of its kind anywhere. */
  private void addPeers(Element item, Element around) {
    if (!many) {
      add(List.of(item));
      return;
    }
    int signature = survey.signature(item);
    List<Element> peers = within(survey.withTagPathOf(item), root);
    List<Element> near = within(peers, around);
    add(near);
    add(near.stream().filter(peer -> survey.signature(peer) == signature).toList());
    add(peers.stream().filter(peer -> survey.signature(peer) == signature).toList());
  }

  private void add(List<Element> elements) {
    List<Element> data = elements.stream().filter(element -> !isHeaderRow(element)).toList();
    if (!elements.isEmpty()) {
      found.add(2 * data.size() > elements.size() ? data : elements);
    }
  }

  /** Whether it is a row of a table that has only headers, or one cell across all columns. */
  private static boolean isHeaderRow(Element row) {
    return row.nameIs("tr")
        && (row.childrenSize() < 2 || row.children().stream().noneMatch(cell -> cell.nameIs("td")));
  }

  /** The groups so far. With an {@code attribute}, their members are that attribute of each. */
  List<Group> groups(String attribute) {
    List<Group> groups = new ArrayList<>();
    for (List<Element> elements : found) {
      Element first = elements.get(0);
      String own = first.hasAttr(attribute) ? attribute : "";
      List<Match> members =
          elements.stream()
              .<Match>map(
                  one ->
                      own.isEmpty()
                          ? new Match.Markup(one)
                          : new Match.Attr(one, own, one.attr(own)))
              .toList();
      groups.add(new Group(members, survey.profile(first, own), () -> selector(elements, own)));
    }
    return groups;
  }

  /** The data rows of each table. */
  List<Group> tables() {
    List<Group> groups = new ArrayList<>();
    for (Element table : root.getElementsByTag("table").stream().limit(TABLES).toList()) {
      Candidate path = pathTo(table);
      if (path != null) {
        Candidate rows = Candidate.of("table", path.query().path("css").asText(), path.cost());
        groups.add(new Group(scope.matches(rows.query()), survey.profile(table, ""), () -> rows));
      }
    }
    return groups;
  }

  private @Nullable Candidate selector(List<Element> elements, String attribute) {
    Candidate selector = many ? ItemSelector.of(elements, scope) : pathTo(elements.get(0));
    return selector == null || attribute.isEmpty() ? selector : selector.with("attr", attribute);
  }

  private @Nullable Candidate pathTo(Element target) {
    return CssPaths.to(target, root).stream()
        .filter(path -> new Match.Markup(target).equals(Reading.first(scope, path.query())))
        .findFirst()
        .orElse(null);
  }

  /** An element and its ancestors below the root. */
  private Stream<Element> line(Element element) {
    return Stream.iterate(element, at -> at != null && !at.equals(root), Element::parent);
  }

  private static List<Element> within(List<Element> elements, Element ancestor) {
    return ancestor instanceof Document
        ? elements
        : elements.stream().filter(element -> isWithin(element, ancestor)).toList();
  }

  static boolean isWithin(Element element, Element ancestor) {
    Deadline.current().tick();
    return Stream.iterate(element, Objects::nonNull, Element::parent).anyMatch(ancestor::equals);
  }

  private Element commonAncestor(List<Element> elements) {
    return line(elements.get(0))
        .filter(ancestor -> elements.stream().allMatch(element -> isWithin(element, ancestor)))
        .findFirst()
        .orElse(root);
  }
}
