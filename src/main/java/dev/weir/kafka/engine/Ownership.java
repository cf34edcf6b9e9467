package dev.weir.kafka.engine;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.cluster.ThreadMembers;
import dev.weir.stage.frontier.queue.FetchStages;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Lets requests start only while the cluster has lately confirmed that this instance is in the
 * group. One that was frozen or cut off may have lost its hosts to another, and Streams learns that
 * too late to keep the two from sending requests to one host at the same time.
 */
final class Ownership implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_GAP = Duration.ofSeconds(2);

  private final Admin admin;
  private final String group;
  private final List<String> threads;
  private final FetchStages fetchStages;
  private final long session;
  private final BackgroundDuty duty;

  /** {@code session} is how long the group waits before it reassigns a silent member's work. */
  Ownership(
      EngineTopics topics,
      String instance,
      Duration session,
      FetchStages fetchStages,
      Consumer<Throwable> died) {
    admin = topics.admin;
    group = topics.settings.names().engineGroup();
    threads = ThreadMembers.of(instance, topics.settings.size().threads());
    this.fetchStages = fetchStages;
    this.session = session.toNanos();
    fetchStages.ownUntil(System.nanoTime());
    duty =
        new BackgroundDuty(
            "checking its membership", topics.cluster, PAUSE, this::step, () -> {}, died);
  }

  private void step() {
    long asked = System.nanoTime();
    if (isMember()) {
      // The rest of the session allows for the time since its last heartbeat.
      fetchStages.ownUntil(asked + session * 2 / 3);
      // The duty adds its own pause, and interrupts this wait when it closes.
      long next = asked + Math.min(LONGEST_GAP.toNanos(), session / 6);
      LockSupport.parkNanos(next - PAUSE.toNanos() - System.nanoTime());
    }
  }

  /**
   * Each stream thread is a member of its own. One that was dropped closes its partitions before it
   * joins again, so its name is enough.
   */
  private boolean isMember() {
    try {
      return await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
          .flatMap(description -> description.members().stream())
          .map(member -> member.groupInstanceId().orElse(""))
          .toList()
          .containsAll(threads);
    } catch (GroupIdNotFoundException | RetriableException e) {
      return false;
    }
  }

  @Override
  public void close() {
    duty.close();
  }
}
