package dev.weir.learn.column;

import dev.weir.learn.outline.Part;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.selector.Names;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** Reads what the markup calls a column: its {@code itemprop}, its test id or its classes. */
public final class ClassNames {
  private static final List<String> NAMING_ATTRIBUTES =
      List.of("itemprop", "data-label", "data-field", "data-testid", "data-test", "data-qa");

  /** These words say how a value is wrapped or shown, and not what it is. */
  private static final Set<String> FILLERS =
      Set.of(
          ("wrap wrapper container inner outer item items card tile box block row col column cell"
                  + " list grid link links anchor text txt value val label info details detail meta data"
                  + " content contents body main primary secondary left right top bottom header footer"
                  + " section element component module root js ui is has the of typography small large"
                  + " medium bold light dark muted desktop mobile default base span div field view views"
                  + " style styles styled icon btn button line clamp ellipsis truncate flex inline mui"
                  + "  url smalltext yellow gray grey blue red green white black whitespace transition font with letter spacing unstyled full aspect ratio responsive fluid lazy nowrap entry result hidden size mini normal notranslate metadata caption heading")
              .split(" "));

  private static final int MOST_WORDS = 3;

  private ClassNames() {}

  /** The words of its best name, such as "author" for {@code post-author-link}; or none. */
  static List<String> of(Column column, Items items) {
    List<String> ofItem = wordsOf(items.parts().get(column.values.firstKey()));
    for (Part part : wrappers(column, items)) {
      for (String name : namesOf(part.element())) {
        List<String> words = telling(name, ofItem);
        if (!words.isEmpty() && isShared(name, part, column, items)) {
          return words;
        }
      }
    }
    return List.of();
  }

  /** The same for one element by itself. */
  public static List<String> of(Element element) {
    return namesOf(element).stream()
        .map(name -> telling(name, List.of()))
        .filter(words -> !words.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static List<String> telling(String name, List<String> ofItem) {
    // In a name such as "card__author--bold", the middle part is the element's.
    String own = name.replaceFirst("^.*[^_]__(?=\\p{L})", "").replaceFirst("(?<=.)--[\\w-]*$", "");
    List<String> words =
        Stream.of(own.split("[-_]+"))
            .map(Names::words)
            .filter(ClassNames::areWords)
            .flatMap(List::stream)
            .filter(word -> word.length() > 2 || word.equals("id"))
            .filter(word -> !FILLERS.contains(word) && !Character.isDigit(word.charAt(0)))
            .dropWhile(ofItem::contains)
            .distinct()
            .toList();
    return words.subList(Math.max(0, words.size() - MOST_WORDS), words.size());
  }

  /** All words in the names of its element, and of the wrappers that hold nothing else. */
  static Set<String> wordsAround(Column column, Items items) {
    return wrappers(column, items).stream()
        .flatMap(part -> wordsOf(part).stream())
        .collect(Collectors.toSet());
  }

  static List<String> wordsOf(Part part) {
    return namesOf(part.element()).stream().flatMap(name -> Names.words(name).stream()).toList();
  }

  /** A hash such as {@code beFvka} falls into crumbs, which makes a worse name than none. */
  private static boolean areWords(List<String> pieces) {
    return pieces.size() < 2
        || pieces.stream().allMatch(piece -> piece.matches("id|by|at|\\d\\d?|(?=.*[aeiouy]).{3,}"));
  }

  /** A class that only some items have there says something about their value. */
  private static boolean isShared(String name, Part named, Column column, Items items) {
    return Spread.of(List.copyOf(column.values.keySet()), 6).stream()
        .allMatch(
            item ->
                items.lineUp(Objects.requireNonNull(column.slot.cells.get(item)), item).stream()
                    .anyMatch(
                        part ->
                            part.tag().equals(named.tag())
                                && namesOf(part.element()).contains(name)));
  }

  private static List<Part> wrappers(Column column, Items items) {
    Part cell = column.example();
    int item = column.values.firstKey();
    int own =
        column.slot.repeats.getOrDefault(item, List.of(cell)).stream().mapToInt(Part::values).sum();
    return items.lineUp(cell, item).stream()
        .takeWhile(part -> part.values() <= own + 1 && !part.equals(items.parts().get(item)))
        .toList();
  }

  private static List<String> namesOf(Element element) {
    return Stream.concat(
            NAMING_ATTRIBUTES.stream().map(element::attr), element.classNames().stream().limit(8))
        .map(name -> Objects.requireNonNullElse(Names.stem(name), name).replaceFirst("[-_]+$", ""))
        .filter(name -> !name.isEmpty() && Names.kind(name) == Names.Kind.MEANING)
        .toList();
  }
}
