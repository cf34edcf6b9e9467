package dev.weir.learn.pick;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.FieldLearner;
import dev.weir.learn.guess.FieldTypes;
import dev.weir.learn.history.Queries;
import dev.weir.learn.list.ItemSelector;
import dev.weir.learn.list.ListRecipe;
import dev.weir.learn.next.NextLink;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.Literals;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Changes the fields of a page's query by one click. It runs under the caller's deadline, and
 * throws a {@link Fault} that says why if the click cannot be used.
 */
public final class Picker {
  private static final int KEPT_EXAMPLES = 3;

  private final Sample page;
  private final List<Sample> earlier;
  private final FieldLayout layout;
  private final Fellows fellows;
  private final List<Scope> scopes;

  /** {@code earlier} are other pages of this kind, on which each field should stay as it is. */
  public Picker(Sample page, List<Sample> earlier, FieldLayout layout) {
    this.page = page;
    this.earlier = earlier;
    this.layout = layout.withoutItem();
    fellows = new Fellows(page);
    scopes = this.layout.scopes(page);
  }

  /** Adds a field for the value, unless that is another example of the active field. */
  public Picked value(Element clicked, @Nullable String active) {
    return take(Pointed.value(clicked), active);
  }

  /** The same for the address of a link. */
  public Picked address(Element clicked, @Nullable String active) {
    return take(Pointed.link(clicked), active);
  }

  /** Makes each result come from the page that the link leads to. */
  public Picked follow(Element clicked) {
    Picked link = take(Pointed.link(clicked), null);
    // A query needs a field, and that page is not known yet.
    ObjectNode heading = Json.object();
    ArrayNode title = heading.putObject("fields").putArray("title");
    Stream.of("h1", "title").forEach(tag -> title.addObject().put("css", tag));
    FieldLayout linked = withValue(link.layout(), link.field());
    int left = link.layout().scopes(page).size() - linked.scopes(page).size();
    return new Picked(
        linked.following(link.field(), heading),
        link.field(),
        left == 0
            ? ""
            : "The list now leaves out the items that have no such link: "
                + left
                + " on its page.");
  }

  /**
   * The list of only those items that have the field, since each of the others would be a failure.
   */
  private FieldLayout withValue(FieldLayout list, String name) {
    List<Scope> all = list.scopes(page);
    JsonNode field = list.fields().path(name);
    List<Element> items =
        all.stream()
            .filter(item -> !Pointed.takenBy(field, item).isEmpty())
            .map(Scope::element)
            .toList();
    Candidate selector = items.size() == all.size() ? null : ItemSelector.of(items, page.whole());
    return selector == null ? list : list.without("xpath").with(selector.query());
  }

  /** The address of a link, as the engine reads it. */
  public String addressOf(Element clicked) {
    return Pointed.link(clicked).text(page);
  }

  /** Makes the list go on at this link. */
  public FieldLayout next(Element clicked) {
    if (!layout.isList()) {
      throw refusal("only a list has further pages; first click a value in one of its items");
    }
    Pointed link = Pointed.link(clicked);
    Element element = link.element();
    Stream<JsonNode> byWords =
        Stream.of(element.text())
            .filter(words -> !words.matches("\\d*"))
            .map(
                words ->
                    Json.object()
                        .put("xpath", "//a[normalize-space()=" + Literals.xpath(words) + "]"));
    Stream<JsonNode> byPlace =
        Stream.of(Pointed.example(List.of(link), false, page.whole()))
            .flatMap(
                example ->
                    Stream.ofNullable(PickedQuery.learn("next", List.of(example), List.of())))
            .map(Queries::selector);
    JsonNode next =
        Stream.of(
                Stream.<JsonNode>ofNullable(NextLink.find(page, List.of(element))),
                byWords,
                byPlace)
            .flatMap(queries -> queries)
            .filter(query -> leadsTo(link, query))
            .findFirst()
            .orElseThrow(() -> refusal("Weir finds no selector for that link"));
    return layout.with(Json.object().set("next", next));
  }

  private boolean leadsTo(Pointed link, JsonNode query) {
    JsonNode found = page.whole().value(Queries.keys(query).put("as", "link"));
    return found != null && found.asText().equals(link.text(page));
  }

