package dev.weir.kafka.engine;

import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.progress.Batching;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Engine} runs.
 *
 * @param maxResult null to take what the results topic allows
 * @param service it waits out any outage and publishes its status; a single run does neither
 */
public record EngineSettings(
    TopicNames names,
    EngineSize size,
    @Nullable Integer maxResult,
    Defaults defaults,
    Batching batching,
    boolean service) {}
