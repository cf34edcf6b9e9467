package dev.weir.stage.watch;

import static dev.weir.stage.watch.WatchKeys.under;

import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.WatchCommand.RowGone;
import dev.weir.stage.job.WatchCommand.RowSeen;
import dev.weir.stage.job.WatchCommand.RowSource;
import dev.weir.stage.job.WatchCommand.RowsEnd;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a recipe's topic equal to what its watches see. For one thread.
 *
 * <p>Several records can have the same Kafka key, as when a product stands on two watched lists, or
 * moves from one to the other. Those lists' memories lie in different partitions, and neither can
 * tell that the product is gone from the site. So all watches send their rows to one partition for
 * each topic, where each record is a <i>holder</i> of its key. A row is written when its holder has
 * changed, and a tombstone when the key has lost its last holder.
 */
final class WatchedRows {
  /** By source and record: its {@link Holder}. By source alone: the last era that was swept. */
  private static final byte[] HOLDERS = {'k', 'h'};

  private static final byte[] SWEPT = {'k', 'e'};

  /** By key and holder: the holder's row. By key alone: the holder whose row the topic has. */
  private static final byte[] ROWS = {'k', 'r'};

  private static final byte[] WRITTEN = {'k', 'w'};

  /** By job: its {@link Sweep}. */
  private static final byte[] SWEEPS = {'k', 's'};

  private static final StoredFormat<Holder> HOLDER = new StoredFormat<>(Holder.class);
  private static final StoredFormat<Bytes> BYTES = new StoredFormat<>(Bytes.class);
  private static final StoredFormat<Sweep> SWEEP = new StoredFormat<>(Sweep.class);

  private final CrawlContext context;
  private final Table table;
  private final Deque<Sweep> sweeps = new ArrayDeque<>();

  /** The digests are those of {@link RowSeen}. */
  private record Holder(String key, byte[] layout, byte @Nullable [] content, long era) {}

  private record Bytes(byte[] bytes) {}

  /**
   * Removes the holders that an era's first complete round has not seen, and then closes its job.
   */
  private record Sweep(RowsEnd end, byte[] from) {
    byte[] key() {
      return under(SWEEPS, end.job().key());
    }
  }

  WatchedRows(CrawlContext context) {
    this.context = context;
    table = context.table();
    table.scan(SWEEPS, Table.end(SWEEPS), (key, value) -> sweeps.add(SWEEP.read(value)));
  }

  void seen(RowSeen seen) {
    RowSource source = seen.source();
    byte[] holder = under(holders(source), seen.record());
    Holder before = table.get(holder, HOLDER);
    long era = Math.max(source.era(), before == null ? 0 : before.era());
    if (before != null
        && Arrays.equals(before.layout(), seen.layout())
        && (seen.content() == null || Arrays.equals(before.content(), seen.content()))) {
      if (era > before.era()) {
        table.put(
            holder, HOLDER.write(new Holder(before.key(), before.layout(), before.content(), era)));
      }
      return;
    }
    if (before != null && !before.key().equals(seen.key())) {
      release(source.topic(), holder, before, seen.headers());
    }
    byte[] key = JobKeys.digest(source.topic(), seen.key());
    table.put(holder, HOLDER.write(new Holder(seen.key(), seen.layout(), seen.content(), era)));
    byte[] row = under(under(ROWS, key), holder);
    table.put(row, BYTES.write(new Bytes(seen.row())));
    table.put(under(WRITTEN, key), BYTES.write(new Bytes(row)));
    context.send(OutgoingRecord.row(source.topic(), seen.key(), seen.row(), seen.headers()));
  }

  void gone(RowGone gone) {
    byte[] holder = under(holders(gone.source()), gone.record());
    Holder before = table.get(holder, HOLDER);
    if (before != null) {
      release(gone.source().topic(), holder, before, gone.headers());
    }
  }

  void end(RowsEnd end) {
    if (end.complete() && end.source().era() > Counter.read(table.get(swept(end.source())))) {
      add(new Sweep(end, holders(end.source())));
    } else {
      context.close(end.job(), end.done());
    }
  }

  boolean hasMore() {
    return !sweeps.isEmpty();
  }

  void sweepSome() {
    Sweep sweep = sweeps.remove();
    RowsEnd end = sweep.end();
    RowSource source = end.source();
    List<Map.Entry<byte[], byte[]>> some = WatchKeys.batch(table, sweep.from(), holders(source));
    for (Map.Entry<byte[], byte[]> entry : some) {
      Holder holder = HOLDER.read(entry.getValue());
      if (holder.era() < source.era()) {
        release(source.topic(), entry.getKey(), holder, end.job().headers());
      }
    }
    if (some.isEmpty()) {
      table.delete(sweep.key());
      table.put(swept(source), Counter.write(source.era()));
      context.close(end.job(), end.done());
    } else {
      add(new Sweep(end, Table.after(some.get(some.size() - 1).getKey())));
    }
  }

  /** If the topic has this holder's row, it gets another holder's, or else a tombstone. */
  private void release(String topic, byte[] holder, Holder held, List<Job.Header> headers) {
    byte[] key = JobKeys.digest(topic, held.key());
    byte[] rows = under(ROWS, key);
    byte[] written = under(WRITTEN, key);
    table.delete(holder);
    table.delete(under(rows, holder));
    if (!Arrays.equals(
        Objects.requireNonNull(table.get(written, BYTES)).bytes(), under(rows, holder))) {
      return;
    }
    List<Map.Entry<byte[], byte[]>> others = table.batch(rows, rows, 1, 0);
    byte[] row = others.isEmpty() ? new byte[0] : BYTES.read(others.get(0).getValue()).bytes();
    if (others.isEmpty()) {
      table.delete(written);
    } else {
      table.put(written, BYTES.write(new Bytes(others.get(0).getKey())));
    }
    context.send(context.limits().storedRow(topic, held.key(), row, headers));
  }

  private void add(Sweep sweep) {
    table.put(sweep.key(), SWEEP.write(sweep));
    sweeps.add(sweep);
  }

  private static byte[] holders(RowSource source) {
    return under(under(HOLDERS, JobKeys.digest(source.topic())), source.memory());
  }

  private static byte[] swept(RowSource source) {
    return under(under(SWEPT, JobKeys.digest(source.topic())), source.memory());
  }
}
