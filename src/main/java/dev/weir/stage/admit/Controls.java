package dev.weir.stage.admit;

import dev.weir.event.Control;
import dev.weir.stage.admit.Admission.Decision;
import dev.weir.stage.admit.Admission.Input;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.Pause;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.job.progress.Batching;
import java.util.List;

/** What admission does with a {@link Control}. */
public final class Controls {
  private Controls() {}

  /** The lag counts a retry as an event, until its batch is finished. */
  static Decision decide(Control control, Input input, Batching batching) {
    String batch = control.ofHost() ? null : batching.of(control.subject(), true);
    boolean forClient = ClientHeaders.get(input.headers(), ClientHeaders.REPLY) != null;
    List<OutgoingRecord> records =
        switch (control.verb()) {
          case CANCEL ->
              OutgoingRecord.toAll(
                  new Cancel(
                      control.subject(),
                      input.partition(),
                      input.position(),
                      input.timestamp(),
                      forClient));
          case PAUSE, RESUME ->
              List.of(
                  OutgoingRecord.of(
                      new Pause(
                          control.subject(),
                          control.ofHost(),
                          control.verb() == Control.Verb.PAUSE)));
          case RETRY -> List.of();
        };
    return new Decision(
        batch != null && control.verb() == Control.Verb.RETRY,
        records,
        batch,
        change -> {
          change.read.put(input.partition(), input.offset() + 1);
          note(control, input.partition(), change);
        });
  }

  /** Notes what a control from this input partition means to its batch. */
  public static void note(Control control, int partition, BatchChange change) {
    if (control.verb() == Control.Verb.RETRY) {
      change.retries.add(new BatchChange.Retry(partition, control.reason()));
      return;
    }
    change.paused = control.verb() == Control.Verb.PAUSE;
    if (control.verb() == Control.Verb.CANCEL) {
      change.cancelled = true;
    }
  }
}
