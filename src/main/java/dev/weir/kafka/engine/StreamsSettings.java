package dev.weir.kafka.engine;

import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.streams.StreamsConfig;

/** The Kafka Streams settings. {@code --kafka-config} may change those that are only defaults. */
final class StreamsSettings {
  private static final int KB = 1024;
  private static final int MB = 1024 * KB;

  private StreamsSettings() {}

  static StreamsConfig of(EngineTopics topics, DataFolder data) throws IOException {
    TopicNames names = topics.settings.names();
    RecordLimits limits = topics.layout().limits();
    String identity = topics.layout().ids().get(names.changelog(Store.QUEUES));
    Path stores = data.stores(Objects.requireNonNull(identity));
    Map<String, Object> config = topics.cluster.with(fixed(topics, stores, data.instanceId()));
    defaults(limits)
        .forEach(
            (key, value) -> {
              if (!config.containsKey(
                  key.replaceFirst("^(restore\\.consumer|consumer|producer)\\.", ""))) {
                config.putIfAbsent(key, value);
              }
            });
    return new StreamsConfig(config);
  }

  /** How long the group waits for an instance that has fallen silent. */
  static Duration session(StreamsConfig config) {
    return Duration.ofMillis(
        Long.parseLong(
            String.valueOf(config.getMainConsumerConfigs("", "", 1).get("session.timeout.ms"))
                .strip()));
  }

  private static Map<String, Object> fixed(EngineTopics topics, Path stores, String id) {
    RecordLimits limits = topics.layout().limits();
    Map<String, Object> config = new HashMap<>();
    config.put("application.id", topics.settings.names().engineGroup());
    config.put("num.stream.threads", topics.settings.size().threads());
    config.put("processing.guarantee", StreamsConfig.EXACTLY_ONCE_V2);
    config.put("group.protocol", "classic");
    config.put("enable.transactional.statestores", true);
    config.put("state.dir", stores.toString());
    config.put("rocksdb.config.setter", BoundedRocksDb.class);
    config.put("main.consumer.group.instance.id", id);
    // The heartbeat thread wakes this often.
    config.put("main.consumer.retry.backoff.ms", 100);
    config.put("main.consumer.auto.offset.reset", "earliest");
    config.put("producer.max.request.size", limits.internal() + MB);
    config.put("producer.buffer.memory", Math.max(16L * MB, 3L * limits.internal()));
    return config;
  }

  private static Map<String, Object> defaults(RecordLimits limits) {
    Map<String, Object> config = new HashMap<>();
    // The stages ask for their own commits. This only bounds one that a rebalance put off.
    config.put("commit.interval.ms", 8000);
    config.put("poll.ms", 10);
    config.put("processing.exception.handler.global.enabled", true);
    // Each task reads one partition, so there is no other to wait for.
    config.put("max.task.idle.ms", -1);
    config.put("statestore.uncommitted.max.bytes", 8 * MB);
    config.put("probing.rebalance.interval.ms", 60_000);
    config.put("consumer.session.timeout.ms", 10_000);
    config.put("consumer.heartbeat.interval.ms", 1000);
    config.put("consumer.metadata.max.age.ms", 10_000);
    config.put("restore.consumer.fetch.max.wait.ms", 50);
    config.put("consumer.fetch.max.bytes", 2 * MB);
    config.put("consumer.max.partition.fetch.bytes", 256 * KB);
    config.put("consumer.receive.buffer.bytes", -1);
    config.put("producer.transaction.timeout.ms", 15_000);
    config.put("producer.compression.type", "lz4");
    config.put("producer.send.buffer.bytes", -1);
    config.put(
        "producer.batch.size", Math.min(128 * KB, Math.min(limits.result(), limits.closing()) / 2));
    return config;
  }
}
