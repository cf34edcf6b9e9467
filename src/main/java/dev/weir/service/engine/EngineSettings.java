package dev.weir.service.engine;

import dev.weir.admit.Defaults;
import dev.weir.runtime.WorkSettings;
import dev.weir.topology.TopicNames;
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
    WorkSettings work,
    boolean service) {}
