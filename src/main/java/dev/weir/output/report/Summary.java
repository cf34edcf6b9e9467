package dev.weir.output.report;

import dev.weir.event.Flag;
import dev.weir.limit.ResidentMemory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/** The closing lines of a run. Make it as the run starts: it times from then. */
public final class Summary {
  private static final int FIELDS_SHOWN = 100;

  private final Tally tally;
  private final long start = System.nanoTime();
  private final long itemsBefore;

  /** What the tally holds already, from an interrupted run, is left out of the rate. */
  public Summary(Tally tally) {
    this.tally = tally;
    this.itemsBefore = tally.results() + tally.failures();
  }

  /** The lines that a watch adds. */
  public List<String> changeLines() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Changes: %s new, %s changed, %s gone"
            .formatted(
                number(tally.count("change.new")),
                number(tally.count("change.changed")),
                number(tally.count("change.gone"))));
    tallied(
        lines,
        "change.recipe",
        "change",
        " after the recipe, steps or key changed, which may be the cause");
    tallied(lines, "round.incomplete", "incomplete round", ", where nothing counts as gone");
    tallied(
        lines,
        "round.doubted",
        "round",
        " that the next run must confirm before anything counts as lost");
    return lines;
  }

  /** A line for each check that a finished run has failed. */
  public List<String> faults(List<MinFill> minFills, ExpectedFields expected) {
    List<String> faults = new ArrayList<>();
    if (tally.nothingMatched()) {
      faults.add("Nothing matched at all; weir try shows why on one page.");
    } else {
      faults.addAll(expected.faults(tally, minFills));
    }
    minFills.stream()
        .map(least -> least.shortfall(tally))
        .filter(Objects::nonNull)
        .forEach(faults::add);
    return faults;
  }

  public List<String> lines() {
    return lines((System.nanoTime() - start) / 1e9, ResidentMemory.peak());
  }

  /** For work that another process has done. */
  public List<String> linesWithoutMemory() {
    return lines((System.nanoTime() - start) / 1e9, OptionalLong.empty());
  }

  public List<String> lines(double seconds, OptionalLong peakBytes) {
    long items = tally.results() + tally.failures() - itemsBefore;
    List<String> lines = new ArrayList<>();
    lines.add(
        count(tally.results(), "result")
            + ", "
            + count(tally.failures(), "failure")
            + " in "
            + time(seconds)
            + " ("
            + rate(items / Math.max(seconds, 0.001))
            + (peakBytes.isPresent()
                ? ", peak memory " + number(peakBytes.getAsLong() >> 20) + " MB"
                : "")
            + ")");
    mostFirst(tally.failuresByReason())
        .forEach(e -> note(lines, e.getValue(), "failure", ": " + e.getKey()));
    tallied(lines, Tally.EMPTY, "result", " where nothing matched");
    tallied(lines, Tally.EMPTY_JOBS, "event", " where \"each\" matched nothing");
    List<Map.Entry<String, Long>> missing = mostFirst(tally.missing());
    String all = count(tally.results(), "result");
    for (var field : missing.subList(0, Math.min(FIELDS_SHOWN, missing.size()))) {
      lines.add(
          "  %s is missing in %s of %s".formatted(field.getKey(), number(field.getValue()), all));
    }
    note(lines, missing.size() - FIELDS_SHOWN, "more field", " missing in some results");
    tallied(lines, Tally.WITH_PROBLEMS, "result", " with problems");
    tallied(
        lines,
        Tally.TRUNCATED,
        "event",
        " stopped at the page limit; " + Flag.MAX_PAGES + " raises it");
    tallied(lines, Tally.CANCELLED, "event", " cancelled");
    tally
        .unmatched()
        .forEach((join, rows) -> note(lines, rows, "row", " of " + join + " matched no item"));
    tallied(
        lines, Tally.MISFITS, "result", " with data that fits no column; it is among the problems");
    tallied(
        lines,
        Tally.UNFIT,
        "result",
        " with a value that does not fit its column; it is among the problems");
    tallied(lines, Tally.SET_ASIDE, "result", " refused by the table, and kept in weir_problems");
    tallied(lines, Tally.KEYLESS, "result", " without the --key; each has its own row");
    tallied(lines, Tally.REPLACING, "result", " replaced a row with the same --key");
    tallied(
        lines,
        Tally.REPEATS,
        "further answer",
        " for a URL already in the map, under URL#2, URL#3 and so on");
    return lines;
  }

  private static List<Map.Entry<String, Long>> mostFirst(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .toList();
  }

  private void tallied(List<String> lines, String counter, String noun, String rest) {
    note(lines, tally.count(counter), noun, rest);
  }

  private static void note(List<String> lines, long count, String noun, String rest) {
    if (count > 0) {
      lines.add("  " + count(count, noun) + rest);
    }
  }

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  static String rate(double perSecond) {
    return String.format(Locale.ROOT, perSecond < 10 ? "%.1f/s" : "%,.0f/s", perSecond);
  }

  /** A span of time for people, such as 2m05s. */
  public static String time(double seconds) {
    long whole = Math.round(seconds);
    if (whole < 60) {
      return String.format(Locale.ROOT, seconds < 10 ? "%.1fs" : "%.0fs", seconds);
    }
    return whole < 3600
        ? String.format(Locale.ROOT, "%dm%02ds", whole / 60, whole % 60)
        : String.format(Locale.ROOT, "%dh%02dm", whole / 3600, whole / 60 % 60);
  }
}
