package dev.weir.kafka.cluster;

import dev.weir.event.Flag;
import dev.weir.stage.store.UnknownFormatException;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How to reach a Kafka cluster.
 *
 * @param settings client settings, as in {@code --kafka-config}; they may hold secrets
 */
public record Cluster(String bootstrap, Map<String, String> settings) {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** What a file made for one particular client may hold, and no client of Weir's may inherit. */
  private static final List<String> PER_CLIENT =
      List.of("group.id", "group.instance.id", "transactional.id", "client.id");

  /** The keys of a schema registry's client, which Kafka's clients would hand on to plug-ins. */
  private static final Pattern FOR_REGISTRY =
      Pattern.compile("(schema\\.registry|basic\\.auth|bearer\\.auth)\\..*");

  /** Every command makes one before it talks to the cluster, so the settings are checked here. */
  public Admin admin() {
    Security.check(bootstrap, settings);
    Map<String, Object> config = with(Map.of());
    config.putIfAbsent("request.timeout.ms", (int) TIMEOUT.toMillis());
    config.putIfAbsent("default.api.timeout.ms", config.get("request.timeout.ms"));
    return create(() -> Admin.create(config));
  }

  /** A {@code read_committed} consumer outside any group. */
  public KafkaConsumer<byte[], byte[]> consumer() {
    return consumer(Map.of());
  }

  /**
   * A {@link #consumer} that follows quiet topics for good, and so asks less often. A record still
   * ends the broker's wait at once.
   */
  public KafkaConsumer<byte[], byte[]> patientConsumer() {
    // A wait beyond the user's timeout would break the connection each time.
    return consumer(
        settings.containsKey("request.timeout.ms") ? Map.of() : Map.of("fetch.max.wait.ms", 4000));
  }

  /**
   * A {@link #consumer} that jumps from place to place. A request that waits at a partition's end
   * would hold up the next.
   */
  public KafkaConsumer<byte[], byte[]> briefConsumer(IsolationLevel level) {
    return consumer(
        Map.of(
            "fetch.max.wait.ms",
            3,
            "max.partition.fetch.bytes",
            1024 * 1024,
            "isolation.level",
            level.toString()));
  }

  private KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> more) {
    Map<String, Object> config = with(Map.of());
    config.put("isolation.level", "read_committed");
    config.put("enable.auto.commit", false);
    config.put("allow.auto.create.topics", false);
    config.put("auto.offset.reset", "earliest");
    config.put("max.partition.fetch.bytes", 256 * 1024);
    config.put("max.poll.records", 2000);
    config.put("receive.buffer.bytes", -1);
    config.putAll(more);
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    return create(() -> new KafkaConsumer<>(config, bytes, bytes));
  }

  public KafkaProducer<byte[], byte[]> producer() {
    return producer(Map.of());
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> config = with(Map.of());
    config.put("enable.idempotence", true);
    config.put("acks", "all");
    config.put("compression.type", "lz4");
    config.put("batch.size", 128 * 1024);
    config.put("buffer.memory", 8 * 1024 * 1024);
    config.put("max.request.size", 4 * 1024 * 1024);
    config.putAll(more);
    ByteArraySerializer bytes = new ByteArraySerializer();
    return create(() -> new KafkaProducer<>(config, bytes, bytes));
  }

  /** Whether one of the bootstrap servers takes a connection. */
  public boolean listens() {
    for (String server : bootstrap.split(",", -1)) {
      try (Socket socket = new Socket()) {
        Security.connect(socket, server);
        return true;
      } catch (IOException | IllegalArgumentException e) {
        // The next one may.
      }
    }
    return false;
  }

  /** The user's settings, under those that Weir depends on. */
  public Map<String, Object> with(Map<String, Object> fixed) {
    Map<String, Object> config = new HashMap<>();
    config.put("enable.metrics.push", false);
    config.put("metric.reporters", "");
    config.putAll(settings);
    config.keySet().removeAll(PER_CLIENT);
    config.keySet().removeIf(FOR_REGISTRY.asMatchPredicate());
    config.put("bootstrap.servers", bootstrap);
    config.putAll(fixed);
    return config;
  }

  /** Waits for a client's call, and throws its own exception. */
  public static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    }
  }

  /** What went wrong with the cluster, in one line for the operator. */
  public String explain(Throwable fault) {
    Throwable root = fault;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof SetupException || cause instanceof UnknownFormatException) {
        return String.valueOf(cause.getMessage());
      }
      if (cause instanceof SslAuthenticationException) {
        return "TLS with Kafka at %s failed (%s); check the ssl.truststore and ssl.keystore settings in %s"
            .formatted(bootstrap, root.getMessage(), Flag.KAFKA_CONFIG);
      }
      if (cause instanceof AuthenticationException) {
        return "Kafka at %s refused the login (%s); check the sasl settings in %s"
            .formatted(bootstrap, cause.getMessage(), Flag.KAFKA_CONFIG);
      }
      if (cause instanceof AuthorizationException refusal) {
        return "Weir's Kafka user lacks " + right(refusal);
      }
      if (cause instanceof TimeoutException) {
        return "Kafka at %s does not answer; check %s, and that %s names its security.protocol"
            .formatted(bootstrap, Flag.BOOTSTRAP, Flag.KAFKA_CONFIG);
      }
    }
    if (root instanceof NoSuchFileException) {
      return "there is no file " + root.getMessage();
    }
    return root instanceof KafkaException ? String.valueOf(root.getMessage()) : root.toString();
  }

  private static String right(AuthorizationException refusal) {
    if (refusal instanceof TransactionalIdAuthorizationException) {
      return "[WRITE] on the transactional ids that start with its " + Flag.NAME + "; grant that";
    }
    String place = " (" + refusal.getMessage() + ")";
    if (refusal instanceof TopicAuthorizationException topics
        && !topics.unauthorizedTopics().isEmpty()) {
      place = " on topic " + String.join(", ", new TreeSet<>(topics.unauthorizedTopics()));
    } else if (refusal instanceof GroupAuthorizationException group && group.groupId() != null) {
      place = " on group " + group.groupId();
    }
    return "a right" + place + "; docs/operations.md lists those that each command needs";
  }

  private <T> T create(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException e) {
      throw new SetupException(
          Flag.BOOTSTRAP + " or " + Flag.KAFKA_CONFIG + " cannot be used: " + explain(e), e);
    }
  }

  @Override
  public String toString() {
    return bootstrap;
  }
}
