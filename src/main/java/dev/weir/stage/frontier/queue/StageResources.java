package dev.weir.stage.frontier.queue;

import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What the fetch stages of all partitions of an instance have in common.
 *
 * @param hostLimits gives the settings that hold now; they may change at any time
 * @param runner starts a task, and returns at once
 * @param clock in nanoseconds since 1970
 * @param taskBytes the memory that one partition's active tasks may take
 * @param hosts how many of one partition's queues may be in memory
 */
public record StageResources(
    Dispatcher dispatcher,
    Supplier<HostLimits.Source> hostLimits,
    Consumer<ActiveTask> runner,
    OutboxBudget outboxes,
    RecordLimits limits,
    LongSupplier clock,
    LongSupplier taskBytes,
    LongSupplier hosts) {}
