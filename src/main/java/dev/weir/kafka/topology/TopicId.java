package dev.weir.kafka.topology;

import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Compares the ids of topics. A cluster that has no ids yet gives the zero id for every topic, and
 * a real one once it is upgraded. So the zero id means unknown, as null does.
 */
public final class TopicId {
  private static final String ZERO = Uuid.ZERO_UUID.toString();

  private TopicId() {}

  public static boolean isKnown(@Nullable String id) {
    return id != null && !id.equals(ZERO);
  }

  /** Whether the two are sure to belong to different topics. */
  public static boolean differ(@Nullable String one, @Nullable String other) {
    return isKnown(other) && one != null && isKnown(one) && !one.equals(other);
  }
}
