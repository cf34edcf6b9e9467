package dev.weir.kafka.engine;

import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.progress.Batching;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Engine} runs.
 *
 * @param partitions for topics that do not exist yet
 * @param maxResult null to take what the results topic allows
 * @param service it waits out any outage and publishes its status; a single run does neither
 */
public record EngineSettings(
    TopicNames names,
    int partitions,
    @Nullable Integer maxResult,
    Defaults defaults,
    Batching batching,
    boolean service) {
  /** On small pages the stages take a third of all the work, and on usual ones far less. */
  private static final int CORES_PER_THREAD = 4;

  /** How many stream threads suit this machine. A run's one partition has work for only one. */
  int threads() {
    return service ? threadsFor(partitions) : 1;
  }

  /** The same for a service. Each partition has two busy stages at most. */
  public static int threadsFor(int partitions) {
    int cores = Runtime.getRuntime().availableProcessors();
    return Math.max(1, Math.min(cores / CORES_PER_THREAD, 2 * partitions));
  }
}
