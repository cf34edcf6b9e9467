package dev.weir.kafka.engine;

import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.lag.ActivitySample;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.frontier.queue.FetchStages;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * An instance's small duties: it deletes internal records that have been read and, in a service,
 * checks its topics, publishes its status and measures the backlog.
 */
final class Housekeeping implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final int ROUNDS_PER_LOOK = 3;
  private static final int ROUNDS_PER_PURGE = 10;
  private static final long CONTACT_NANOS = Duration.ofSeconds(15).toNanos();

  private final TopicNames names;
  private final Offsets offsets;
  private final Runnable followTopics;
  private final FetchStages fetchStages;
  private final @Nullable KafkaProducer<byte[], byte[]> status;
  private final Runnable purge;
  private final BackgroundDuty duty;
  private Map<Integer, QueueSummary> published = Map.of();

  private final byte[] offerKey;
  private volatile @Nullable Supplier<InstanceOffer> offers;
  private @Nullable InstanceOffer offered;
  private volatile @Nullable ActivitySampler sampler;
  private final String instance;
  private long round;
  private volatile long backlog;
  private volatile long contactAt = System.nanoTime();

  Housekeeping(
      EngineTopics topics,
      String instance,
      FetchStages fetchStages,
      Runnable purge,
      Consumer<Throwable> died) {
    this.purge = purge;
    this.instance = instance;
    offerKey = (InstanceOffer.KEY_PREFIX + instance).getBytes(StandardCharsets.UTF_8);
    this.fetchStages = fetchStages;
    names = topics.settings.names();
    offsets = new Offsets(topics.admin);
    followTopics = () -> topics.follow(died);
    status = topics.settings.service() ? topics.cluster.producer() : null;
    duty = new BackgroundDuty("housekeeping", topics.cluster, PAUSE, this::step, this::last, died);
  }

  /** The unanswered events of the whole deployment, a few seconds ago. */
  long backlog() {
    return backlog;
  }

  void tell(Supplier<InstanceOffer> present, Supplier<ActivitySample.Work> totals) {
    offers = present;
    sampler = new ActivitySampler(instance, totals);
  }

  /** Whether the cluster has answered lately. */
  boolean inContact() {
    return System.nanoTime() - contactAt < CONTACT_NANOS;
  }

  @Override
  public void close() {
    duty.close();
  }

  private void step() {
    if (status != null) {
      if (round % ROUNDS_PER_LOOK == 0) {
        followTopics.run(); // First, as all else fails while the input topic is missing.
        List<TopicPartition> inputs = offsets.partitions(List.of(names.urls()));
        backlog = offsets.lag(offsets.committed(names.lagGroup(), inputs), inputs);
        contactAt = System.nanoTime();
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

  /** Repeats every summary now and then, as a former owner's last record may overwrite it. */
  @SuppressWarnings("FutureReturnValueIgnored") // The next round makes up for a lost record.
  private void publish(KafkaProducer<byte[], byte[]> producer) {
    Map<Integer, QueueSummary> current = fetchStages.summary();
    current.forEach(
        (partition, queues) -> {
          if (!queues.equals(published.get(partition)) || round % 30 == 0) {
            byte[] key = partition.toString().getBytes(StandardCharsets.UTF_8);
            producer.send(
                new ProducerRecord<>(names.status(), 0, key, QueueSummary.FORMAT.write(queues)));
          }
        });
    published = new HashMap<>(current);
    Supplier<InstanceOffer> source = offers;
    InstanceOffer offer = source == null ? null : source.get();
    if (offer != null && (!offer.equals(offered) || round % 30 == 0)) {
      byte[] value = InstanceOffer.FORMAT.write(offer.at(System.currentTimeMillis()));
      producer.send(new ProducerRecord<>(names.status(), 0, offerKey, value));
      offered = offer;
    }
    ActivitySampler activity = sampler;
    ActivitySample sample = activity == null ? null : activity.take(backlog);
    if (sample != null) {
      producer.send(
          new ProducerRecord<>(names.topic(Channel.ACTIVITY), ActivitySample.FORMAT.write(sample)));
    }
  }
}
