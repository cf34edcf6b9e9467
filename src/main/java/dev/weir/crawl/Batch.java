package dev.weir.crawl;

import dev.weir.job.Outgoing;
import java.util.List;

/**
 * Records of one task that must commit together.
 *
 * @param last the task leaves its queue with them
 * @param answersEvent they are the event's last answer, which the lag counts
 */
public record Batch(List<Outgoing> records, long bytes, boolean last, boolean answersEvent) {}
