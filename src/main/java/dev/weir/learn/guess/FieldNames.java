package dev.weir.learn.guess;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gives the fields of one recipe names that are unique, and that a database takes as they are. */
public final class FieldNames {
  private static final int LONGEST = 40;
  private static final int MOST_READ = 200;

  /** A result has columns with these names already, so a field would get a prefix. */
  private static final Map<String, String> INSTEAD =
      Map.of(
          "url", "link",
          "id", "item_id",
          "value", "item_value",
          "problems", "item_problems",
          "keep", "item_keep",
          "result_id", "item_result_id",
          "fetched_at", "item_fetched_at");

  private final Map<String, Integer> uses = new HashMap<>();

  /** In snake case, so "Größe (cm)" gives {@code grosse_cm}. Empty if there is no word in it. */
  public static String plain(String words) {
    String start = words.substring(0, Math.min(words.length(), MOST_READ));
    String spelled =
        start.strip().equals("#") ? "number" : start.replace("%", " percent ").replace("ß", "ss");
    // Other scripts need their marks.
    String unaccented =
        Normalizer.normalize(
            Normalizer.normalize(spelled, Normalizer.Form.NFKD)
                .replaceAll("(?<=[a-zA-Z])\\p{M}+|['’]", ""),
            Normalizer.Form.NFC);
    String name =
        unaccented
            .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\p{M}\\p{Nd}]+", "_")
            .replaceAll("^_|_$", "");
    if (name.length() > LONGEST) {
      int gap = name.lastIndexOf('_', LONGEST);
      return name.substring(0, gap > 0 ? gap : name.offsetByCodePoints(0, LONGEST / 2));
    }
    return name;
  }

  /** Takes the first of these names that is free, or else the first one with a number. */
  public String take(List<String> wishes) {
    List<String> names =
        wishes.stream()
            .map(FieldNames::plain)
            .filter(name -> !name.isEmpty())
            .map(
                name ->
                    Character.isDigit(name.charAt(0))
                        ? "column_" + name
                        : INSTEAD.getOrDefault(name, name))
            .toList();
    String first = names.isEmpty() ? "column" : names.get(0);
    String name = names.stream().filter(wish -> !uses.containsKey(wish)).findFirst().orElse(first);
    while (uses.putIfAbsent(name, 1) != null) {
      name = first + "_" + uses.merge(first, 1, Integer::sum);
    }
    return name;
  }
}
