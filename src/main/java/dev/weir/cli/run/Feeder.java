package dev.weir.cli.run;

import dev.weir.cli.input.Entry;
import dev.weir.cli.input.EntryReader;
import dev.weir.cli.input.InputException;
import dev.weir.cli.input.Inputs;
import dev.weir.cli.options.WatchOptions;
import dev.weir.event.Units;
import dev.weir.job.RecordLimits;
import dev.weir.service.client.Sender;
import dev.weir.service.client.WatchTopics;
import dev.weir.service.cluster.Cluster;
import dev.weir.service.engine.Engine;
import dev.weir.topology.TopicNames;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a run's input to its one-partition topic, on a thread of its own. An event's offset is its
 * place in the input, so the topic itself says where a resumed run goes on.
 */
public final class Feeder {
  /** The input runs this far, or a second's work, ahead of a busy engine, to stay in its caches. */
  private static final int AHEAD = 10_000;

  /** How far it runs ahead of a slow one, to find other hosts behind the one that holds it up. */
  private static final int FAR_AHEAD = 1_000_000;

  private static final long BUSY_PER_SECOND = 300;
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final Engine engine;
  private final @Nullable RunWatch watch;
  private long sampledAt = System.nanoTime();
  private long finishedThen;
  private int slowSeconds;
  private long lead = AHEAD;

  private Feeder(Engine engine, @Nullable RunWatch watch) {
    this.watch = watch;
    this.engine = engine;
    finishedThen = engine.finished();
  }

  /** Completes with the number of events once all are sent, or with whatever stopped that. */
  static CompletableFuture<Long> start(
      Inputs inputs,
      NamedHosts hosts,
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
            return feeder.feed(reader, hosts, sender);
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

  private long feed(EntryReader reader, NamedHosts hosts, Sender sender) {
    long count = 0;
    for (Entry entry; (entry = reader.next()) != null; count++) {
      hosts.add(entry.event());
      RunWatch.check(entry, watch != null);
      WatchOptions.fill(entry.event(), watch == null ? null : watch.watch());
      if (count >= sender.held()) {
        while (count % 256 == 0 && count - engine.finished() > lead()) {
          LockSupport.parkNanos(SECOND / 50);
        }
        if (!sender.send(entry.event())) {
          throw tooLarge(entry);
        }
      }
    }
    sender.flush();
    return count;
  }

  private long lead() {
    long now = System.nanoTime();
    if (now - sampledAt > SECOND) {
      long finished = engine.finished();
      long rate = (finished - finishedThen) * SECOND / (now - sampledAt);
      slowSeconds = rate < BUSY_PER_SECOND && engine.ready() ? slowSeconds + 1 : 0;
      lead = slowSeconds > 2 ? FAR_AHEAD : Math.max(AHEAD, rate);
      finishedThen = finished;
      sampledAt = now;
    }
    return lead;
  }
}
