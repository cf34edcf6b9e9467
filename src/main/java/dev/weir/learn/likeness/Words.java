package dev.weir.learn.likeness;

import dev.weir.learn.selector.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The words that say what a place holds, from its classes, its label or a field's name. */
public final class Words {
  /** Stands for all the words that mark a reduced price. */
  static final String SALE = "sale";

  /** Stands for all the words that mark a value which no longer holds. */
  static final String FORMER = "former";

  /** Stands for all the words that mark a list of other records. */
  static final String RELATED = "related";

  static final String TITLE = "title";

  /** Alone, this word means much the same as a title. Beside "author" or "brand" it does not. */
  static final Set<String> NAME = Set.of("name");

  private static final int LONGEST_TEXT = 300;

  /** Sites swap these for each other. The first of each group stands for all. */
  private static final Map<String, String> SYNONYMS =
      synonyms(
          TITLE + " headline heading hed",
          "author byline creator writer by",
          "date time datetime timestamp dateline",
          "published publish pub posted pubdate",
          "modified updated",
          "description desc summary excerpt abstract standfirst dek deck",
          "price cost amount pricing",
          "image img photo picture pic thumbnail thumb",
          "link url href",
          "stock availability available",
          "phone tel telephone",
          "rating score stars",
          "born birth bday",
          "died death",
          SALE + " discount discounted special promo deal saving savings reduced",
          FORMER + " old was previous strike strikethrough struck crossed",
          RELATED
              + " recommended recommendations similar popular trending upsell upsells recent teaser");

  private static final Set<String> EMPTY_WORDS =
      Set.of(
          "the", "of", "and", "in", "js", "div", "span", "wrap", "wrapper", "container", "inner");

  private Words() {}

  private static Map<String, String> synonyms(String... groups) {
    Map<String, String> first = new HashMap<>();
    for (String group : groups) {
      List<String> words = List.of(group.split(" "));
      words.forEach(word -> first.put(word, words.get(0)));
    }
    return Map.copyOf(first);
  }

  /** The words of a label or of a field's name. */
  public static Set<String> of(String text) {
    Set<String> words = new HashSet<>();
    for (String word : Names.words(start(text))) {
      String singular = word.length() > 4 && word.endsWith("s") ? chop(word) : word;
      if (word.length() > 1 && Character.isLetter(word.charAt(0)) && !EMPTY_WORDS.contains(word)) {
        words.add(SYNONYMS.getOrDefault(word, SYNONYMS.getOrDefault(singular, singular)));
      }
    }
    return words;
  }

  /** The words of a class or an id, without those that a tool made up or that only set a style. */
  static Set<String> ofName(String name) {
    return switch (Names.kind(name)) {
      case MEANING, STATE -> of(name);
      case GENERATED -> of(Objects.requireNonNullElse(Names.stem(name), ""));
      case LOOKS -> Set.of();
    };
  }

  /** The share of the wanted words that are among the others; 0 if none is wanted. */
  public static double share(Set<String> wanted, Set<String> among) {
    return wanted.isEmpty()
        ? 0
        : (double) wanted.stream().filter(among::contains).count() / wanted.size();
  }

  /** From 0 to 1. A lost word counts for more than an added one, as redesigns lengthen names. */
  static double overlap(Set<String> before, Set<String> now) {
    boolean isRenamed =
        (before.equals(NAME) && now.contains(TITLE))
            || (now.equals(NAME) && before.contains(TITLE));
    return isRenamed ? 0.7 : (2 * share(before, now) + share(now, before)) / 3;
  }

  static String start(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_TEXT));
  }

  private static String chop(String word) {
    return word.substring(0, word.length() - 1);
  }
}
