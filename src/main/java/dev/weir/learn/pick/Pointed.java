package dev.weir.learn.pick;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.reading.Images;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.learn.column.ClassNames;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.Wanted;
import dev.weir.learn.guess.FieldNames;
import dev.weir.learn.guess.Texts;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import dev.weir.learn.spot.Labels;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * The value that a user has pointed at.
 *
 * @param attribute the one that holds an address; empty for the element's text
 */
record Pointed(Element element, String attribute) {
  private static final String HEADINGS = "h1, h2, h3, h4, h5, h6";

  /**
   * A picture stands for its address, and any part of a heading or of a plain link for the whole.
   */
  static Pointed value(Element clicked) {
    if (clicked.nameIs("img")) {
      String address = Images.address(clicked);
      return new Pointed(
          clicked,
          clicked.attributes().asList().stream()
              .filter(one -> !address.isEmpty() && one.getValue().equals(address))
              .map(Attribute::getKey)
              .findFirst()
              .orElse("src"));
    }
    Element link = clicked.closest("a[href]");
    Element whole =
        link != null && link.stream().noneMatch(Nodes::isBlock) && !link.ownText().isBlank()
            ? link
            : clicked;
    return new Pointed(Objects.requireNonNullElse(clicked.closest(HEADINGS), whole), "");
  }

  static Pointed link(Element clicked) {
    Element link = clicked.closest("a[href]");
    if (link == null) {
      throw Fault.invalid("", "that is no link");
    }
    return new Pointed(link, "href");
  }

  /** What a click on this element means for a field that has this query. */
  static Pointed as(JsonNode field, Element clicked) {
    boolean isLink = Queries.isLink(Json.oneOrMany(field).get(0));
    return isLink && !clicked.nameIs("img") ? link(clicked) : value(clicked);
  }

  /** The elements that a field's query takes in a scope. */
  static List<Element> takenBy(JsonNode field, Scope scope) {
    for (JsonNode choice : Json.oneOrMany(field)) {
      ObjectNode selector = Queries.selector(choice);
      List<Match> matches = selector.isEmpty() ? List.of(scope.match()) : scope.matches(selector);
      if (!matches.isEmpty()) {
        return matches.stream()
            .limit(Queries.isList(choice) ? Long.MAX_VALUE : 1)
            .map(Match::holder)
            .filter(Objects::nonNull)
            .toList();
      }
    }
    return List.of();
  }

  /** The header of its column, if it stands in a table that has one. */
  @Nullable Element header() {
    Element cell = element.closest("td");
    Element table = cell == null ? null : cell.closest("table");
    Element first = table == null ? null : table.selectFirst("tr");
    boolean isHeader =
        first != null
            && first.childrenSize() > 1
            && first.children().stream().allMatch(one -> one.nameIs("th"));
    return cell != null
            && first != null
            && isHeader
            && cell.elementSiblingIndex() < first.childrenSize()
        ? first.child(cell.elementSiblingIndex())
        : null;
  }

  boolean isAddress() {
    return !attribute.isEmpty();
  }

  boolean isHeading() {
    return element.is(HEADINGS);
  }

  /** Empty if there is none. */
  String text(Sample page) {
    if (!isAddress()) {
      return MatchText.plain(new Match.Markup(element));
    }
    JsonNode link =
        page.whole().at(element).value(Json.object().put("attr", attribute).put("as", "link"));
    return link == null || link.isNull() ? "" : link.asText();
  }

  /** Whether this element is the pointed one, or wraps or fills it with just the same text. */
  boolean isShownBy(Element other) {
    return element.equals(other)
        || (!isAddress()
            && (element.parents().contains(other) || other.parents().contains(element))
            && MatchText.plain(new Match.Markup(other))
                .equals(MatchText.plain(new Match.Markup(element))));
  }

  /** An example for a field that gives these values: one, or with {@code many} a list. */
  static Example example(List<Pointed> all, boolean many, Scope scope) {
    ArrayNode values = Json.array();
    Set<Element> around = new HashSet<>();
    for (Pointed one : all) {
      values.add(one.text(scope.page()));
      around.addAll(one.withWrappers());
    }
    String attribute = all.get(0).attribute;
    return new Example(
        scope,
        new Wanted(many ? values : values.get(0), true),
        "the page",
        spot ->
            around.contains(spot.element())
                && attribute.equals(spot.match() instanceof Match.Attr held ? held.name() : ""));
  }

  /** The element, and those around it or in it that have no other text. */
  List<Element> withWrappers() {
    List<Element> all = new ArrayList<>(List.of(element));
    for (Element at = element.parent();
        at != null && !at.nameIs("body") && isShownBy(at);
        at = at.parent()) {
      all.add(at);
    }
    for (Element at = element.firstElementChild();
        at != null && isShownBy(at);
        at = at.firstElementChild()) {
      all.add(at);
    }
    return all;
  }

  /** A name for its field that these fields do not have. */
  String name(Scope scope, ObjectNode fields) {
    FieldNames names = new FieldNames();
    fields.forEachEntry((name, field) -> names.take(List.of(name)));
    if (isAddress()) {
      return names.take(List.of(element.nameIs("img") ? "image" : "link"));
    }
    Labels.Label label = Labels.of(element, Objects.requireNonNullElse(scope.element(), element));
    Stream<String> marked =
        withWrappers().stream().map(one -> String.join(" ", ClassNames.of(one)));
    String text = text(scope.page());
    return names.take(
        Stream.of(
                Stream.ofNullable(header()).map(Element::text),
                Stream.of(isHeading() ? "title" : "", isHeading() ? "headline" : ""),
                Stream.of(label != null && label.isSure() && !isHeading() ? label.text() : ""),
                marked,
                Stream.of(Texts.isPrice(text) ? "price" : Texts.hasDate(text) ? "date" : "text"))
            .flatMap(wishes -> wishes)
            .toList());
  }
}
