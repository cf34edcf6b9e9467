package dev.weir.event;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes durations ({@code 250ms}) and sizes ({@code 16MB}) as users spell them. */
public final class Units {
  private static final Pattern AMOUNT =
      Pattern.compile("\\s*(\\d{1,12}(?:\\.\\d{1,9})?)\\s*(\\w*)\\s*");

  private Units() {}

  /** Reads a duration. A bare number is seconds, as in curl. */
  public static Duration duration(String text) {
    Matcher match = AMOUNT.matcher(text);
    long millis =
        switch (match.matches() ? match.group(2).toLowerCase(Locale.ROOT) : "?") {
          case "ms" -> 1;
          case "", "s" -> 1000;
          case "m", "min" -> 60_000;
          case "h" -> 3_600_000;
          case "d" -> 86_400_000;
          default ->
              throw new IllegalArgumentException(
                  "'%s' is not a duration; write 250ms, 30s, 5m or 1h"
                      .formatted(UserObject.shorten(text)));
        };
    Duration duration = Duration.ofMillis(times(match, millis));
    if (duration.toDays() > 30) {
      throw new IllegalArgumentException("'" + text + "' is longer than the limit of 30 days");
    }
    return duration;
  }

  /** Reads a size in bytes. Units are powers of 1024. */
  public static long size(String text) {
    Matcher match = AMOUNT.matcher(text);
    int shift =
        switch (match.matches() ? match.group(2).toLowerCase(Locale.ROOT) : "?") {
          case "", "b" -> 0;
          case "k", "kb", "kib" -> 10;
          case "m", "mb", "mib" -> 20;
          case "g", "gb", "gib" -> 30;
          default ->
              throw new IllegalArgumentException(
                  "'" + UserObject.shorten(text) + "' is not a size; write 512KB, 16MB or 1GB");
        };
    return times(match, 1L << shift);
  }

  private static long times(Matcher match, long unit) {
    return new BigDecimal(match.group(1))
        .multiply(BigDecimal.valueOf(unit))
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }

  public static String show(Duration duration) {
    long millis = duration.toMillis();
    return millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
  }

  public static String showSize(long bytes) {
    int power = Math.min(3, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
    String amount = String.format(Locale.ROOT, "%.1f", bytes / (double) (1L << (10 * power)));
    return amount.replace(".0", "") + new String[] {" bytes", "KB", "MB", "GB"}[power];
  }
}
