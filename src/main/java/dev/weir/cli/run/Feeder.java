package dev.weir.cli.run;

import dev.weir.cli.options.WatchOptions;
import dev.weir.event.Units;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.source.Inputs;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a run's input to its one-partition topic, on a thread of its own. An event's offset is its
 * place in the input, so the topic itself says where a resumed run goes on.
 */
public final class Feeder {
  private static final long PAUSE_NANOS = Duration.ofMillis(20).toNanos();

  private final Engine engine;
  private final @Nullable RunWatch watch;
  private final ReadAhead readAhead;

  private Feeder(Engine engine, @Nullable RunWatch watch) {
    this.watch = watch;
    this.engine = engine;
    readAhead = new ReadAhead(System.nanoTime(), engine.finished());
  }

  /**
   * Completes with the number of events once all are sent, or with whatever stopped that. {@code
   * preparer} sees each entry first, also those that an interrupted run has sent.
   */
  static CompletableFuture<Long> start(
      Inputs inputs,
      Consumer<Entry> preparer,
      Cluster cluster,
      TopicNames names,
      Engine engine,
      @Nullable RunWatch watch) {
    Feeder feeder = new Feeder(engine, watch);
    return CompletableFuture.supplyAsync(
        () -> {
          try (Sender sender = new Sender(cluster, names);
              EntryReader reader = inputs.open()) {
            // Once an event has been sent, the broker has the whole memory, and may have changed
            // it.
            if (watch != null && sender.held() == 0) {
              watch.memory().sendTo(new WatchTopics(cluster, names));
            }
            return feeder.feed(reader, preparer, sender);
          }
        },
        task -> {
          Thread thread = new Thread(task, "weir-input");
          thread.setDaemon(true);
          thread.start();
        });
  }

  public static InputException tooLarge(Entry entry) {
    return new InputException(
        entry.place()
            + ": the event is far over the limit of "
            + Units.showSize(RecordLimits.EVENT));
  }

  private long feed(EntryReader reader, Consumer<Entry> preparer, Sender sender) {
    long count = 0;
    for (Entry entry; (entry = reader.next()) != null; count++) {
      preparer.accept(entry);
      RunWatch.check(entry, watch != null);
      WatchOptions.fill(entry.event(), watch == null ? null : watch.watch());
      if (count >= sender.held()) {
        while (count % 256 == 0 && isTooFarAhead(count)) {
          LockSupport.parkNanos(PAUSE_NANOS);
        }
        if (!sender.send(entry.event())) {
          throw tooLarge(entry);
        }
      }
    }
    sender.flush();
    return count;
  }

  private boolean isTooFarAhead(long sent) {
    long finished = engine.finished();
    return sent - finished > readAhead.events(System.nanoTime(), finished, engine.ready());
  }
}