  private Picked take(Pointed pointed, @Nullable String active) {
    if (pointed.text(page).isEmpty()) {
      throw refusal("there is no value there; click a text, a link or a picture");
    } else if (layout.without("render").query().isEmpty()) {
      return new Picker(page, earlier, listAround(pointed)).add(pointed);
    }
    Scope scope = scopeOf(pointed);
    for (Map.Entry<String, JsonNode> field : layout.fields().properties()) {
      if (scope != null
          && isOfKind(field.getValue(), pointed)
          && gives(field.getValue(), scope, pointed)) {
        return new Picked(layout, field.getKey(), "That is " + field.getKey() + " already.");
      }
    }
    return active != null && isExampleOf(active, pointed) ? refine(active, pointed) : add(pointed);
  }

  /** The table or the page's main list in which the first click is, or else the page as a whole. */
  private FieldLayout listAround(Pointed pointed) {
    Element header = pointed.header();
    Element table = header == null ? null : header.closest("table");
    List<Element> rows =
        table == null
            ? List.of()
            : table.select("tr:has(> td)").stream()
                .filter(row -> table.equals(row.closest("table")))
                .toList();
    Candidate ofRows = rows.size() < 2 ? null : ItemSelector.of(rows, page.whole());
    ObjectNode list =
        ofRows != null ? ofRows.query().deepCopy().put("each", true) : ListRecipe.of(page, false);
    FieldLayout items = list == null ? layout : layout.with(list.without("fields"));
    return Fellows.itemOf(items.scopes(page), pointed.element()) == null ? layout : items;
  }

  private @Nullable Scope scopeOf(Pointed pointed) {
    return scopes.isEmpty() ? null : Fellows.itemOf(scopes, pointed.element());
  }

  private static boolean isOfKind(JsonNode field, Pointed pointed) {
    return Queries.isLink(Json.oneOrMany(field).get(0)) == pointed.isAddress();
  }

  private static boolean gives(JsonNode field, Scope scope, Pointed pointed) {
    return Pointed.takenBy(field, scope).stream().anyMatch(pointed::isShownBy);
  }

  private boolean isExampleOf(String name, Pointed pointed) {
    JsonNode field = layout.fields().path(name);
    Element known =
        field.isMissingNode() || !isOfKind(field, pointed) ? null : fellowIn(field, pointed);
    Scope scope = scopeOf(pointed);
    // Two plain paragraphs are alike too, so within one record only a list makes them one field.
    return known != null
        && (scope == null
            || Pointed.takenBy(field, scope).isEmpty()
            || !fellows.itemsAround(known, pointed.element()).isEmpty());
  }

  /** An element that the field takes, and that is like the pointed one. */
  private @Nullable Element fellowIn(JsonNode field, Pointed pointed) {
    List<Element> wrappers = pointed.withWrappers();
    return Stream.concat(Stream.ofNullable(scopeOf(pointed)), Spread.of(scopes, 10).stream())
        .flatMap(scope -> Pointed.takenBy(field, scope).stream())
        .filter(known -> wrappers.stream().anyMatch(one -> fellows.areAlike(known, one)))
        .findFirst()
        .orElse(null);
  }

  private Picked add(Pointed pointed) {
    Scope own = scopeOf(pointed);
    Scope scope = Objects.requireNonNullElse(own, page.whole());
    String name = pointed.name(scope, layout.fields());
    List<Example> examples = List.of(Pointed.example(List.of(pointed), false, scope));
    JsonNode query =
        own != null
            ? PickedQuery.learn(name, examples, scopes)
            : FieldLearner.learnXPath(name, examples).query();
    if (query == null
        || scopes.isEmpty()
        || !FieldTypes.works(query, List.of(own == null ? scopes.get(0) : own))) {
      throw refusal(
          own == null
              ? "that lies outside of what the recipe selects; start over to take it"
              : "Weir finds no selector for that; try the element around it");
    }
    return new Picked(
        layout.withField(name, PickedQuery.typed(query, name, pointed, scopes)),
        name,
        own == null && layout.isList()
            ? "That lies outside the list, so it is the same in each row."
            : "");
  }

  /** Makes the field give this value too or, where it gives another one, in place of that. */
  public Picked refine(String name, Element clicked) {
    JsonNode field = layout.fields().path(name);
    if (field.isMissingNode()) {
      throw refusal("the recipe has no field " + UserObject.shorten(name));
    }
    return refine(name, Pointed.as(field, clicked));
  }

