package dev.weir.service;

import dev.weir.topology.Names;
import dev.weir.work.Activity;
import dev.weir.work.Work;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * An instance's small duties: it deletes internal records that have been read, follows the input
 * topic as it grows, and, in a service, publishes its status and measures the backlog.
 */
final class Housekeeping implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final int ROUNDS_PER_LOOK = 3;
  private static final int ROUNDS_PER_PURGE = 10;
  private static final long CONTACT_NANOS = Duration.ofSeconds(15).toNanos();

  private final Names names;
  private final Offsets offsets;
  private final Topics topics;
  private final Work work;
  private final @Nullable KafkaProducer<byte[], byte[]> status;
  private final Runnable purge;
  private final Loop loop;
  private Map<Integer, Activity> published = Map.of();

  private long round;
  private volatile long backlog;
  private volatile long contactAt = System.nanoTime();

  Housekeeping(
      Cluster cluster,
      Admin admin,
      Names names,
      Work work,
      Runnable purge,
      boolean service,
      Consumer<Throwable> died) {
    this.purge = purge;
    this.names = names;
    this.work = work;
    offsets = new Offsets(admin);
    topics = new Topics(admin, names);
    status = service ? cluster.producer() : null;
    loop = new Loop("housekeeping", cluster, PAUSE, this::step, this::last, died);
  }

  /** The unanswered events of the whole deployment, a few seconds ago. */
  long backlog() {
    return backlog;
  }

  /** Whether the cluster has answered lately. */
  boolean inContact() {
    return System.nanoTime() - contactAt < CONTACT_NANOS;
  }

  @Override
  public void close() {
    loop.close();
  }

  private void step() {
    if (status != null) {
      if (round % ROUNDS_PER_LOOK == 0) {
        List<TopicPartition> inputs = offsets.partitions(List.of(names.urls()));
        backlog = offsets.lag(offsets.committed(names.lagGroup(), inputs), inputs);
        contactAt = System.nanoTime();
        topics.followInput();
      }
      publish(status);
    }
    if (++round % ROUNDS_PER_PURGE == 0) {
      purge.run();
    }
  }

  private void last() {
    if (status != null) {
      status.close(Duration.ZERO);
    }
  }

  /** A former owner's last word may land late, so all is said again now and then. */
  @SuppressWarnings("FutureReturnValueIgnored") // The next round makes up for a lost record.
  private void publish(KafkaProducer<byte[], byte[]> producer) {
    Map<Integer, Activity> current = work.activity();
    current.forEach(
        (partition, activity) -> {
          if (!activity.equals(published.get(partition)) || round % 30 == 0) {
            byte[] key = partition.toString().getBytes(StandardCharsets.UTF_8);
            producer.send(
                new ProducerRecord<>(names.status(), 0, key, Status.ACTIVITY.write(activity)));
          }
        });
    published = new HashMap<>(current);
  }
}
