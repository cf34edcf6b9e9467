package dev.weir.runtime;

import dev.weir.job.OutgoingRecord;
import dev.weir.value.Page;

/** Callbacks for metrics, which any thread may call. By default they do nothing. */
public interface Meters {
  Meters NONE = new Meters() {};

  default void fetched(long nanos) {}

  /** A whole page has been queried. */
  default void extracted(Page page, byte[] body, long nanos) {}

  default void retried() {}

  default void sent(OutgoingRecord record) {}
}
