package dev.weir.kafka.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Produces events for many threads at once. It connects when it is first used. */
public final class SharedSender implements AutoCloseable {
  /** A caller is waiting, so an outage is reported and not waited out. */
  private static final Map<String, Object> IMPATIENT =
      Map.of(
          "linger.ms",
          0,
          "max.block.ms",
          10_000,
          "request.timeout.ms",
          8000,
          "delivery.timeout.ms",
          10_000);

  /**
   * The service reads nothing behind an open transaction, so that of a dead process must go soon.
   */
  private static final int TRANSACTION_MILLIS = 15_000;

  private static final int MOST_IDLE = 4;

  private final Cluster cluster;
  private final TopicNames names;
  private final Deque<KafkaProducer<byte[], byte[]>> idle = new ConcurrentLinkedDeque<>();
  private @Nullable KafkaProducer<byte[], byte[]> plain;

  /** Where a record of the input topic stands. */
  public record Place(int partition, long offset) {}

  /** Says that another caller has begun to send under the same name. */
  public static final class Overtaken extends RuntimeException {
    Overtaken(Throwable cause) {
      super(cause);
    }
  }

  public SharedSender(Cluster cluster, TopicNames names) {
    this.cluster = cluster;
    this.names = names;
  }

  /**
   * Returns once the cluster has the record.
   *
   * @param partition null to go by the record's id
   */
  public Place sendOne(@Nullable Integer partition, ObjectNode event, Map<String, String> headers) {
    KafkaProducer<byte[], byte[]> producer = plain();
    try {
      RecordMetadata place =
          Cluster.await(producer.send(Sender.record(names.urls(), partition, event, headers)));
      return new Place(place.partition(), place.offset());
    } catch (KafkaException e) {
      if (!(e instanceof RetriableException)) {
        discard(producer); // After a refusal it would fail for good.
      }
      throw Sender.named(names.urls(), e);
    } catch (IllegalStateException discardedMeanwhile) {
      throw new KafkaException(discardedMeanwhile);
    }
  }

  private synchronized void discard(KafkaProducer<byte[], byte[]> producer) {
    plain = producer.equals(plain) ? null : plain;
    producer.close(Duration.ZERO);
  }

  private synchronized KafkaProducer<byte[], byte[]> plain() {
    if (plain == null) {
      plain = cluster.producer(IMPATIENT);
    }
    return plain;
  }

  /** Sends all of the events or none, and returns once the cluster has them. */
  public void sendAll(List<ObjectNode> events) {
    KafkaProducer<byte[], byte[]> kept = idle.poll();
    KafkaProducer<byte[], byte[]> producer =
        kept != null ? kept : open(UUID.randomUUID().toString());
    try {
      commit(producer, events, Map.of());
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      throw e;
    }
    if (idle.size() < MOST_IDLE) {
      idle.push(producer);
    } else {
      producer.close(Duration.ZERO);
    }
  }

  /**
   * As {@link #sendAll}, if {@code isNew} says so. Of all callers with one name, in any process,
   * only the latest can commit, and it asks {@code isNew} only once the others have ended.
   *
   * @param headers for the first event
   * @throws Overtaken if a later caller has stopped this one
   */
  public void sendAllIf(
      String name, BooleanSupplier isNew, List<ObjectNode> events, Map<String, String> headers) {
    KafkaProducer<byte[], byte[]> producer = open(name);
    try {
      if (isNew.getAsBoolean()) {
        commit(producer, events, headers);
      }
    } catch (KafkaException e) {
      boolean fenced =
          Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
              .anyMatch(
                  cause ->
                      cause instanceof ProducerFencedException
                          || cause instanceof InvalidProducerEpochException);
      throw fenced ? new Overtaken(e) : e;
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  private KafkaProducer<byte[], byte[]> open(String name) {
    Map<String, Object> config = new HashMap<>(IMPATIENT);
    config.put("transactional.id", names.prefix() + "-web-" + name);
    config.put("transaction.timeout.ms", TRANSACTION_MILLIS);
    config.put("client.id", names.prefix() + "-web-" + UUID.randomUUID());
    KafkaProducer<byte[], byte[]> producer = cluster.producer(config);
    try {
      producer.initTransactions();
      return producer;
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      throw e;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes the commit fail.
  private void commit(
      KafkaProducer<byte[], byte[]> producer,
      List<ObjectNode> events,
      Map<String, String> headers) {
    // Without the topic's partitions, each of the sends would wait for them in turn.
    producer.partitionsFor(names.urls());
    producer.beginTransaction();
    for (int i = 0; i < events.size(); i++) {
      producer.send(Sender.record(names.urls(), null, events.get(i), i == 0 ? headers : Map.of()));
    }
    producer.commitTransaction();
  }

  @Override
  public synchronized void close() {
    if (plain != null) {
      plain.close(Duration.ofSeconds(2));
    }
    idle.forEach(producer -> producer.close(Duration.ZERO));
  }
}
