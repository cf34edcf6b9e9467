package dev.weir.stage;

import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Table;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * What the parts of one partition's crawl stage work with. Whatever they write to the table commits
 * together with the records that they send.
 *
 * @param millis the wall clock
 */
public record CrawlContext(
    Table table, RecordLimits limits, Consumer<OutgoingRecord> out, LongSupplier millis) {
  public void send(OutgoingRecord record) {
    out.accept(record);
  }

  public long now() {
    return millis.getAsLong();
  }
}
