package dev.weir.learn.field;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.Sameness;
import dev.weir.learn.selector.Candidate;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Gives a new selector the keys that turn its match into a value of the field's old type. The old
 * keys stay if they still work.
 */
final class Conversions {
  private static final Set<String> NUMBERS = Set.of("number", "integer");
  private static final Set<String> DATES = Set.of("date", "day", "timestamp");
  private static final Set<String> OF_ELEMENTS = Set.of("html", "markdown");
  private static final String FIGURE = "\\d(?:[\\d.,]*\\d)?";
  private static final Pattern FIGURES = Pattern.compile(FIGURE);

  private static final Pattern SCALED =
      Pattern.compile(
          "(?i)\\d\\s?(?:[kmb]|bn|mio|mrd|thousand|million|billion)\\b|\\d[万億]|[-−]\\p{Sc}?\\d");

  /** The keys that a proposal may bring, if it was learned from the old value. */
  private static final List<String> LEARNED = List.of("regex", "locale", "format");

  private static final double PER_CHANGE = 0.3;

  private final FieldPast past;
  private final ObjectNode old;
  private final ValueType type;

  Conversions(FieldPast past) {
    this.past = past;
    old = Queries.conversion(past.query);
    type = typeOf(past.query);
  }

  /** Whether a text can give the value. Markup can only come from an element. */
  boolean takesText() {
    return !OF_ELEMENTS.contains(old.path("as").asText()) || past.query.has("jsonpath");
  }

  /** The whole query, or null if no conversion gives a value in this row. */
  @Nullable Candidate complete(FieldPast.Row row, Candidate proposal) {
    ObjectNode selector = Queries.selector(proposal.query());
    Match match = Reading.first(row.now(), selector);
    if (match == null) {
      return null;
    }
    ObjectNode base = Queries.keys(selector).setAll(old);
    if (!(match instanceof Match.Markup markup && markup.node() instanceof Element)) {
      base.remove("without");
    }
    keepType(base, match);
    List<ObjectNode> variants = new ArrayList<>();
    ObjectNode learned =
        Queries.keys(proposal.query()).retain(base.has("as") ? LEARNED : List.of("regex"));
    if (!learned.isEmpty()) {
      variants.add(Queries.keys(base).remove(LEARNED).setAll(learned));
    }
    variants.addAll(variants(base, MatchText.spelledOut(match)));
    Candidate best = null;
    double leastDoubt = Double.MAX_VALUE;
    for (int i = 0; i < variants.size() && leastDoubt > 0; i++) {
      Reading reading = Reading.of(row.now(), variants.get(i));
      double doubt = reading.isFilled() ? doubt(row, reading) : Double.MAX_VALUE;
      if (doubt < leastDoubt) {
        leastDoubt = doubt;
        best = new Candidate(variants.get(i), proposal.cost() + (i == 0 ? 0 : PER_CHANGE));
      }
    }
    return best;
  }

  /** A query with no {@code as} has the type of what it selects, and that may now be another. */
  private void keepType(ObjectNode query, Match match) {
    if (query.has("as")) {
      return;
    }
    JsonNode value = past.examples.get(0).reading().value();
    JsonNode now = match instanceof Match.Value found ? found.json() : TextNode.valueOf("");
    if (value.isNumber() && !now.isNumber()) {
      query.put("as", type == ValueType.Scalar.INTEGER ? "integer" : "number");
    } else if (value.isBoolean() && !now.isBoolean()) {
      query.put("as", "boolean");
    } else if (type == ValueType.Scalar.TEXT && typeOf(query) != type) {
      query.put("as", "text");
    }
  }

  /** The conversion as it was, and then those that differ from it more and more. */
  private List<ObjectNode> variants(ObjectNode base, String text) {
    List<ObjectNode> cuts = new ArrayList<>(List.of(base, Queries.keys(base).without("regex")));
    String as = base.path("as").asText();
    if (NUMBERS.contains(as)
        && FIGURES.matcher(text).results().limit(2).count() == 1
        && !isScaled(text)) {
      cuts.add(Queries.keys(base).put("regex", FIGURE));
    }
    Set<ObjectNode> variants = new LinkedHashSet<>();
    for (ObjectNode cut : cuts) {
      variants.add(cut);
      if (NUMBERS.contains(as) || DATES.contains(as)) {
        ObjectNode plain = Queries.keys(cut).remove(List.of("locale", "format"));
        for (String locale : past.locales) {
          variants.add(
              locale.matches("en(-.*)?") ? plain : Queries.keys(plain).put("locale", locale));
        }
      }
    }
    return List.copyOf(variants);
  }

  /** Whether a letter or a word multiplies the figure, as in 5k, so that it cannot be cut out. */
  private static boolean isScaled(String text) {
    return SCALED.matcher(text).find();
  }

  /**
   * 0 for the old value, and more the less likely the reading is. Under the wrong locale a number
   * is a hundred or a thousand times too large or too small.
   */
  private double doubt(FieldPast.Row row, Reading reading) {
    if (row.compare(reading) == Sameness.EXACT) {
      return 0;
    }
    Reading own = row.old();
    Reading before = own != null && own.isFilled() ? own : past.examples.get(0).reading();
    double ratio =
        reading.value().isNumber() ? reading.value().asDouble() / before.value().asDouble() : 1;
    return Double.isFinite(ratio) && ratio > 0 && Math.abs(Math.log10(ratio)) > 1.5 ? 2 : 1;
  }

  private static ValueType typeOf(ObjectNode query) {
    return Query.compile(query, "").type().value();
  }
}
