package dev.weir.app.jobs;

import dev.weir.app.client.Client;
import dev.weir.event.Fault;
import dev.weir.event.Json;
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
  private final Channel channel;
  private final Set<String> closed;

  /** Closed failures included, since the topic has them. */
  private final long total;

  /**
   * Some answers, as JSON.
   *
   * @param next where the next page begins; null if the job has ended, and has no more
   * @param hasMore more can be read at once
   */
  public record AnswerPage(List<byte[]> items, @Nullable String next, boolean hasMore) {}

  private JobAnswers(Client client, BatchRecord job, Channel channel) {
    this.client = client;
    this.job = job;
    this.channel = channel;
    if (channel == Channel.RESULTS) {
      closed = Set.of();
      total = job.results;
    } else {
      closed = client.scan(scan -> new BatchReader(scan, client.names).closedFailures(job));
      total = job.closedFailures + job.failures.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  /** Null if no job has the id. */
  public static @Nullable JobAnswers of(Client client, String id, boolean failures) {
    BatchRecord job = new Jobs(client).find(id).record();
    return job.exists()
        ? new JobAnswers(client, job, failures ? Channel.FAILURES : Channel.RESULTS)
        : null;
  }

  public boolean areFailures() {
    return channel == Channel.FAILURES;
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
    if (from.met() >= total) {
      return page(List.of(), from);
    }
    AnswerScan.Slice slice =
        client.scan(
            scan -> new AnswerScan(scan, client.names).read(job, channel, total, from, most));
    if (slice.answers().isEmpty() && slice.atEnd()) {
      throw new Refusal(
          Refusal.Kind.GONE,
          "%s no longer has %s of the job's %s records; raise its retention.ms to keep them longer"
              .formatted(client.names.topic(channel), total - from.met(), total));
    }
    return page(slice.answers().stream().filter(this::isOpen).toList(), slice.next());
  }

  private AnswerPage page(List<byte[]> items, Cursor next) {
    boolean more = next.met() < total;
    return new AnswerPage(items, more || !job.isFinished() ? write(next) : null, more);
  }

  private boolean isOpen(byte[] answer) {
    return closed.isEmpty() || !closed.contains(Json.read(answer).path("failureId").asText());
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
