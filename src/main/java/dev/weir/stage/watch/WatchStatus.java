package dev.weir.stage.watch;

import dev.weir.event.answer.RoundSummary;
import dev.weir.stage.store.StoredFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A watch as {@code weir status} shows it. Each has one key in the compacted status topic.
 *
 * @param variant null for the first of its name and URL
 * @param id that of its schedule, or null if it has none
 * @param nextAt when its next round is due, or 0
 * @param lastEndedAt when {@code last} ended, or 0
 * @param past the latest rounds, the newest first
 */
public record WatchStatus(
    String name,
    String url,
    @Nullable String variant,
    @Nullable String id,
    long everyMillis,
    long nextAt,
    boolean running,
    long records,
    @Nullable RoundSummary last,
    long lastEndedAt,
    List<PastRound> past) {
  public static final StoredFormat<WatchStatus> FORMAT = new StoredFormat<>(WatchStatus.class);

  /** Tells these keys from the topic's others. */
  public static final String KEY_PREFIX = "watch/";

  private static final int WARNINGS_SHOWN = 20;

  /** The URL, with the variant if it is not the first. */
  public String source() {
    return variant == null ? url : url + " (variant " + variant + ")";
  }

  /**
   * For each watch whose last round has lost a field or a list, a page that shows it.
   *
   * @param lacking gives a page that lacks a field, if one is known. The watch's own URL may only
   *     lead to such pages
   */
  public static List<String> brokenPages(
      List<WatchStatus> watches, Function<String, Optional<String>> lacking) {
    List<String> pages = new ArrayList<>();
    for (WatchStatus watch : watches) {
      RoundSummary last = watch.last;
      if (last != null && !last.vanished().isEmpty()) {
        pages.add(lacking.apply(last.vanished().get(0)).orElse(watch.url));
      } else if (last != null && last.unmatchedPage() != null) {
        pages.add(last.unmatchedPage());
      }
    }
    return pages;
  }

  /** A line for each of the first few watches whose last round has something to look into. */
  public static List<String> warnings(List<WatchStatus> watches) {
    List<String> all = new ArrayList<>();
    for (WatchStatus watch : watches) {
      String warning = watch.last == null ? null : watch.last.warning();
      if (warning != null) {
        all.add("Watch %s of %s: %s".formatted(watch.name, watch.source(), warning));
      }
    }
    if (all.size() > WARNINGS_SHOWN) {
      int more = all.size() - WARNINGS_SHOWN;
      all.subList(WARNINGS_SHOWN, all.size()).clear();
      all.add("and " + more + " more such watches");
    }
    return all;
  }
}
