package dev.weir.stage;

import dev.weir.event.answer.Done;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Table;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one partition's crawl stage work with. Whatever they write to the table commits
 * together with the records that they send.
 *
 * @param answered told of each job as it gets its last answer
 * @param millis the wall clock
 */
public record CrawlContext(
    Table table,
    RecordLimits limits,
    Consumer<OutgoingRecord> out,
    Consumer<Job> answered,
    LongSupplier millis) {
  public void send(OutgoingRecord record) {
    out.accept(record);
  }

  /** Sends a job's closing record, if it has one, and counts the job as answered. */
  public void close(Job job, @Nullable Done done) {
    if (done != null) {
      send(limits.done(job, done));
    }
    answered.accept(job);
  }

  public long now() {
    return millis.getAsLong();
  }
}
