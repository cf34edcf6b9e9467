package dev.weir.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.weir.store.DamagedValueException;
import dev.weir.store.StoredFormat;
import dev.weir.store.Version1;

/** A record on the crawl topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Notice permits Report, Cancel {
  StoredFormat<Notice> FORMAT = new StoredFormat<>(Notice.class, Version1::report);

  /**
   * Reads a record. In a report, a note that cannot be read becomes one that fails the job.
   *
   * @throws DamagedValueException if the job cannot be read
   */
  static Notice of(byte[] bytes) {
    try {
      return FORMAT.read(bytes);
    } catch (DamagedValueException e) {
      return Report.salvage(FORMAT.fields(bytes).path(Report.NAME), Crash.fault(e));
    }
  }
}
