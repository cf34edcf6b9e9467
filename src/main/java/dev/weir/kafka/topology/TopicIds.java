package dev.weir.kafka.topology;

import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the ids of the topics that the main consumer reads, to notice when one is deleted and
 * created again. The consumer itself would silently read on at its old offset. It cannot do so
 * before it has new metadata, so the ids are looked up after each metadata update.
 *
 * <p>Only the input topic may change. Streams recreates a missing changelog by itself, and a stage
 * that opened on it would answer old events again, so the changelogs' ids are checked as well.
 */
final class TopicIds {
  private final Admin admin;
  private final String input;
  private final Map<String, String> internal;
  private final Set<String> topics;
  private final AtomicLong updates = new AtomicLong(1);

  // For the stream thread alone.
  private Map<String, String> ids = Map.of();
  private @Nullable String firstInputId;
  private boolean inputIsGone;
  private long knownAt;
  private long askedAt;
  private @Nullable KafkaFuture<Map<String, TopicDescription>> answer;

  TopicIds(Admin admin, String input, Map<String, String> internal) {
    this.admin = admin;
    this.input = input;
    this.internal = internal;
    topics = new HashSet<>(internal.keySet());
    topics.add(input);
  }

  /** The consumer has new metadata, or a stage has opened. For any thread. */
  void invalidate() {
    updates.incrementAndGet();
  }

  /**
   * The ids, by topic name, as of all that the consumer has fetched; null if not known within the
   * wait.
   */
  @Nullable Map<String, String> current(Duration wait) {
    long wanted = updates.get();
    while (knownAt < wanted) {
      if (answer == null) {
        askedAt = updates.get();
        answer = admin.describeTopics(topics).allTopicNames();
      }
      if (wait.isZero() && !answer.isDone()) {
        return null;
      }
      try {
        ids =
            answer.get(wait.toMillis(), TimeUnit.MILLISECONDS).values().stream()
                .collect(
                    Collectors.toMap(TopicDescription::name, topic -> topic.topicId().toString()));
        checkInternal();
        firstInputId = firstInputId == null ? ids.get(input) : firstInputId;
        inputIsGone = TopicId.differ(firstInputId, ids.get(input));
        knownAt = askedAt;
        answer = null;
      } catch (ExecutionException e) {
        inputIsGone |= e.getCause() instanceof UnknownTopicOrPartitionException;
        answer = null;
        return null;
      } catch (TimeoutException e) {
        return null;
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
    return ids;
  }

  /** Whether the input topic that this thread began with was gone at the latest look-up. */
  boolean inputIsGone() {
    return inputIsGone;
  }

  private void checkInternal() {
    internal.forEach(
        (topic, id) -> {
          if (TopicId.differ(id, ids.get(topic))) {
            throw new IllegalStateException("topic " + topic + " was deleted and made again");
          }
        });
  }
}
