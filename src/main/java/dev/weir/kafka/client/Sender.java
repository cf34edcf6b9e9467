package dev.weir.kafka.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Control;
import dev.weir.event.Json;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Produces events to the input topic. For one thread. */
public final class Sender implements AutoCloseable {
  /** The largest event that is sent. The service answers one far smaller with a failure. */
  static final int LARGEST = 1000 * 1000;

  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;
  private final long held;
  private volatile @Nullable Exception fault;

  public Sender(Cluster cluster, TopicNames names) {
    topic = names.urls();
    try (Admin admin = cluster.admin()) {
      Offsets offsets = new Offsets(admin);
      held =
          offsets.ends(offsets.existing(List.of(topic))).values().stream()
              .mapToLong(Long::longValue)
              .sum();
    }
    producer = cluster.producer();
  }

  /** How many records the topic had taken before this sender. */
  public long held() {
    return held;
  }

  /**
   * Sends an event, and throws if an earlier one failed.
   *
   * @return false if the event is larger than {@link #LARGEST}, and was not sent
   */
  public boolean send(ObjectNode event) {
    return send(event, Map.of());
  }

  /** The same, with some {@link ClientHeaders}. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the fault.
  public boolean send(ObjectNode event, Map<String, String> headers) {
    check();
    ProducerRecord<byte[], byte[]> record = record(topic, null, event, headers);
    if (RecordLimits.size(record.key(), record.value(), List.of()) > LARGEST) {
      return false;
    }
    try {
      producer.send(
          record,
          (place, e) -> {
            if (e != null) {
              fault = e;
            }
          });
    } catch (KafkaException e) {
      throw named(topic, e);
    }
    return true;
  }

  /** An id is also the key, so that a control follows the id's events in one partition. */
  static ProducerRecord<byte[], byte[]> record(
      String topic, @Nullable Integer partition, ObjectNode event, Map<String, String> headers) {
    String id = Control.subject(event);
    byte[] key = id.isEmpty() ? null : id.getBytes(StandardCharsets.UTF_8);
    var record = new ProducerRecord<>(topic, partition, key, Json.bytes(event));
    headers.forEach(
        (name, value) -> record.headers().add(name, value.getBytes(StandardCharsets.UTF_8)));
    return record;
  }

  /** Waits until the cluster has every event. */
  public void flush() {
    producer.flush();
    check();
  }

  private void check() {
    Exception failed = fault;
    if (failed != null) {
      throw named(topic, failed);
    }
  }

  /** A producer that may not write names no topic, and blames the cluster if it may write none. */
  static KafkaException named(String topic, Exception e) {
    if (e instanceof AuthorizationException || e.getCause() instanceof AuthorizationException) {
      return new TopicAuthorizationException(Set.of(topic));
    }
    return e instanceof KafkaException own ? own : new KafkaException(e);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
