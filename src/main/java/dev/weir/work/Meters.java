package dev.weir.work;

import dev.weir.extract.Page;
import dev.weir.job.Outgoing;

/** Hears of work as it happens, on any thread. By default it does nothing. */
public interface Meters {
  Meters NONE = new Meters() {};

  default void fetched(long nanos) {}

  /** A whole page has been queried. */
  default void extracted(Page page, byte[] body, long nanos) {}

  default void retried() {}

  default void sent(Outgoing record) {}
}
