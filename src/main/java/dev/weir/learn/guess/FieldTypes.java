package dev.weir.learn.guess;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Names;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses the {@code as} of a field, by what its texts look like and what the engine can read. */
public final class FieldTypes {
  /** What tables write where they have no number. */
  private static final Pattern NOTHING = Pattern.compile("(?i)[-–—?]{1,2}|n/?a");

  private static final int LONGEST_NUMBER = 45;
  private static final int SAMPLE = 8;

  /** These are written in digits, but nobody adds them up, and a leading zero matters. */
  private static final Set<String> CODES =
      Set.of(
          "id sku isbn ean gtin mpn upc code zip postal postcode phone telephone tel fax version guid"
              .split(" "));

  private static final List<String> DAY_FORMATS =
      List.of("d/M/yyyy", "M/d/yyyy", "d-M-yyyy", "M-d-yyyy", "d.M.yyyy", "yyyy/M/d", "yyyy.M.d");

  /** These cut a day out of a text such as "Posted on 5 March 2024 by Ann". */
  public static final List<String> DAYS_IN_TEXT =
      List.of(
          "\\d{4}-\\d\\d-\\d\\d",
          "\\p{L}+\\.? \\d{1,2}(?:st|nd|rd|th)?,? \\d{4}",
          "\\d{1,2}\\S{0,2} (?:de )?\\p{L}+\\.?,? (?:de )?\\d{4}",
          "\\d+[./-]\\d+[./-]\\d+",
          "\\d+年\\d+月\\d+日");

  private FieldTypes() {}

  /**
   * The query with the conversion that fits, or as it is if some item would then have a problem.
   *
   * @param name the field's name, or the page's word for it
   * @param texts what the query gives on the items, without the empty ones
   */
  public static ObjectNode typed(
      ObjectNode query, String name, Collection<String> texts, List<Scope> items) {
    ObjectNode typed = null;
    if (texts.isEmpty()) {
      return query;
    } else if (texts.stream().allMatch(text -> text.matches("https?://\\S+"))) {
      typed = checked(query.deepCopy().put("as", "link"), items);
    } else if (Texts.usually(texts, Texts::hasDate)) {
      typed = asDate(query, items);
      typed = typed == null ? asDateInText(query, texts, items) : typed;
    } else if (!isCode(name)
        && Texts.usually(texts, FieldTypes::isAmount)
        && texts.stream().allMatch(text -> isAmount(text) || NOTHING.matcher(text).matches())) {
      typed = inSomeLocale(query, "number", items);
      if (typed == null && !query.has("regex")) {
        // A cell that is empty or has a dash then gives null, and no problem.
        typed = inSomeLocale(query.deepCopy().put("regex", ".*\\d.*"), "number", items);
      }
    }
    return typed == null ? query : typed;
  }

  public static boolean isCode(String name) {
    return !Collections.disjoint(Names.words(name), CODES);
  }

  private static boolean isAmount(String text) {
    if (text.length() > LONGEST_NUMBER) {
      return false;
    }
    // A leading zero or a great length marks a code or a phone number.
    boolean isCode = text.matches("0\\d.*|\\+.* .*|\\d{12,}");
    return Texts.hasPrice(text)
        || (!isCode && text.matches("\\D{0,4}" + Texts.NUMBER + "\\D{0,8}"));
  }

  /** Null unless all items convert. Where the day and the month could be swapped, none does. */
  public static @Nullable ObjectNode asDate(ObjectNode query, List<Scope> items) {
    ObjectNode date = inSomeLocale(query, "date", items);
    if (date != null) {
      return date;
    }
    List<ObjectNode> readable =
        DAY_FORMATS.stream()
            .map(format -> checked(query.deepCopy().put("as", "date").put("format", format), items))
            .filter(Objects::nonNull)
            .toList();
    return readable.size() == 1 ? readable.get(0) : null;
  }

  /** A text with a time of day stays whole, since the time would be lost. */
  private static @Nullable ObjectNode asDateInText(
      ObjectNode query, Collection<String> texts, List<Scope> items) {
    if (texts.stream().anyMatch(text -> text.matches(".*\\d:\\d\\d.*"))) {
      return null;
    }
    return DAYS_IN_TEXT.stream()
        .filter(
            day ->
                texts.stream()
                    .allMatch(text -> Pattern.compile(day).matcher(text).results().count() == 1))
        .map(day -> asDate(query.deepCopy().put("regex", day), items))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** In the first of the page's locales in which all items convert, or null. */
  public static @Nullable ObjectNode inSomeLocale(ObjectNode query, String as, List<Scope> items) {
    ObjectNode plain = query.deepCopy().put("as", as);
    for (String locale : items.get(0).page().locales()) {
      ObjectNode local = checked(plain.deepCopy().put("locale", locale), items);
      if (local != null) {
        // Another page may have thousands, or another month, so only these need no locale.
        boolean needless =
            locale.startsWith("en") || (as.equals("date") && isInDigits(query, items));
        return needless
                && Spread.of(items, SAMPLE).stream()
                    .allMatch(item -> Objects.equals(item.value(plain), item.value(local)))
                && (locale.equals("en") || works(plain, items))
            ? plain
            : local;
      }
    }
    return null;
  }

  private static boolean isInDigits(ObjectNode query, List<Scope> items) {
    JsonNode text = items.get(0).value(query);
    return text != null && text.asText().matches("\\d{4}-\\d\\d-\\d\\d.*");
  }

  /** The query if no item has a problem with it and some item has a value, or else null. */
  public static @Nullable ObjectNode checked(ObjectNode query, List<Scope> items) {
    return works(query, items) ? query : null;
  }

  public static boolean works(JsonNode query, List<Scope> items) {
    boolean any = false;
    for (Scope item : items) {
      JsonNode value = item.value(query);
      if (value == null) {
        return false;
      }
      any |= !value.isNull();
    }
    return any;
  }
}
