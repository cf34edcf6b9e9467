package dev.weir.document.partial;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Describes a selector that only runs downward from the document, such as {@code //div/a}. Whether
 * it matches an element depends only on that element, on what comes before it, and on the content
 * of {@code tested} ones. So its matches can be told while the page is still being read.
 *
 * <p>A descent is built step by step from {@link #START}. A step gives null if the selector is no
 * descent any more.
 *
 * @param names the elements that it can end at, or whose attribute or text it ends at
 * @param tested the elements whose content a predicate looks into
 * @param streams whether it needs no earlier siblings, and no content but the match's own
 */
public record Descent(Set<String> names, Set<String> tested, End end, boolean streams) {
  static final Descent START = new Descent(Set.of(), Set.of(), End.ELEMENT, true);

  /** What the last step has arrived at. */
  public enum End {
    ELEMENT,
    /** An element whose content a predicate has looked into. */
    TESTED_ELEMENT,
    /** An attribute or a text. */
    LEAF
  }

  /** A step to the children or descendants of a name, or of {@link ElementTest#ANY_NAME}. */
  public @Nullable Descent toElements(String name) {
    // In HTML, a selector finds the name in lower case.
    Set<String> spellings = Set.copyOf(List.of(name, name.toLowerCase(Locale.ROOT)));
    // In a stream, an ancestor's content is gone by the time that its items come.
    return end == End.LEAF
        ? null
        : new Descent(spellings, tested, End.ELEMENT, streams && end == End.ELEMENT);
  }

  /** A step to an attribute or a text. */
  public @Nullable Descent toLeaf() {
    return end == End.LEAF || names.isEmpty()
        ? null
        : new Descent(names, tested, End.LEAF, streams && !names.contains(ElementTest.ANY_NAME));
  }

  /** A predicate that looks into the content of the nodes reached so far. */
  public Descent testingContent() {
    return end == End.LEAF
        ? this
        : new Descent(names, union(tested, names), End.TESTED_ELEMENT, streams);
  }

  /** For a selector that needs more than a stream keeps, such as earlier siblings. */
  public Descent notStreaming() {
    return new Descent(names, tested, end, false);
  }

  /** The union of two selectors. */
  @Nullable Descent or(Descent other) {
    if ((end == End.LEAF) != (other.end == End.LEAF) || names.isEmpty() || other.names.isEmpty()) {
      return null;
    }
    return new Descent(
        union(names, other.names),
        union(tested, other.tested),
        end == End.ELEMENT ? other.end : end,
        streams && other.streams && end != End.LEAF);
  }

  public boolean mayEndAt(Element element) {
    return names.contains(element.tagName()) || names.contains(ElementTest.ANY_NAME);
  }

  public boolean looksInto(Element element) {
    return tested.contains(element.tagName()) || tested.contains(ElementTest.ANY_NAME);
  }

  static <T> Set<T> union(Set<T> some, Set<T> others) {
    return Stream.concat(some.stream(), others.stream()).collect(Collectors.toUnmodifiableSet());
  }
}
