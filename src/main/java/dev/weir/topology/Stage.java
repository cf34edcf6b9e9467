package dev.weir.topology;

import dev.weir.job.Job;
import dev.weir.job.Outgoing;
import dev.weir.job.Table;
import dev.weir.work.Meters;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * What every processor needs of Streams, from its {@code init} to its {@code close}: sending
 * records, counting closed jobs, and a tick that runs only while there is something to do.
 */
final class Stage {
  private static final Duration TICK = Duration.ofMillis(2);

  private final ProcessorContext<byte[], byte[]> context;
  private final Commits commits;
  private final Commits.Ticks ticks;
  private final Meters meters;
  private final Rest rest;
  private final Table counts;
  private final Map<Integer, Long> closedJobs = new HashMap<>();
  private final Map<Outgoing.Channel, String> sinks = new EnumMap<>(Outgoing.Channel.class);
  private BooleanSupplier tick = () -> false;
  private @Nullable Cancellable ticking;

  Stage(
      ProcessorContext<byte[], byte[]> context,
      String name,
      Names.Store counts,
      Commits commits,
      Meters meters,
      Rest rest) {
    this.rest = rest;
    this.context = context;
    this.commits = commits;
    this.ticks = commits.new Ticks();
    this.meters = meters;
    this.counts = new StoreTable(context, counts);
    for (Outgoing.Channel channel : Outgoing.Channel.values()) {
      sinks.put(channel, sink(name, channel));
    }
  }

  static String sink(String stage, Outgoing.Channel channel) {
    return stage + "-to-" + channel;
  }

  ProcessorContext<byte[], byte[]> context() {
    return context;
  }

  /**
   * Runs work that must commit whole or not at all. Streams answers these two exceptions by rolling
   * back the one task and committing the shared transaction, with the records that the task has
   * already sent, which it then sends again. Any other exception aborts the transaction.
   */
  static void whole(Runnable work) {
    try {
      work.run();
    } catch (TimeoutException | TaskCorruptedException e) {
      throw new IllegalStateException("a stage was cut short between two records", e);
    }
  }

  Table counts() {
    return counts;
  }

  /** Starts ticking. The work says whether it wants another tick. */
  void onTick(BooleanSupplier work) {
    tick = work;
    stir();
    wake();
  }

  void send(Outgoing record) {
    RecordHeaders headers = new RecordHeaders();
    record.headers().forEach(header -> headers.add(header.key(), header.value()));
    context.forward(
        new Record<>(record.key(), record.value(), context.currentSystemTimeMs(), headers),
        sinks.get(record.channel()));
    commits.changed();
    meters.sent(record);
  }

  /** The job has its last answer in this transaction. */
  void answered(Job job) {
    closedJobs.merge(job.partition(), 1L, Long::sum);
    commits.changed();
  }

  /** Ends the work on a record. A commit may follow at once. */
  void processed() {
    saveCounts();
    changed();
    wake();
  }

  /** The tables changed with no record in or out. */
  void changed() {
    commits.changed();
    stir();
  }

  /** Work moved on, so the next tick should come soon. */
  void stir() {
    rest.stir();
  }

  void close() {
    ticks.end();
    if (ticking != null) {
      ticking.cancel();
      ticking = null;
    }
  }

  private void wake() {
    if (ticking == null) {
      ticking =
          context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, time -> whole(this::punctuate));
    }
  }

  private void punctuate() {
    boolean more = tick.getAsBoolean();
    saveCounts();
    if (ticks.due()) {
      context.commit();
    }
    if (!more && !commits.pending()) {
      close();
    }
  }

  private void saveCounts() {
    if (!closedJobs.isEmpty()) {
      closedJobs.forEach((partition, jobs) -> Count.add(counts, partition, jobs, 0));
      closedJobs.clear();
    }
  }
}
