package dev.weir.kafka.topics;

import static dev.weir.kafka.topics.TopicRole.UNLIMITED;
import static dev.weir.kafka.topics.TopicSettings.POLICY;
import static dev.weir.kafka.topics.TopicSettings.RETENTION_BYTES;
import static dev.weir.kafka.topics.TopicSettings.RETENTION_MS;
import static dev.weir.kafka.topics.TopicSettings.SEGMENT_BYTES;
import static dev.weir.kafka.topics.TopicSettings.SEGMENT_MS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The settings that keep Weir's internal topics small, so that finished work and its secrets leave
 * the brokers' disks soon. Weir gives the same answers without them.
 */
final class TopicTuning {
  private static final int MB = 1024 * 1024;

  /**
   * One thing to ask of the cluster.
   *
   * @param choices best first; the later ones are for clusters that enforce a minimum
   */
  record Preference(List<Map<String, String>> choices) {
    Map<String, String> best() {
      return choices.get(0);
    }
  }

  /**
   * Lets Weir delete the head of a changelog, which Kafka refuses under a plain "compact" policy.
   * The three go together or not at all, since "delete" with a finite retention loses stored work.
   */
  private static final Preference TRIMMABLE =
      new Preference(
          List.of(
              Map.of(
                  POLICY, "compact,delete", RETENTION_MS, UNLIMITED, RETENTION_BYTES, UNLIMITED)));

  /** Kafka neither compacts nor deletes the segment that it is still writing. */
  private static final Preference SHORT_SEGMENTS = minutes(SEGMENT_MS, 5, 10, 60, 4 * 60);

  /** Most entries are deleted within minutes, and compacting them before that is wasted work. */
  private static final Preference COMPACT_LATER = minutes("min.compaction.lag.ms", 2);

  private static final Preference COMPACT_SOON =
      minutes("max.compaction.lag.ms", 60, 6 * 60, 7 * 24 * 60);

  private TopicTuning() {}

  /** What to ask for on a new topic whose records may take {@code recordSize} bytes. */
  static List<Preference> forNew(TopicRole role, int recordSize) {
    Preference segments = segmentBytes(role.carriesWork() ? Math.max(16 * MB, recordSize) : MB);
    return switch (role) {
      case INPUT, RESULTS, ROWS, KEYED_ROWS, CLOSING -> List.of();
      case COPIES -> List.of(minutes(RETENTION_MS, 60, 24 * 60), SHORT_SEGMENTS);
      case ACTIVITY -> List.of(minutes(RETENTION_MS, 25 * 60), minutes(SEGMENT_MS, 60, 4 * 60));
      case WORK -> List.of(segments, SHORT_SEGMENTS);
      case STATUS -> List.of(segments, SHORT_SEGMENTS, COMPACT_SOON);
      case COUNTER -> List.of(TRIMMABLE, segments, SHORT_SEGMENTS);
      case STORE -> List.of(TRIMMABLE, segments, SHORT_SEGMENTS, COMPACT_LATER, COMPACT_SOON);
    };
  }

  /**
   * What to change on a topic that was made by hand or by an earlier release. Each map must be
   * applied as one change.
   */
  static List<Map<String, String>> forExisting(TopicRole role, TopicSettings settings) {
    List<Map<String, String>> changes = new ArrayList<>();
    // If the cluster hid a retention, Weir could never check that it is still unlimited.
    if (role.isChangelog()
        && settings.policy().equals(Set.of("compact"))
        && settings.values().keySet().containsAll(TRIMMABLE.best().keySet())) {
      changes.add(TRIMMABLE.best());
    }
    if (forNew(role, 0).contains(SHORT_SEGMENTS) && !settings.own().contains(SEGMENT_MS)) {
      changes.add(SHORT_SEGMENTS.best());
    }
    return changes;
  }

  private static Preference segmentBytes(int best) {
    return new Preference(
        IntStream.of(best, 16 * MB, 50 * MB, 100 * MB)
            .filter(bytes -> bytes >= best)
            .distinct()
            .mapToObj(bytes -> Map.of(SEGMENT_BYTES, "" + bytes))
            .toList());
  }

  private static Preference minutes(String key, int... choices) {
    return new Preference(
        Arrays.stream(choices)
            .mapToObj(minutes -> Map.of(key, "" + Duration.ofMinutes(minutes).toMillis()))
            .toList());
  }
}
