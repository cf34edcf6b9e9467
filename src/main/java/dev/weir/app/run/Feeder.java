package dev.weir.app.run;

import dev.weir.app.engine.Instance;
import dev.weir.app.jobs.Send;
import dev.weir.app.settings.WatchSettings;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.RetryEvent;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.engine.Engine;
import dev.weir.output.rerun.RetriedFailures;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a run's input to its one-partition topic, on a thread of its own. An event's offset is its
 * place in the input, so the topic itself says where a resumed run goes on.
 */
final class Feeder implements AutoCloseable {
  private static final long PAUSE_NANOS = Duration.ofMillis(20).toNanos();

  private final RunPlan plan;
  private final Instance instance;
  private final @Nullable StateFile memory;
  private final RetriedFailures retried;
  private final ReadAhead readAhead;
  private final boolean retrying;
  private final CompletableFuture<Long> fed;
  private volatile boolean closed;

  /** Starts feeding. {@code retried} is told of each failure record in the input. */
  Feeder(
      RunPlan plan,
      Instance instance,
      @Nullable StateFile memory,
      @Nullable RunRetry retry,
      RetriedFailures retried) {
    this.plan = plan;
    this.instance = instance;
    this.memory = memory;
    this.retried = retried;
    readAhead = new ReadAhead(System.nanoTime(), instance.engine().finished());
    retrying = retry != null && retry.isRetrying();
    fed =
        CompletableFuture.supplyAsync(
            retry != null && retrying ? () -> feed(retry) : this::feed,
            job -> BackgroundDuty.once("input", job));
  }

  /** The number of events once all are sent, if that says how far a run has come. */
  OptionalLong total() {
    return fed.isDone() && !retrying ? OptionalLong.of(fed.join()) : OptionalLong.empty();
  }

  /** Whether all events are sent and answered. Throws whatever has stopped the sending. */
  boolean isAnswered() {
    long finished = instance.engine().finished();
    // A retry sends some events again by itself.
    return fed.isDone()
        && finished >= fed.join()
        && (!retrying || finished >= instance.engine().inputEnd());
  }

  private long feed(RunRetry retry) {
    try (Sender sender = new Sender(instance.cluster(), instance.names())) {
      if (sender.held() == 0) {
        retry.sendTo(instance, sender);
        sender.flush();
      }
      return 1;
    }
  }

  private long feed() {
    try (Sender sender = new Sender(instance.cluster(), instance.names());
        EntryReader reader = plan.inputs().open()) {
      // Once an event has been sent, the broker has the whole memory, and may have changed it.
      if (memory != null && sender.held() == 0) {
        memory.sendTo(new WatchTopics(instance.cluster(), instance.names()));
      }
      long count = 0;
      for (Entry entry; !closed && (entry = reader.next()) != null; count++) {
        prepare(entry);
        if (count >= sender.held()) {
          while (count % 256 == 0 && !closed && isTooFarAhead(count)) {
            LockSupport.parkNanos(PAUSE_NANOS);
          }
          Send.entry(sender, entry, Map.of());
        }
      }
      sender.flush();
      return count;
    }
  }

  /** Also sees the entries that an interrupted run has sent. */
  private void prepare(Entry entry) {
    plan.hosts().add(entry.event());
    if (entry.event() instanceof RetryEvent retry) {
      retried.add(retry.failure());
      retry.complete(plan.defaults().query(), plan.setup().settings().network().headers().keySet());
    }
    InputSurvey.checkWatch(entry, memory != null);
    WatchSettings.fill(entry.event(), plan.watch());
  }

  private boolean isTooFarAhead(long sent) {
    Engine engine = instance.engine();
    long finished = engine.finished();
    return sent - finished > readAhead.events(System.nanoTime(), finished, engine.ready());
  }

  @Override
  public void close() {
    closed = true;
  }
}
