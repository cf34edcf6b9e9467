package dev.weir.cli.jobs;

import dev.weir.app.jobs.ServiceJson;
import dev.weir.output.report.RepairAdvice;
import dev.weir.stage.watch.WatchStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The watches in the output of {@code weir status}. */
final class WatchList {
  private static final int SHOWN = 20;
  private static final String ROW = "%n%-16s %9s  %-32s %-20s  %-10s %s";

  private WatchList() {}

  /** Lines to add to the rest of the status; none without a watch. */
  static String toText(List<WatchStatus> watches) {
    if (watches.isEmpty()) {
      return "";
    }
    StringBuilder text = new StringBuilder(System.lineSeparator());
    text.append(ROW.formatted("WATCH", "RECORDS", "LAST ROUND", "NEXT ROUND", "ID", "URL"));
    for (WatchStatus watch : watches.subList(0, Math.min(SHOWN, watches.size()))) {
      String last =
          watch.last() == null
              ? "-"
              : ServiceJson.time(watch.lastEndedAt()) + " " + watch.last().outcome().json();
      String next =
          watch.running() ? "running" : watch.id() == null ? "-" : ServiceJson.time(watch.nextAt());
      text.append(
          ROW.formatted(
              plain(watch.name()),
              watch.records(),
              last,
              next,
              plain(Objects.requireNonNullElse(watch.id(), "-")),
              plain(watch.source())));
    }
    if (watches.size() > SHOWN) {
      text.append("%nand %s more; --json lists them all".formatted(watches.size() - SHOWN));
    }
    List<String> broken = WatchStatus.brokenPages(watches, field -> Optional.empty());
    Stream.concat(
            WatchStatus.warnings(watches).stream(), RepairAdvice.UNKNOWN.lines(broken).stream())
        .forEach(line -> text.append(System.lineSeparator()).append(plain(line)));
    return text.toString();
  }

  /** Any producer chooses names and ids, which must not steer the terminal. */
  private static String plain(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }
}
