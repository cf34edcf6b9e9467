package dev.weir.stage.job.outgoing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Records of one task that must commit together.
 *
 * @param last the task leaves its queue with them
 * @param answersEvent they are the event's last answer, which the lag counts
 */
public record TaskRecords(
    List<OutgoingRecord> records, long bytes, boolean last, boolean answersEvent) {
  public static final TaskRecords NONE = new TaskRecords(List.of(), 0, false, false);

  public TaskRecords {
    records = new ArrayList<>(records);
  }

  /**
   * Hands the records over, and lets go of them. The futures of a task that has waited long lie in
   * the old generation, where even dead ones would keep its results alive until a full collection.
   */
  public void drain(Consumer<OutgoingRecord> out) {
    if (!records.isEmpty()) { // NONE is shared between threads.
      records.forEach(out);
      records.clear();
    }
  }
}
