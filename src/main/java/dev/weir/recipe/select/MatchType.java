package dev.weir.recipe.select;

import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;

/**
 * What the matches of a {@link Selection} may be, as far as is known before any page is loaded.
 *
 * @param taken the type of a match that is taken with no conversion. For markup, that is text
 */
public record MatchType(ValueType taken, Kind kind) {
  /** A page in any format. */
  public static final MatchType PAGE = new MatchType(Scalar.JSON, Kind.PAGE);

  /** A page that is read as HTML, XML or text. */
  public static final MatchType PAGE_OF_TEXT = new MatchType(Scalar.TEXT, Kind.PAGE);

  /** A page that is read as CSV. */
  public static final MatchType CSV_PAGE = new MatchType(Scalar.JSON, Kind.CSV_PAGE);

  public static final MatchType TABLE_ROW = new MatchType(Scalar.JSON, Kind.TABLE_ROW);
  public static final MatchType TEXT = of(Scalar.TEXT);
  public static final MatchType JSON = of(Scalar.JSON);

  /** What else is sure of every match. */
  public enum Kind {
    PAGE,
    CSV_PAGE,
    /** An object whose values are all texts, under keys that only the page can tell. */
    TABLE_ROW,
    OTHER
  }

  public boolean isPage() {
    return kind == Kind.PAGE || kind == Kind.CSV_PAGE;
  }

  public static MatchType of(ValueType taken) {
    return new MatchType(taken, Kind.OTHER);
  }
}
