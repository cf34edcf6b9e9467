package dev.weir.job;

import java.util.List;

/**
 * Records of one task that must commit together.
 *
 * @param last the task leaves its queue with them
 * @param answersEvent they are the event's last answer, which the lag counts
 */
public record TaskRecords(
    List<OutgoingRecord> records, long bytes, boolean last, boolean answersEvent) {
  public static final TaskRecords NONE = new TaskRecords(List.of(), 0, false, false);
}
