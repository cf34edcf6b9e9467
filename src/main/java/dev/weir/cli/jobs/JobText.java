package dev.weir.cli.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.FormatMethod;
import dev.weir.app.jobs.JobStatus;
import dev.weir.app.jobs.ServiceJson;
import dev.weir.event.UserObject;
import dev.weir.output.terminal.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Jobs, as text for people. */
final class JobText {
  private static final String ROW = "%-24s %-9s %9s %9s %9s  %-20s  %s";

  private JobText() {}

  static String of(JobStatus job) {
    List<String> lines = new ArrayList<>();
    lines.add("State:          " + job.state().json());
    lines.add("Started:        " + time(job.startedAt()));
    lines.add("Last change:    " + time(job.updatedAt()));
    Instant nextRound = job.nextRound();
    if (nextRound != null) {
      lines.add("Next round:     " + time(nextRound));
    }
    lines.add(
        format("Events:         %,d", job.events())
            + (job.cancelledEvents() == 0
                ? ""
                : format(", of which %,d cancelled", job.cancelledEvents()))
            + (job.truncated() ? ", with some stopped at the page limit" : ""));
    lines.add(format("Pages waiting:  %,d", job.pagesWaiting()));
    job.waitingFor()
        .forEach(
            wait -> lines.add(format("  %,12d  %s", wait.pages(), Terminal.plain(wait.message()))));
    lines.add(
        format("Results:        %,d", job.results())
            + (job.withProblems() == 0
                ? ""
                : format(", of which %,d have problems", job.withProblems())));
    lines.add(
        format("Failures:       %,d", job.failures())
            + (job.closedFailures() == 0
                ? ""
                : format(" open, and %,d closed", job.closedFailures())));
    job.reasons()
        .forEach((reason, count) -> lines.add(format("  %,12d  %s", count, reason.json())));
    return String.join(System.lineSeparator(), lines);
  }

  static String table(List<JobStatus> jobs) {
    List<String> lines = new ArrayList<>();
    lines.add(
        ROW.formatted("ID", "STATE", "WAITING", "RESULTS", "FAILURES", "LAST CHANGE", "WAITS FOR"));
    for (JobStatus job : jobs) {
      String row =
          ROW.formatted(
              UserObject.shorten(job.id()),
              job.state().json(),
              format("%,d", job.pagesWaiting()),
              format("%,d", job.results()),
              format("%,d", job.failures()),
              time(job.updatedAt()),
              waitOf(job));
      lines.add(Terminal.plain(row).stripTrailing());
    }
    return String.join(System.lineSeparator(), lines);
  }

  private static String waitOf(JobStatus job) {
    Instant nextRound = job.nextRound();
    if (!job.waitingFor().isEmpty()) {
      return job.waitingFor().get(0).message();
    }
    return nextRound == null ? "" : "Its next round is at " + time(nextRound) + ".";
  }

  static String unknown(String id) {
    return "no job has the id " + id + "; weir jobs lists them";
  }

  /** Producers and pages choose the ids and names in it, which must not steer a terminal. */
  static void print(boolean asJson, JsonNode json, String text) {
    System.out.println(asJson ? Terminal.plainJson(json.toString()) : Terminal.plainLines(text));
  }

  private static String time(Instant time) {
    return ServiceJson.time(time.toEpochMilli());
  }

  @FormatMethod
  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
