package dev.weir.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.job.JobKeys;
import dev.weir.job.WatchId;
import dev.weir.store.StoredFormat;
import dev.weir.store.Table;
import org.jspecify.annotations.Nullable;

/**
 * The stored records of one watch. Each has a value, which is written only when it changes, and a
 * small mark, which every round that sees the record writes. Records go by a digest of their key.
 */
final class WatchMemory {
  static final StoredFormat<Mark> MARK = new StoredFormat<>(Mark.class);
  private static final StoredFormat<Known> KNOWN = new StoredFormat<>(Known.class);

  private final Table table;
  private final byte[] headKey;
  private final byte[] values;

  /** The prefix of the marks. */
  final byte[] marks;

  /**
   * The rounds that have met a record.
   *
   * @param seen the newest round that saw the record
   * @param settled the newest round that the remembered value agrees with; 0 if there is no value
   */
  record Mark(long seen, long settled) {}

  /** A record as it was last reported. */
  record Known(JsonNode key, String url, JsonNode value, ObjectNode keep) {}

  WatchMemory(Table table, WatchId watch, long epoch) {
    this.table = table;
    byte[] prefix =
        WatchKeys.under(WatchKeys.memories(watch.name(), epoch), JobKeys.digest(watch.url()));
    headKey = WatchKeys.under(prefix, new byte[] {'h'});
    marks = WatchKeys.under(prefix, new byte[] {'m'});
    values = WatchKeys.under(prefix, new byte[] {'v'});
  }

  /** The watch whose head this entry is, or null. {@code memories} is the prefix of its epoch. */
  static @Nullable WatchId headOf(byte[] memories, byte[] key, byte[] value) {
    // A head's key has only the URL's digest and a letter after that, each behind a zero byte.
    return key.length == memories.length + 19 ? WatchHead.FORMAT.read(value).watch : null;
  }

  WatchHead head() {
    byte[] stored = table.get(headKey);
    return stored == null ? new WatchHead() : WatchHead.FORMAT.read(stored);
  }

  void save(WatchHead head) {
    table.put(headKey, WatchHead.FORMAT.write(head));
  }

  Mark mark(byte[] record) {
    byte[] stored = table.get(WatchKeys.under(marks, record));
    return stored == null ? new Mark(0, 0) : MARK.read(stored);
  }

  void put(byte[] record, Mark mark) {
    table.put(WatchKeys.under(marks, record), MARK.write(mark));
  }

  void put(byte[] record, Known known) {
    table.put(WatchKeys.under(values, record), KNOWN.write(known));
  }

  @Nullable Known known(byte[] record, Mark mark) {
    byte[] stored = mark.settled() == 0 ? null : table.get(WatchKeys.under(values, record));
    return stored == null ? null : KNOWN.read(stored);
  }

  void delete(byte[] record) {
    table.delete(WatchKeys.under(marks, record));
    table.delete(WatchKeys.under(values, record));
  }
}
