package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.client.Client;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.kafka.client.AnswerScan;
import dev.weir.kafka.client.AnswerScan.Cursor;
import dev.weir.kafka.client.BatchReader;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.progress.BatchRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The results or the open failures of one job, as they stood when this was made. For one thread at
 * a time.
 */
public final class JobAnswers {
  private static final Pattern CURSOR = Pattern.compile("\\d{1,18}(-\\d{1,9}_\\d{1,18})*+");

  private final Client client;
  private final BatchRecord job;
  private final AnswerScan.Answers answers;
  private final boolean skipLost;

  /**
   * Some answers, as JSON.
   *
   * @param next where the next page begins; null if the job has ended, and has no more
   * @param hasMore more can be read at once
   */
  public record AnswerPage(List<byte[]> items, @Nullable String next, boolean hasMore) {}

  private JobAnswers(
      Client client, BatchRecord job, boolean failures, @Nullable Reason only, boolean skipLost) {
    this.client = client;
    this.job = job;
    this.skipLost = skipLost;
    answers =
        failures
            ? openFailures(only)
            : new AnswerScan.Answers(
                job.batch, Channel.RESULTS, job.startedAt, job.results, any -> true);
  }

  private AnswerScan.Answers openFailures(@Nullable Reason only) {
    Set<String> closed =
        client.scan(scan -> new BatchReader(scan, client.names).closedFailures(job));
    // Once lists of closed failures have expired, nobody can tell whether an older one is open.
    long since =
        closed.size() < job.closedFailures
            ? System.currentTimeMillis() - BatchRecord.KEPT.toMillis()
            : job.startedAt;
    return new AnswerScan.Answers(
        job.batch,
        Channel.FAILURES,
        Math.max(since, job.startedAt),
        job.closedFailures + job.failures.values().stream().mapToLong(Long::longValue).sum(),
        failure ->
            (closed.isEmpty() && only == null) || isWanted(Json.read(failure), closed, only));
  }

  private static boolean isWanted(JsonNode failure, Set<String> closed, @Nullable Reason only) {
    return !closed.contains(failure.path("failureId").asText())
        && (only == null || only.json().equals(failure.path("reason").asText()));
  }

  /**
   * Null if no job has the id.
   *
   * @param only the reason of the wanted failures; null for all
   * @param skipLost passes over answers that are too old to be read
   */
  public static @Nullable JobAnswers of(
      Client client, String id, boolean failures, @Nullable Reason only, boolean skipLost) {
    BatchRecord job = new Jobs(client).find(id).record();
    return job.exists() ? new JobAnswers(client, job, failures, only, skipLost) : null;
  }

  public boolean areFailures() {
    return answers.channel() == Channel.FAILURES;
  }

  public JobStatus.State state() {
    return JobStatus.State.of(job);
  }

  /**
   * Reads on from an earlier page's {@code next}, or from the start.
   *
   * @throws Refusal in place of an empty page, if Kafka has deleted answers that were not read
   */
  public AnswerPage page(@Nullable String after, int most) {
    Cursor from = after == null ? Cursor.START : parse(after);
    if (from.met() >= answers.total()) {
      return page(List.of(), from);
    }
    AnswerScan.Slice slice =
        client.scan(scan -> new AnswerScan(scan, client.names).read(answers, from, most));
    if (slice.atEnd() && skipLost) {
      return page(slice.answers(), new Cursor(answers.total(), slice.next().offsets()));
    } else if (slice.atEnd() && slice.answers().isEmpty()) {
      throw new Refusal(
          Refusal.Kind.GONE,
          "%s of the job's %s records in %s have expired; ?skipLost=true gives the others"
              .formatted(
                  answers.total() - slice.next().met(),
                  answers.total(),
                  client.names.topic(answers.channel())));
    }
    return page(slice.answers(), slice.next());
  }

  private AnswerPage page(List<byte[]> items, Cursor next) {
    boolean more = next.met() < answers.total();
    return new AnswerPage(items, more || !job.isFinished() ? write(next) : null, more);
  }

  private static String write(Cursor cursor) {
    StringBuilder text = new StringBuilder().append(cursor.met());
    cursor.offsets().forEach((partition, offset) -> text.append("-" + partition + "_" + offset));
    return text.toString();
  }

  private static Cursor parse(String after) {
    if (!CURSOR.matcher(after).matches()) {
      throw Fault.invalid("after", "must be the next of an earlier page");
    }
    String[] numbers = after.split("[-_]", -1);
    Map<Integer, Long> offsets = new HashMap<>();
    for (int i = 1; i < numbers.length; i += 2) {
      offsets.put(Integer.valueOf(numbers[i]), Long.valueOf(numbers[i + 1]));
    }
    return new Cursor(Long.parseLong(numbers[0]), offsets);
  }
}
