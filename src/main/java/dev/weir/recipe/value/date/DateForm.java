package dev.weir.recipe.value.date;

import dev.weir.event.answer.Result;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query makes of a date that has been read.
 *
 * @param zone serves for a time that has no offset of its own
 */
public record DateForm(Kind kind, @Nullable ZoneId zone) {
  /** One for each value of the key {@code as} that reads a date. */
  public enum Kind {
    /** ISO 8601, as exact as the page is and with the page's own offset. */
    DATE,
    /** The day that the page names, whatever its offset. */
    DAY,
    /** An instant in UTC, cut to milliseconds. */
    TIMESTAMP
  }

  /** Throws {@link AmbiguousDateException} if the date says too little for this form. */
  String write(TemporalAccessor date) {
    if (kind != Kind.DATE && date instanceof YearMonth) {
      throw new AmbiguousDateException("is a month with no day; use as: date");
    }
    return switch (kind) {
      case DATE -> iso(date);
      case DAY -> inRange(day(date)).toString();
      case TIMESTAMP -> {
        Instant instant = instant(date);
        inRange(LocalDate.ofInstant(instant, ZoneOffset.UTC));
        yield Result.time(instant);
      }
    };
  }

  private static String iso(TemporalAccessor date) {
    return date instanceof LocalDateTime
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(date)
        : date instanceof OffsetDateTime
            ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(date)
            : date.toString();
  }

  private LocalDate day(TemporalAccessor date) {
    return date instanceof Instant instant
        ? LocalDate.ofInstant(instant, zoneFor("is a Unix time, whose day depends on the place"))
        : LocalDate.from(date);
  }

  private Instant instant(TemporalAccessor date) {
    if (date instanceof LocalDate) {
      throw new AmbiguousDateException("has no time of day; use as: day");
    } else if (!(date instanceof LocalDateTime time)) {
      return Instant.from(date);
    } else {
      ZoneId region = zoneFor("has no offset");
      List<ZoneOffset> valid = region.getRules().getValidOffsets(time);
      if (valid.size() != 1) {
        throw new AmbiguousDateException(
            "is a time that the clocks of %s %s; if the page keeps to one offset, give that as the zone, or else use as: date"
                .formatted(region, valid.isEmpty() ? "skip" : "show twice"));
      }
      return time.toInstant(valid.get(0));
    }
  }

  private ZoneId zoneFor(String need) {
    if (zone == null) {
      throw new AmbiguousDateException(need + "; set zone, such as Europe/Berlin or UTC");
    }
    return zone;
  }

  /** Most databases hold no other years. */
  private static LocalDate inRange(LocalDate day) {
    if (day.getYear() < 1 || day.getYear() > 9999) {
      throw new AmbiguousDateException("lies outside the years 1 to 9999; use as: date");
    }
    return day;
  }
}
