package dev.weir.extract;

import dev.weir.extract.tree.Format;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled query, or a part of one: the small recursive type behind {@link Query}. A part with
 * {@code choices} is a list of fallbacks, and has nothing else.
 *
 * @param path where it stands in the whole query, for hints
 */
record Part(
    String path,
    List<Part> choices,
    @Nullable Format parse,
    Selection selection,
    Count count,
    Map<String, Part> keep,
    Take take,
    @Nullable Pager next) {

  /** How many matches are used. */
  enum Count {
    FIRST,
    ALL,
    EACH
  }

  boolean isList() {
    return !choices.isEmpty();
  }

  /** The choices of a list, else this part alone. */
  List<Part> alternatives() {
    return isList() ? choices : List.of(this);
  }

  Map<String, Part> fields() {
    return take instanceof Take.Fields fields ? fields.parts() : Map.of();
  }

  /** The parts that run on each of this one's matches. */
  List<Part> children() {
    return Stream.concat(keep.values().stream(), fields().values().stream()).toList();
  }

  /** This part and all within it that run on the same page. */
  Stream<Part> onPage() {
    Stream<Part> pager = Stream.ofNullable(next == null ? null : next.finder());
    return Stream.concat(
        Stream.of(this),
        Stream.of(choices.stream(), children().stream(), pager)
            .flatMap(s -> s)
            .flatMap(Part::onPage));
  }

  /** Whether it may need further pages. */
  boolean leadsOn() {
    return onPage().anyMatch(part -> part.next() != null || part.take() instanceof Take.Follow);
  }

  /** Whether this part, or one that its chain of {@code follow} reaches, has {@code each}. */
  boolean fansOut() {
    return count == Count.EACH
        || choices.stream().anyMatch(Part::fansOut)
        || (take instanceof Take.Follow follow && follow.part().fansOut());
  }
}
