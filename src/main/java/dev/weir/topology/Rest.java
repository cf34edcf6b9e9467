package dev.weir.topology;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Lets the stream thread rest. A record wakes it, but a finished page cannot, so it must poll
 * briefly while work flows; doing so all the time would cost a twentieth of a core. So its polls
 * grow with the time since anything happened, and a page that ends a lull waits a tenth of it.
 */
public final class Rest extends DefaultKafkaClientSupplier {
  private static final Duration LONGEST = Duration.ofMillis(250);
  private static final Duration STEP = Duration.ofMillis(2);

  /** For the stream thread alone. */
  private long stirredAt = System.nanoTime();

  /** Something happened, so more may follow. */
  void stir() {
    stirredAt = System.nanoTime();
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
      private boolean fetching;

      @Override
      public ConsumerRecords<byte[], byte[]> poll(Duration asked) {
        long quiet = System.nanoTime() - stirredAt;
        if (!fetching && quiet < LONGEST.toNanos() && isHalfStarted()) {
          LockSupport.parkNanos(STEP.toNanos());
          return ConsumerRecords.empty();
        }
        fetching = fetching || paused().size() < assignment().size();
        long lull = fetching ? Math.min(LONGEST.toNanos(), quiet / 10) : 0;
        return super.poll(
            asked.isZero() ? asked : Duration.ofNanos(Math.max(asked.toNanos(), lull)));
      }

      /**
       * Tasks start one by one. A fetch for only the first would keep the others waiting until the
       * broker answers it, half a second later.
       */
      private boolean isHalfStarted() {
        return !paused().isEmpty() && paused().size() < assignment().size();
      }
    };
  }
}
