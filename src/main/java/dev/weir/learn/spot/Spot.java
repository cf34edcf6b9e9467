package dev.weir.learn.spot;

import dev.weir.document.Match;
import dev.weir.learn.selector.Candidate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A place that holds a value: an element, a run of text, an attribute, or a value in JSON. */
public sealed interface Spot permits NodeSpot, JsonSpot {
  /** What a selector of this place matches. */
  Match match();

  /** Its text, as a query with no conversion gives it. */
  String text();

  /** The length of that text, which is quicker to get. */
  int length();

  /** Its element, or null in JSON. */
  @Nullable Element element();

  /** Whether it lies within this element. */
  default boolean isIn(@Nullable Element box) {
    return Stream.iterate(element(), Objects::nonNull, Element::parent)
        .anyMatch(at -> at.equals(box));
  }

  /** The queries that may select it, in no order and not yet tried. */
  List<Candidate> selectors();

  /** The same, for a list of which it is a member. They still need {@code all}. */
  List<Candidate> listSelectors();

  /** Those that find it by a part of its text that all pages have, such as a unit. */
  List<Candidate> selectorsBy(String part);

  /** What it adds to the cost of any selector: a menu or a script is a poor source. */
  double cost();
}
