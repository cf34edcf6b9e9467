package dev.weir.service;

import dev.weir.job.Defaults;
import dev.weir.topology.Names;
import dev.weir.work.WorkSettings;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Engine} runs.
 *
 * @param partitions for topics that do not exist yet
 * @param maxResult null to take what the results topic allows
 * @param service it waits out any outage and publishes its status; a single run does neither
 */
public record EngineSettings(
    Names names,
    int partitions,
    @Nullable Integer maxResult,
    Defaults defaults,
    WorkSettings work,
    boolean service) {}
