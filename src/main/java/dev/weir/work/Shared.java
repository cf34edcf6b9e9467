package dev.weir.work;

import dev.weir.job.Limits;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * What the partitions of an instance have in common.
 *
 * @param steps runs the ticket of a {@link StepRun}
 * @param clock in nanoseconds since 1970
 * @param windowBytes the memory that one partition's tickets may take
 * @param hosts how many of one partition's queues may be in memory
 */
record Shared(
    Dispatcher dispatcher,
    Consumer<Ticket> steps,
    Limits limits,
    LongSupplier clock,
    LongSupplier windowBytes,
    IntSupplier hosts) {}
