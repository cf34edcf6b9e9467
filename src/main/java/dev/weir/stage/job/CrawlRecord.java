package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;

/** A record on the crawl topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface CrawlRecord permits Report, Cancel, WatchCommand, BatchCommand {
  StoredFormat<CrawlRecord> FORMAT = new StoredFormat<>(CrawlRecord.class, Version1::report);

  /**
   * Reads a record. In a report, a note that cannot be read becomes one that fails the job.
   *
   * @throws DamagedValueException if the job cannot be read
   */
  static CrawlRecord of(byte[] bytes) {
    try {
      return FORMAT.read(bytes);
    } catch (DamagedValueException e) {
      return Report.salvage(FORMAT.fields(bytes).path(Report.NAME), UnexpectedFault.fault(e));
    }
  }
}
