package dev.weir.frontier.queue;

import dev.weir.frontier.pace.Dispatcher;
import dev.weir.job.RecordLimits;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * What the fetch stages of all partitions of an instance have in common.
 *
 * @param runner starts a task, and returns at once
 * @param clock in nanoseconds since 1970
 * @param taskBytes the memory that one partition's active tasks may take
 * @param hosts how many of one partition's queues may be in memory
 */
public record StageResources(
    Dispatcher dispatcher,
    Consumer<ActiveTask> runner,
    OutboxBudget outboxes,
    RecordLimits limits,
    LongSupplier clock,
    LongSupplier taskBytes,
    LongSupplier hosts) {}
