package dev.weir.kafka.topics;

import static dev.weir.kafka.topics.TopicSettings.DELETE_RETENTION_MS;
import static dev.weir.kafka.topics.TopicSettings.POLICY;
import static dev.weir.kafka.topics.TopicSettings.RETENTION_BYTES;
import static dev.weir.kafka.topics.TopicSettings.RETENTION_MS;

import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a topic is for, and so which settings it needs if no record is to be lost or repeated. The
 * settings that are merely good to have are in {@link TopicTuning}.
 */
enum TopicRole {
  INPUT,
  /** Results, and the changes of watches. */
  RESULTS,
  /** A recipe's rows, each with a key of its own. Their topic may have any cleanup policy. */
  ROWS,
  /** A recipe's rows that replace each other by key. A new topic for them is compacted. */
  KEYED_ROWS,
  /** Failures and {@code done} records. */
  CLOSING,
  /** The state of queues, watches and batches, of which only the latest counts. */
  STATUS,
  /** Copies of pages, which the recipe editor needs for a short while. */
  COPIES,
  /** The samples behind the console's charts. */
  ACTIVITY,
  /** Work on its way between stages. */
  WORK,
  /** The changelog of a store that holds a few counts. */
  COUNTER,
  /** The changelog of a store that holds work. */
  STORE;

  static final String UNLIMITED = "-1";

  /** Retentions that are as good as none: a hundred years, and an exbibyte. */
  private static final Map<String, Long> ENDLESS =
      Map.of(RETENTION_MS, Duration.ofDays(36_500).toMillis(), RETENTION_BYTES, 1L << 60);

  /** Every topic of a deployment. */
  static Map<String, TopicRole> all(TopicNames names) {
    Map<String, TopicRole> roles = new LinkedHashMap<>();
    roles.put(names.urls(), INPUT);
    roles.put(names.topic(Channel.RESULTS), RESULTS);
    roles.put(names.topic(Channel.FAILURES), CLOSING);
    roles.put(names.topic(Channel.DONE), CLOSING);
    roles.put(names.topic(Channel.CHANGES), RESULTS);
    roles.put(names.status(), STATUS);
    roles.put(names.topic(Channel.JOBS), STATUS);
    roles.put(names.topic(Channel.COPIES), COPIES);
    roles.put(names.topic(Channel.ACTIVITY), ACTIVITY);
    roles.put(names.topic(Channel.FRONTIER), WORK);
    roles.put(names.topic(Channel.CRAWL), WORK);
    Store.COUNTING.forEach(store -> roles.put(names.changelog(store), COUNTER));
    roles.put(names.changelog(Store.QUEUES), STORE);
    roles.put(names.changelog(Store.JOBS), STORE);
    return roles;
  }

  boolean isChangelog() {
    return this == COUNTER || this == STORE;
  }

  /** Whether its records hold pages and unfinished results, which may be large. */
  boolean carriesWork() {
    return this == WORK || this == STORE;
  }

  /** Settings that make a new topic safe whatever the cluster's defaults are. */
  Map<String, String> required() {
    return switch (this) {
      case INPUT, RESULTS, ROWS, CLOSING, COPIES, ACTIVITY -> Map.of(POLICY, "delete");
      case WORK -> Map.of(POLICY, "delete", RETENTION_MS, UNLIMITED, RETENTION_BYTES, UNLIMITED);
      case STATUS, COUNTER, KEYED_ROWS -> Map.of(POLICY, "compact");
      case STORE ->
          Map.of(POLICY, "compact", DELETE_RETENTION_MS, "" + Topics.TOMBSTONES.toMillis());
    };
  }

  /** The largest record that it should take for results of this size, or 0 if any limit will do. */
  int recordSize(int result) {
    return switch (this) {
      case RESULTS, ROWS, KEYED_ROWS, COPIES -> result;
      // The input topic takes oversized events, so that Weir can answer them with a failure.
      case INPUT, WORK, STORE -> new RecordLimits(result, result).internal();
      case CLOSING, STATUS, COUNTER, ACTIVITY -> 0;
    };
  }

  /** Safe values for the settings that {@link #fault} needs to see, but that the cluster hides. */
  Map<String, String> unchecked(TopicSettings settings) {
    Map<String, String> safe = new LinkedHashMap<>();
    checked(settings).forEach(key -> safe.put(key, required().getOrDefault(key, UNLIMITED)));
    safe.keySet().removeAll(settings.values().keySet());
    return safe;
  }

  /** What makes these settings unsafe and how to mend it, or null. Hidden settings pass. */
  @Nullable String fault(TopicSettings settings) {
    for (String key : checked(settings)) {
      String value = settings.get(key);
      if (value == null) {
        continue;
      }
      if (key.equals(DELETE_RETENTION_MS)) {
        if (settings.limit(key) < Topics.TOMBSTONES.toMillis()) {
          return "forgets deletions too soon, which can repeat answers; set %s to %d or more"
              .formatted(key, Topics.TOMBSTONES.toMillis());
        }
      } else if (key.equals(POLICY)
          ? !allows(settings.policy())
          : settings.limit(key) < ENDLESS.getOrDefault(key, Long.MAX_VALUE)) {
        return "has %s=%s, which can lose records; set it to %s"
            .formatted(key, value, required().getOrDefault(key, UNLIMITED));
      }
    }
    return null;
  }

  private boolean allows(Set<String> policy) {
    return policy.contains("compact") == (isChangelog() || this == STATUS);
  }

  private List<String> checked(TopicSettings settings) {
    if (this == ROWS || this == KEYED_ROWS) {
      return List.of();
    }
    // Retention applies to a compacted topic only if its policy has "delete" as well.
    List<String> keys = new ArrayList<>(List.of(POLICY));
    if (this == WORK || (isChangelog() && settings.policy().contains("delete"))) {
      keys.addAll(List.of(RETENTION_MS, RETENTION_BYTES));
    }
    if (this == STORE) {
      keys.add(DELETE_RETENTION_MS);
    }
    return keys;
  }
}
