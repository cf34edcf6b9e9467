package dev.weir.output.report;

import dev.weir.event.UserObject;
import dev.weir.input.InputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --min-fill}: the least share of results, in percent, that must have a value in a
 * field.
 */
public record MinFill(String field, BigDecimal percent) {
  private static final Pattern SPELLING =
      Pattern.compile("(.+?)\\s*=\\s*(\\d{1,3}(?:\\.\\d{1,6})?)\\s*%");
  private static final BigDecimal ALL = BigDecimal.valueOf(100);

  /**
   * Reads {@code price=90%}.
   *
   * @param fields those of the run's queries; null if any field may come
   */
  public static MinFill parse(String text, @Nullable List<String> fields) {
    Matcher parts = SPELLING.matcher(text.strip());
    if (!parts.matches() || new BigDecimal(parts.group(2)).compareTo(ALL) > 0) {
      throw new InputException("--min-fill needs a field and a share up to 100%, as in price=90%");
    } else if (fields != null && !fields.contains(parts.group(1))) {
      throw new InputException(
          "--min-fill: the query has no field '%s'; %s"
              .formatted(
                  UserObject.shorten(parts.group(1)), UserObject.remedy(parts.group(1), fields)));
    }
    return new MinFill(parts.group(1), new BigDecimal(parts.group(2)));
  }

  /** Says how the results fall short, or gives null. No results at all fill nothing. */
  @Nullable String shortfall(Tally tally) {
    long filled = tally.filled(field);
    BigDecimal share =
        ALL.multiply(BigDecimal.valueOf(filled))
            .divide(BigDecimal.valueOf(Math.max(1, tally.results())), 6, RoundingMode.DOWN);
    return share.compareTo(percent) >= 0
        ? null
        : "%s has a value in %s of %s (%s%%), and --min-fill asks for %s%%."
            .formatted(
                field,
                Summary.number(filled),
                Summary.count(tally.results(), "result"),
                share.setScale(1, RoundingMode.DOWN).stripTrailingZeros().toPlainString(),
                percent);
  }
}
