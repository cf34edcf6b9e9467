package dev.weir.learn.column;

import dev.weir.document.reading.Images;
import dev.weir.learn.column.Column.Reading;
import dev.weir.learn.outline.Part;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;

/** Proposes the columns that stand in attributes: links, pictures, and ratings drawn as stars. */
final class AttributeColumns {
  /** The last word of a class such as "star-rating Three" or "stars-4". */
  static final String RATING_IN_CLASS = "([^\\s_-]+(?:[_-]\\d)?)$";

  private static final Pattern ENDS_IN_RATING =
      Pattern.compile("(?is).*[\\s_-](?:zero|one|two|three|four|five|\\d\\d?(?:[._-]\\d)?)");
  private static final Pattern RATED = Pattern.compile("(?i)rating|stars?(?![a-z])");
  private static final List<String> RATING_ATTRIBUTES =
      List.of("data-rating", "data-score", "content", "aria-label", "title", "alt");

  private static final int MOST_ATTRIBUTES = 40;
  private static final int SMALLEST_PICTURE = 30;

  private AttributeColumns() {}

  static List<Column> of(TemplateSlot slot) {
    return Stream.of(link(slot), image(slot), rating(slot)).flatMap(Optional::stream).toList();
  }

  private static Optional<Column> link(TemplateSlot slot) {
    if (!slot.first().tag().equals("a")
        || (!slot.repeats.isEmpty() && slot.mostly(cell -> cell.text() > 0))) {
      return Optional.empty();
    }
    return Optional.of(Column.ofAttribute(slot, Reading.LINK, "href"))
        .filter(
            link -> link.usually(href -> !href.startsWith("#") && !href.startsWith("javascript:")));
  }

  private static Optional<Column> image(TemplateSlot slot) {
    if (!slot.first().tag().equals("img") || slot.mostly(cell -> isIcon(cell.element()))) {
      return Optional.empty();
    }
    List<String> names = addressAttributes(slot);
    return names.stream()
        .findFirst()
        .map(name -> new Column(slot, Reading.IMAGE, name, slot.texts(Images::address)));
  }

  private static Optional<Column> rating(TemplateSlot slot) {
    if (!RATED.matcher(slot.first().element().className()).find()
        || slot.mostly(cell -> cell.text() > 0)) {
      return Optional.empty();
    }
    return RATING_ATTRIBUTES.stream()
        .map(name -> Column.ofAttribute(slot, Reading.RATING, name))
        .filter(rating -> rating.usually(text -> text.chars().anyMatch(Character::isDigit)))
        .findFirst()
        .or(
            () ->
                Optional.of(Column.ofAttribute(slot, Reading.RATING, "class"))
                    .filter(
                        rating ->
                            rating.values.values().stream()
                                .allMatch(ENDS_IN_RATING.asMatchPredicate())));
  }

  private static boolean isIcon(Element image) {
    String width = image.attr("width");
    return width.matches("\\d{1,2}")
        && Integer.parseInt(width) < SMALLEST_PICTURE
        && Images.address(image).equals(image.attr("src"));
  }

  /** The attributes in which the pictures keep their addresses, those of lazy loaders first. */
  static List<String> addressAttributes(TemplateSlot slot) {
    Set<String> names = new LinkedHashSet<>();
    for (Part cell : slot.cells.values()) {
      String address = Images.address(cell.element());
      Stream.concat(
              Stream.concat(names.stream(), Stream.of("src")),
              cell.element().attributes().asList().stream()
                  .limit(MOST_ATTRIBUTES)
                  .map(Attribute::getKey))
          .filter(name -> !address.isEmpty() && cell.element().attr(name).contains(address))
          .findFirst()
          .ifPresent(names::add);
    }
    return names.stream()
        .sorted(Comparator.comparing(name -> name.equals("src")))
        .limit(3)
        .toList();
  }
}