  private Picked refine(String name, Pointed pointed) {
    JsonNode field = layout.fields().get(name);
    Scope scope = scopeOf(pointed);
    Element fellow = fellowIn(field, pointed);
    if (scope == null) {
      return widened(name, pointed, fellow);
    } else if (gives(field, scope, pointed)) {
      return new Picked(layout, name, "");
    }
    List<Element> taken = Pointed.takenBy(field, scope);
    if (fellow != null && taken.contains(fellow)) {
      return spread(name, pointed, fellow, scope);
    }
    Example example = Pointed.example(List.of(pointed), false, scope);
    List<Example> examples = new ArrayList<>(List.of(example));
    examples.addAll(standing(field, taken.isEmpty()));
    JsonNode query = PickedQuery.learn(name, examples, scopes);
    if (query == null) {
      throw refusal(
          "no selector gives both that and the field's other values; add it as a field of its own");
    }
    return new Picked(layout.withField(name, PickedQuery.replacing(field, query, scope)), name, "");
  }

  /** Examples of what the field gives on earlier pages, and with {@code here} in other items. */
  private List<Example> standing(JsonNode field, boolean here) {
    return Stream.concat(
            here ? scopes.stream() : Stream.empty(),
            earlier.stream().flatMap(other -> layout.scopes(other).stream().limit(1)))
        .flatMap(
            scope ->
                Pointed.takenBy(field, scope).stream()
                    .limit(1)
                    .filter(element -> !Queries.isLink(field) || element.is("img, a[href]"))
                    .map(
                        element ->
                            Pointed.example(List.of(Pointed.as(field, element)), false, scope)))
        .filter(example -> !example.wanted().isEmpty())
        .limit(KEPT_EXAMPLES)
        .toList();
  }

  /** The example stands in an item that the list lacks, so the list takes in all of that kind. */
  private Picked widened(String name, Pointed pointed, @Nullable Element fellow) {
    Scope known = fellow == null ? null : Fellows.itemOf(scopes, fellow);
    Element item = known == null ? null : known.element();
    int depth = item == null ? -1 : item.parents().size();
    List<Element> line = new ArrayList<>(pointed.element().parents());
    line.add(0, pointed.element());
    Candidate selector = null;
    if (layout.isList() && depth >= 0 && depth < line.size()) {
      Set<Element> items = new HashSet<>(fellows.of(line.get(line.size() - 1 - depth)));
      scopes.forEach(scope -> items.add(scope.element()));
      selector =
          ItemSelector.of(page.tree().stream().filter(items::contains).toList(), page.whole());
    }
    if (selector == null) {
      throw refusal("that lies outside of what the recipe selects");
    }
    FieldLayout wider = layout.without("xpath").with(selector.query());
    return new Picked(wider, name, "The list now has " + wider.scopes(page).size() + " items.");
  }

  /**
   * Two like values in one record ask for all of them: as rows if that is all there is, or as a
   * list.
   */
  private Picked spread(String name, Pointed pointed, Element fellow, Scope scope) {
    JsonNode field = layout.fields().get(name);
    List<Element> items =
        layout.isList() || layout.fields().size() > 1 || layout.follows()
            ? List.of()
            : fellows.itemsAround(fellow, pointed.element());
    Candidate selector = ItemSelector.of(items, page.whole());
    if (selector != null) {
      FieldLayout rows =
          layout.without("fields").with(selector.query().deepCopy().put("each", true));
      Picked added = new Picker(page, List.of(), rows).add(pointed);
      return new Picked(
          added.layout().renamed(added.field(), name),
          name,
          "Each of the " + items.size() + " like items is now a row.");
    }
    List<Pointed> all =
        fellows.of(fellow).stream()
            .filter(element -> Fellows.itemOf(List.of(scope), element) != null)
            .map(element -> new Pointed(element, pointed.attribute()))
            .filter(one -> !one.text(page).isEmpty())
            .toList();
    JsonNode query = PickedQuery.learn(name, List.of(Pointed.example(all, true, scope)), scopes);
    if (query == null) {
      throw refusal("Weir finds no selector for all the values like that one");
    }
    return new Picked(
        layout.withField(name, PickedQuery.replacing(field, query, scope)),
        name,
        name + " is now a list.");
  }

  private static Fault refusal(String why) {
    return Fault.invalid("", why);
  }
}
