package dev.weir.kafka.topics;

import static dev.weir.kafka.topics.TopicAdmin.entry;
import static dev.weir.kafka.topics.TopicSettings.MAX_BYTES;
import static dev.weir.kafka.topics.TopicSettings.SEGMENT_BYTES;

import dev.weir.event.Flag;
import dev.weir.event.Units;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;

/**
 * Settles how large a result may be, and makes every topic on a result's way take records of that
 * size. If the cluster will not raise a topic's limit, Weir lowers its own, unless the user chose
 * it with {@code --max-result}.
 */
record RecordSizes(TopicAdmin admin, @Nullable Integer maxResult, TopicWarning warning) {
  static final int DEFAULT_RESULT = 1024 * 1024;
  private static final int LARGEST_RESULT = 32 * 1024 * 1024;
  private static final int STEP = RecordLimits.SMALLEST;

  /** The size that a topic takes after an attempt to raise it, and why that is no more. */
  private record Capacity(int bytes, @Nullable ApiException refusal) {}

  /** The result size to aim for, given the settings of the topics that exist. */
  int wanted(Map<String, TopicSettings> topics) {
    if (maxResult != null) {
      return maxResult;
    }
    TopicSettings results =
        topics.getOrDefault(admin.names().topic(Channel.RESULTS), TopicSettings.HIDDEN);
    return Math.min(LARGEST_RESULT, results.capacity().orElse(DEFAULT_RESULT));
  }

  /** Raises the topics that take too little, and returns the limits that all of them allow. */
  RecordLimits settle(Map<String, TopicSettings> topics) {
    int result = wanted(topics);
    int closing = 2 * DEFAULT_RESULT;
    for (Channel channel : List.of(Channel.FAILURES, Channel.DONE)) {
      closing =
          Math.min(closing, capacity(entry(topics, admin.names().topic(channel)), DEFAULT_RESULT));
    }
    if (Math.min(result, closing) < RecordLimits.SMALLEST) {
      throw new SetupException(
          "the results, failures and done topics need %s of %d or more"
              .formatted(MAX_BYTES, RecordLimits.SMALLEST));
    }
    for (var topic : TopicRole.all(admin.names()).entrySet()) {
      if (topic.getValue() != TopicRole.INPUT && topic.getValue().recordSize(result) > 0) {
        result = fit(topic.getKey(), topic.getValue(), entry(topics, topic.getKey()), result);
      }
    }
    return new RecordLimits(result, closing);
  }

  /**
   * The largest size between two others that passes a test, to the nearest 8 KB below.
   *
   * @param works is returned if no larger size passes
   * @param fails is known not to pass
   */
  static int largest(int works, int fails, IntPredicate passes) {
    int best = works;
    int low = works / STEP;
    int high = (fails + STEP - 1) / STEP;
    // The smallest step comes first, since a cluster that refuses any change then costs one test.
    for (int next = low + 1; next < high && next > low; next = (low + high) / 2) {
      if (passes.test(next * STEP)) {
        low = next;
        best = next * STEP;
      } else {
        high = next;
      }
    }
    return best;
  }

  /** Returns the given result size, or a smaller one if that is all that the topic can carry. */
  int fit(String topic, TopicRole role, TopicSettings settings, int result) {
    int needed = role.recordSize(result);
    Capacity capacity = raise(topic, settings, role.recordSize(DEFAULT_RESULT), needed);
    ApiException refusal = capacity.refusal();
    if (refusal == null) {
      return result;
    }
    int fitting = largest(0, result, size -> role.recordSize(size) <= capacity.bytes());
    if (maxResult != null || fitting < RecordLimits.SMALLEST) {
      String setting = TopicWarning.show(changes(settings, needed));
      throw new SetupException(
          TopicAdmin.wouldNot("set " + setting + " on", topic, refusal).getMessage()
              + "; results of %s need that".formatted(Units.showSize(result))
              + (fitting < RecordLimits.SMALLEST
                  ? ""
                  : ", and the topic now allows a "
                      + Flag.MAX_RESULT
                      + " of "
                      + Units.showSize(fitting)),
          refusal);
    }
    warning.limited(fitting, topic);
    return fitting;
  }

  private Capacity raise(String topic, TopicSettings settings, int assumed, int needed) {
    int current = capacity(settings, assumed);
    ApiException refusal = current < needed ? admin.alter(topic, changes(settings, needed)) : null;
    if (refusal == null) {
      return new Capacity(Math.max(current, needed), null);
    }
    int allowed =
        largest(current, needed, bytes -> admin.wouldAlter(topic, changes(settings, bytes)));
    boolean raised = allowed > current && admin.alter(topic, changes(settings, allowed)) == null;
    return new Capacity(raised ? allowed : current, refusal);
  }

  /** A topic that hides its limit is taken to have the one that Weir would have given it. */
  private int capacity(TopicSettings settings, int assumed) {
    if (settings.capacity().isEmpty()) {
      warning.hidden(MAX_BYTES);
    }
    return settings.capacity().orElse(assumed);
  }

  private static Map<String, String> changes(TopicSettings settings, int bytes) {
    Map<String, String> changes = new HashMap<>();
    if (settings.get(MAX_BYTES) == null || settings.size(MAX_BYTES) < bytes) {
      changes.put(MAX_BYTES, "" + bytes);
    }
    if (settings.size(SEGMENT_BYTES) < bytes) {
      changes.put(SEGMENT_BYTES, "" + bytes);
    }
    return changes;
  }
}
