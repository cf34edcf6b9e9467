package dev.weir.kafka.engine;

import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;

/**
 * How widely an engine spreads its work.
 *
 * @param partitions for topics that do not exist yet
 * @param threads its stream threads
 */
public record EngineSize(int partitions, int threads) {
  /** Nearly all of a run's work falls to one stage of its one partition. */
  public static final EngineSize RUN = new EngineSize(1, 1);

  /** On small pages the stages take a third of all the work, and on usual ones far less. */
  private static final int CORES_PER_THREAD = 4;

  /** For a service on this machine, unless its Kafka settings name a number of threads. */
  public static EngineSize ofService(int partitions, Map<String, String> kafka) {
    String key = StreamsConfig.NUM_STREAM_THREADS_CONFIG;
    String given = kafka.get(key);
    if (given != null) {
      if (!given.strip().matches("[1-9]\\d{0,2}")) {
        throw new IllegalArgumentException(key + " must be a number from 1 to 999");
      }
      return new EngineSize(partitions, Integer.parseInt(given.strip()));
    }
    int fit = Runtime.getRuntime().availableProcessors() / CORES_PER_THREAD;
    // At most two stages of a partition are busy.
    return new EngineSize(partitions, Math.max(1, Math.min(fit, 2 * partitions)));
  }
}
