package dev.weir.service;

import static dev.weir.service.Cluster.await;

import dev.weir.topology.Names;
import dev.weir.work.Work;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Lets requests start only while the cluster has lately confirmed that this instance is in the
 * group. One that was frozen or cut off may have lost its hosts to another, and Streams learns that
 * too late to keep the two from pressing on a host together.
 */
final class Ownership implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_GAP = Duration.ofSeconds(2);

  private final Admin admin;
  private final String group;
  private final String instance;
  private final Work work;
  private final long session;
  private final Loop loop;
  private long askAt = System.nanoTime();

  /**
   * The session is how long the group waits for a silent member before it gives its work to others.
   */
  Ownership(
      Cluster cluster,
      Admin admin,
      Names names,
      String instance,
      Duration session,
      Work work,
      Consumer<Throwable> died) {
    this.admin = admin;
    this.group = names.engineGroup();
    this.instance = instance;
    this.work = work;
    this.session = session.toNanos();
    work.ownUntil(askAt);
    loop = new Loop("checking its membership", cluster, PAUSE, this::step, () -> {}, died);
  }

  private void step() {
    long asked = System.nanoTime();
    if (asked - askAt >= 0 && isMember()) {
      // The rest of the session allows for the time since its last heartbeat.
      work.ownUntil(asked + session * 2 / 3);
      askAt = asked + Math.min(LONGEST_GAP.toNanos(), session / 6);
    }
  }

  /**
   * An instance that was dropped closes its partitions before it joins again, so its name is
   * enough.
   */
  private boolean isMember() {
    try {
      return await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
          .flatMap(description -> description.members().stream())
          .anyMatch(member -> member.groupInstanceId().orElse("").startsWith(instance));
    } catch (GroupIdNotFoundException | RetriableException e) {
      return false;
    }
  }

  @Override
  public void close() {
    loop.close();
  }
}
