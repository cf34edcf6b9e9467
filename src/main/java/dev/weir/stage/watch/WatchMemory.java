package dev.weir.stage.watch;

import dev.weir.event.answer.Result;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stored records of one watch, by a digest of their key. Each has a value, which is written
 * only when it changes, and a small {@link Mark}, which every round that sees the record writes.
 * Rounds can overlap, so the mark also keeps a slower, older round from overwriting a newer value.
 */
final class WatchMemory {
  static final StoredFormat<Mark> MARK = new StoredFormat<>(Mark.class);
  static final StoredFormat<Page> PAGE = new StoredFormat<>(Page.class);
  private static final StoredFormat<RememberedRecord> KNOWN =
      new StoredFormat<>(RememberedRecord.class);

  private final Table table;
  private final byte[] headKey;
  private final byte[] values;
  private final byte[] unconfirmed;

  /** The prefixes of the marks and of the pages. */
  final byte[] marks;

  final byte[] pages;

  /**
   * The rounds that have met a record.
   *
   * @param seen the newest round that saw the record
   * @param settled the newest round that the remembered value agrees with; 0 if there is no value
   * @param unconfirmed if a result is stored that waits for a second look, the number of rounds
   *     that had begun by then; else 0
   */
  record Mark(long seen, long settled, long unconfirmed) {
    static final Mark NONE = new Mark(0, 0, 0);
  }

  /**
   * A page that has led to records.
   *
   * @param seen the newest round in which it did
   * @param matches how many items it had then
   * @param linked the newest round in which it had a {@code next} link, or 0
   * @param silent the newest round in which it was still linked to, and gave nothing; or 0
   */
  record Page(long seen, long matches, long linked, long silent) {}

  WatchMemory(Table table, WatchId watch, long epoch) {
    this.table = table;
    byte[] source =
        watch.variant() == null
            ? JobKeys.digest(watch.url())
            : JobKeys.digest(watch.url(), watch.variant());
    byte[] prefix = Table.under(WatchKeys.memories(watch.name(), epoch), source);
    headKey = Table.under(prefix, new byte[] {'h'});
    marks = Table.under(prefix, new byte[] {'m'});
    pages = Table.under(prefix, new byte[] {'p'});
    unconfirmed = Table.under(prefix, new byte[] {'u'});
    values = Table.under(prefix, new byte[] {'v'});
  }

  /** The watch whose head this entry is, or null. {@code memories} is the prefix of its epoch. */
  static @Nullable WatchId headOf(byte[] memories, byte[] key, byte[] value) {
    // A head's key has only the URL's digest and a letter after that, each behind a zero byte.
    return key.length == memories.length + 19 ? WatchHead.FORMAT.read(value).watch : null;
  }

  /** The record that this entry of any watch's memory holds, or null if it holds something else. */
  static @Nullable RememberedRecord recordOf(byte[] key, byte[] value) {
    // Before the letter, the key has a digest of the name, the epoch and a digest of the URL.
    int letter = 1 + 17 + 9 + 17 + 1;
    return key.length == letter + 18 && key[letter] == 'v' ? KNOWN.read(value) : null;
  }

  WatchHead head() {
    return Objects.requireNonNullElseGet(table.get(headKey, WatchHead.FORMAT), WatchHead::new);
  }

  void save(WatchHead head) {
    table.put(headKey, WatchHead.FORMAT.write(head));
  }

  Mark mark(byte[] record) {
    return Objects.requireNonNullElse(table.get(Table.under(marks, record), MARK), Mark.NONE);
  }

  void put(byte[] record, Mark mark) {
    table.put(Table.under(marks, record), MARK.write(mark));
  }

  void put(byte[] record, RememberedRecord known) {
    table.put(Table.under(values, record), KNOWN.write(known));
  }

  @Nullable RememberedRecord known(byte[] record, Mark mark) {
    return mark.settled() == 0 ? null : table.get(Table.under(values, record), KNOWN);
  }

  /** Takes a result in the form of {@link Round#HELD}. The record's mark must then say so. */
  void putUnconfirmed(byte[] record, byte[] result) {
    table.put(Table.under(unconfirmed, record), result);
  }

  @Nullable Result takeUnconfirmed(byte[] record, Mark mark) {
    byte[] key = Table.under(unconfirmed, record);
    return mark.unconfirmed() > 0 && table.get(key) != null
        ? Round.HELD.read(table.take(key))
        : null;
  }

  @Nullable Page page(byte[] page) {
    return table.get(Table.under(pages, page), PAGE);
  }

  void put(byte[] key, Page page) {
    table.put(Table.under(pages, key), PAGE.write(page));
  }

  void deletePage(byte[] page) {
    table.delete(Table.under(pages, page));
  }

  void delete(byte[] record, Mark mark) {
    takeUnconfirmed(record, mark);
    table.delete(Table.under(marks, record));
    table.delete(Table.under(values, record));
  }
}
