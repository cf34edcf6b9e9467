package dev.weir.app.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.ClusterException;
import dev.weir.app.engine.Instance;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.engine.Engine;
import dev.weir.output.Outputs;
import dev.weir.output.report.ExpectedFields;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Writes a run's answers to its outputs as they are committed, and takes the checkpoints. */
final class Collector {
  /** The run's end is noticed between polls, and it comes soon after a record. */
  private static final Duration BUSY_POLL = Duration.ofMillis(20);

  private static final Duration IDLE_POLL = Duration.ofMillis(250);
  private static final long CHECKPOINT_NANOS = Duration.ofSeconds(2).toNanos();

  private final Instance instance;
  private final Receiver receiver;
  private final Outputs outputs;
  private final ExpectedFields expected;
  private long checkpointAt = System.nanoTime();
  private @Nullable ObjectNode saved;

  Collector(Instance instance, Receiver receiver, Outputs outputs, ExpectedFields expected) {
    this.instance = instance;
    this.receiver = receiver;
    this.outputs = outputs;
    this.expected = expected;
  }

  /** Writes until every event is answered, or returns false once {@code stop} is done. */
  boolean collect(Feeder feeder, OptionalLong totalAhead, Future<?> stop, Run.Observer observer) {
    Engine engine = instance.engine();
    long idlePolls = 0;
    while (!feeder.isAnswered()) {
      boolean any = receiver.poll(idlePolls < 5 ? BUSY_POLL : IDLE_POLL, this::write);
      idlePolls = any ? 0 : idlePolls + 1;
      outputs.flush();
      if (engine.failure().isDone()) {
        throw new ClusterException(instance.cluster(), engine.failure().join());
      }
      if (stop.isDone()) {
        outputs.checkpoint(receiver.position());
        return false;
      }
      checkpointIfDue();
      OptionalLong total = feeder.total().isPresent() ? feeder.total() : totalAhead;
      observer.progress(engine.finished(), total, outputs.tally(), pace(engine.summary()));
    }
    receiver.drain(
        this::write,
        () -> {
          if (outputs.needsCheckpoint()) {
            outputs.checkpoint(receiver.position());
          }
        });
    outputs.checkpoint(receiver.position());
    return true;
  }

  private void write(Channel channel, byte[] json) {
    outputs.accept(channel, json);
    if (channel == Channel.RESULTS) {
      expected.count(json, outputs.tally());
    }
  }

  /** Records are deleted one checkpoint late, in case a power cut undoes the latest. */
  private void checkpointIfDue() {
    if (!outputs.needsCheckpoint() && System.nanoTime() - checkpointAt <= CHECKPOINT_NANOS) {
      return;
    }
    ObjectNode position = receiver.position();
    if (!position.equals(saved) && outputs.checkpoint(position)) {
      if (saved != null) {
        receiver.deleteBefore(saved);
      }
      saved = position;
    }
    checkpointAt = System.nanoTime();
  }

  private static @Nullable String pace(QueueSummary queues) {
    if (queues.busiest().isEmpty()) {
      return null;
    }
    QueueSummary.Host host = queues.busiest().get(0);
    if (host.why() == WaitReason.STEPS) {
      return "waiting for " + host.why().cause();
    }
    boolean limited = !List.of(WaitReason.RESPONSES, WaitReason.EXTRACTION).contains(host.why());
    return limited && !host.name().isEmpty()
        ? host.name() + " is limited by " + host.why().cause()
        : null;
  }
}
