package dev.weir.kafka.topics;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.jspecify.annotations.Nullable;

/**
 * The settings in effect on a topic, as far as the cluster shows them. A managed cluster may hide
 * those that its users cannot change.
 *
 * @param own the keys that are set on the topic itself; the other values are the cluster's defaults
 */
record TopicSettings(Map<String, String> values, Set<String> own) {
  static final String POLICY = "cleanup.policy";
  static final String RETENTION_MS = "retention.ms";
  static final String RETENTION_BYTES = "retention.bytes";
  static final String DELETE_RETENTION_MS = "delete.retention.ms";
  static final String MAX_BYTES = "max.message.bytes";
  static final String SEGMENT_BYTES = "segment.bytes";
  static final String SEGMENT_MS = "segment.ms";

  static final TopicSettings HIDDEN = new TopicSettings(Map.of(), Set.of());

  /** Apache Kafka's defaults, which Weir assumes of a setting that it can neither set nor see. */
  static final Map<String, String> KAFKA_DEFAULTS =
      Map.of(
          POLICY, "delete",
          RETENTION_MS, "604800000",
          RETENTION_BYTES, "-1",
          DELETE_RETENTION_MS, "86400000",
          MAX_BYTES, "1048588");

  static TopicSettings of(Config config) {
    Map<String, String> values = new HashMap<>();
    Set<String> own = new HashSet<>();
    for (ConfigEntry entry : config.entries()) {
      if (entry.value() != null) {
        values.put(entry.name(), entry.value());
      }
      if (entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
        own.add(entry.name());
      }
    }
    return new TopicSettings(values, own);
  }

  /** These settings, with the given values in place of hidden ones. */
  TopicSettings orElse(Map<String, String> assumed) {
    Map<String, String> merged = new HashMap<>(assumed);
    merged.putAll(values);
    return new TopicSettings(merged, own);
  }

  /** The value, or null if the cluster hides it. */
  @Nullable String get(String key) {
    return values.get(key);
  }

  /**
   * The words of the cleanup policy, which may come in any order. Empty if there is none, or it is
   * hidden.
   */
  Set<String> policy() {
    return Arrays.stream(values.getOrDefault(POLICY, "").split(","))
        .map(String::strip)
        .filter(word -> !word.isEmpty() && !word.equals("none"))
        .collect(Collectors.toSet());
  }

  /**
   * The size of the largest record that the topic takes, unless the cluster hides it. Kafka also
   * refuses a record that is larger than a segment.
   */
  OptionalInt capacity() {
    if (!values.containsKey(MAX_BYTES)) {
      return OptionalInt.empty();
    }
    return Stream.of(MAX_BYTES, SEGMENT_BYTES).mapToInt(this::size).min();
  }

  /** A size in bytes. A hidden one counts as no limit. */
  int size(String key) {
    return (int) Math.min(Integer.MAX_VALUE, limit(key));
  }

  /**
   * A time or a size, or the largest long if there is no limit or it is hidden. Clusters write "no
   * limit" as a negative number, or as one that is too large for a long.
   */
  long limit(String key) {
    BigInteger value = new BigInteger(values.getOrDefault(key, "-1").strip());
    return value.signum() < 0 || value.bitLength() >= Long.SIZE
        ? Long.MAX_VALUE
        : value.longValue();
  }
}
