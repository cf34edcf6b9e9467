package dev.weir.kafka.lag;

import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicId;
import dev.weir.kafka.topology.TopicNames;
import java.util.HashMap;
import java.util.Map;

/**
 * Works out the offset to commit for each input partition, so that the end offset less this one is
 * the number of unanswered events.
 *
 * <p>That offset is how far the admit stage has read, less the jobs that it has begun and that are
 * not answered. Put another way, it is the sum of the jobs answered and the offsets that began no
 * job: refused events, cancels, transaction markers, and aborted or expired records. Both only
 * grow, so however late or out of step the counts are read, the lag that follows is never too low.
 */
final class Lag {
  private record Closer(TopicNames.Store store, int storePartition, int inputPartition) {}

  private final Map<Closer, Long> closed = new HashMap<>();
  private final Map<Integer, Long> answered = new HashMap<>();
  private final Map<Integer, Position> admitted = new HashMap<>();

  void admitted(int input, Position position) {
    admitted.put(input, position);
  }

  /** A partition of a stage has closed this many of an input partition's jobs in all. */
  void closed(TopicNames.Store store, int storePartition, int input, long jobs) {
    Long before = closed.put(new Closer(store, storePartition, input), jobs);
    answered.merge(input, jobs - (before == null ? 0 : before), Long::sum);
  }

  /**
   * The offset for the input topic with this id. It is below zero while jobs from a deleted topic
   * outnumber what is finished in the new one.
   */
  long offset(int input, String topicId) {
    Position position = admitted.get(input);
    return position == null
        ? 0
        : read(input, topicId) - (position.jobs() - answered.getOrDefault(input, 0L));
  }

  /** How far admit has read the input topic with this id. */
  long read(int input, String topicId) {
    Position position = admitted.get(input);
    return position != null && !TopicId.differ(position.topicId(), topicId) ? position.next() : 0;
  }
}
