package dev.weir.stage.job;

import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.stage.store.Version1;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The cancels that a stage has seen, kept in its table for a day, for work that is still on its
 * way. For one thread.
 */
public final class CancelMarks {
  private static final StoredFormat<Mark> FORMAT =
      new StoredFormat<>(Mark.class, Version1::cancelMark);
  private static final long KEPT = Duration.ofDays(1).toMillis();
  private static final int DELETES_AT_ONCE = 2000;

  /** After a long stop every mark is old, but the work that it is meant for has yet to arrive. */
  private static final long BETWEEN_EXPIRIES = Duration.ofMinutes(10).toMillis();

  private final Table table;
  private final byte[] prefix;
  private final LongSupplier millis;
  private long expireAt;
  private byte[] expireFrom;
  private boolean any;

  /** An id's cancels, one for each input partition: those of two partitions have no order. */
  private record Mark(long at, List<Cancel> cancels) {}

  /** The marks' keys start with this letter, which the table must not use otherwise. */
  public CancelMarks(Table table, char letter, LongSupplier millis) {
    this.table = table;
    this.millis = millis;
    prefix = new byte[] {(byte) letter};
    expireFrom = prefix;
    expireAt = millis.getAsLong() + BETWEEN_EXPIRIES;
    any = table.hasPrefix(prefix);
  }

  public boolean isEmpty() {
    return !any;
  }

  public void add(Cancel cancel) {
    List<Cancel> cancels = new ArrayList<>();
    long timestamp = cancel.timestamp();
    for (Cancel earlier : cancels(cancel.id())) {
      if (earlier.partition() == cancel.partition()) {
        timestamp = Math.max(timestamp, earlier.timestamp());
      } else {
        cancels.add(earlier);
      }
    }
    cancels.add(new Cancel(cancel.id(), cancel.partition(), cancel.position(), timestamp, false));
    table.put(key(cancel.id()), FORMAT.write(new Mark(millis.getAsLong(), cancels)));
    any = true;
  }

  public boolean stops(Job job) {
    return any && cancels(job.id()).stream().anyMatch(cancel -> cancel.stops(job));
  }

  /** Deletes some old marks, if it is time to. Call it about once a second. */
  public void expire() {
    long now = millis.getAsLong();
    if (!any || now < expireAt) {
      return;
    }
    List<Map.Entry<byte[], byte[]>> marks =
        table.batch(expireFrom, prefix, DELETES_AT_ONCE, Long.MAX_VALUE);
    for (Map.Entry<byte[], byte[]> mark : marks) {
      if (FORMAT.read(mark.getValue()).at() < now - KEPT) {
        table.delete(mark.getKey());
      }
      expireFrom = Table.after(mark.getKey());
    }
    if (marks.size() < DELETES_AT_ONCE) {
      expireFrom = prefix;
      expireAt = now + BETWEEN_EXPIRIES;
      any = table.hasPrefix(prefix);
    }
  }

  private List<Cancel> cancels(String id) {
    Mark mark = table.get(key(id), FORMAT);
    return mark == null ? List.of() : mark.cancels();
  }

  private byte[] key(String id) {
    return ByteBuffer.allocate(18).put(prefix).put((byte) 0).put(JobKeys.digest(id)).array();
  }
}
