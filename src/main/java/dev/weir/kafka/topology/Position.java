package dev.weir.kafka.topology;

import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a stage has read one partition of its topic. It commits with all that the stage did with
 * those records. Weir goes by this, and not by the consumer group's offsets, which can expire or be
 * reset.
 *
 * @param topicId of the topic that the offset is in; see {@link TopicId} for unknown ones
 * @param base the offsets that the partition had used up before the topic was last recreated
 * @param next the offset of the next record
 * @param jobs how many jobs the records have begun; 0 for the internal topics
 * @param trim where the stage's changelogs may be cut off
 */
public record Position(@Nullable String topicId, long base, long next, long jobs, List<Trim> trim) {
  public static final StoredFormat<Position> FORMAT =
      new StoredFormat<>(Position.class, Version1::position);

  /** Nothing before this offset of a store's changelog is needed to restore the store. */
  public record Trim(TopicNames.Store store, long before) {}

  /**
   * Whether this key of a counting store holds a position. The others are numbers of input
   * partitions, each with the count of its jobs that the stage has closed.
   */
  public static boolean isKey(TopicNames.Store store, byte[] key) {
    return store == TopicNames.Store.ADMITTED || key.length == 1;
  }

  static byte[] key(TopicNames.Store store, int partition) {
    return store == TopicNames.Store.ADMITTED ? Stage.key(partition) : new byte[] {'p'};
  }

  Position at(long offset, long moreJobs) {
    return new Position(topicId, base, offset, jobs + moreJobs, trim);
  }

  /**
   * Goes on at an offset that may have been used before, without repeating any job's position. A
   * new id may mean a copy on another cluster, where the changelogs' offsets are others too.
   */
  Position rebased(String id, long offset) {
    return new Position(
        id, base + next - offset, offset, jobs, id.equals(topicId) ? trim : List.of());
  }

  Position with(List<Trim> newTrim) {
    return new Position(topicId, base, next, jobs, newTrim);
  }
}
