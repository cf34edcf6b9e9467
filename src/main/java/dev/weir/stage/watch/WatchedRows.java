package dev.weir.stage.watch;

import static dev.weir.stage.store.Table.under;

import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.WatchCommand.RowGone;
import dev.weir.stage.job.WatchCommand.RowSeen;
import dev.weir.stage.job.WatchCommand.RowSource;
import dev.weir.stage.job.WatchCommand.RowsEnd;
import dev.weir.stage.job.outgoing.OutgoingRecord;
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
 * changed, and a tombstone when the key has lost its last holder. A holder ends when its record is
 * gone, and stops counting when {@link RowSources} finds that its watch has been given up.
 */
final class WatchedRows {
  /** By source and record: its {@link Holder}. */
  private static final byte[] HOLDERS = {'k', 'h'};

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
  private final RowSources sources;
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
    sources = new RowSources(table, context.millis());
    table.scan(SWEEPS, Table.end(SWEEPS), (key, value) -> sweeps.add(SWEEP.read(value)));
  }

  void seen(RowSeen seen) {
    RowSource source = seen.source();
    sources.heard(source, false);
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
      release(source, holder, before, seen.headers());
    }
    byte[] key = JobKeys.digest(source.topic(), seen.key());
    table.put(holder, HOLDER.write(new Holder(seen.key(), seen.layout(), seen.content(), era)));
    byte[] row = under(under(ROWS, key), holder);
    table.put(row, BYTES.write(new Bytes(seen.row())));
    table.put(under(WRITTEN, key), BYTES.write(new Bytes(row)));
    context.send(OutgoingRecord.row(source.topic(), seen.key(), seen.row(), seen.headers()));
  }

  void gone(RowGone gone) {
    sources.heard(gone.source(), false);
    byte[] holder = under(holders(gone.source()), gone.record());
    Holder before = table.get(holder, HOLDER);
    if (before != null) {
      release(gone.source(), holder, before, gone.headers());
    }
  }

  void end(RowsEnd end) {
    sources.heard(end.source(), true);
    if (end.complete() && !sources.isSwept(end.source())) {
      add(new Sweep(end, holders(end.source())));
    } else {
      context.close(end.job(), end.done());
    }
  }

  void forget(String name) {
    sources.forget(name);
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
      // The release of an earlier holder may have removed this one.
      if (holder.era() < source.era() && table.get(entry.getKey()) != null) {
        release(source, entry.getKey(), holder, end.job().headers());
      }
    }
    if (some.isEmpty()) {
      table.delete(sweep.key());
      sources.swept(source);
      context.close(end.job(), end.done());
    } else {
      add(new Sweep(end, Table.after(some.get(some.size() - 1).getKey())));
    }
  }

  /** If the topic is left with no holder's row, it gets another holder's, or else a tombstone. */
  private void release(RowSource source, byte[] holder, Holder held, List<Job.Header> headers) {
    byte[] key = JobKeys.digest(source.topic(), held.key());
    byte[] rows = under(ROWS, key);
    byte[] written = under(WRITTEN, key);
    table.delete(holder);
    table.delete(under(rows, holder));
    byte[] heir = otherHolder(rows, source);
    if (heir == null) {
      table.delete(written);
      context.send(context.limits().storedRow(source.topic(), held.key(), new byte[0], headers));
    } else if (!hasRow(written)) {
      table.put(written, BYTES.write(new Bytes(under(rows, heir))));
      // A row of another layout is left to its holder's next round, which writes it anew.
      if (Arrays.equals(Objects.requireNonNull(table.get(heir, HOLDER)).layout(), held.layout())) {
        byte[] row = Objects.requireNonNull(table.get(under(rows, heir), BYTES)).bytes();
        context.send(context.limits().storedRow(source.topic(), held.key(), row, headers));
      }
    }
  }

  private boolean hasRow(byte[] written) {
    return table.get(Objects.requireNonNull(table.get(written, BYTES)).bytes()) != null;
  }

  /** A holder of these rows that still counts, or null. It deletes the others that it meets. */
  private byte @Nullable [] otherHolder(byte[] rows, RowSource source) {
    while (true) {
      List<Map.Entry<byte[], byte[]>> first = table.batch(rows, rows, 1, 0);
      if (first.isEmpty()) {
        return null;
      }
      byte[] row = first.get(0).getKey();
      byte[] holder = Arrays.copyOfRange(row, rows.length + 1, row.length);
      byte[] memory = WatchKeys.digest(Arrays.copyOf(holder, holders(source).length));
      if (!sources.isRetired(memory, source)) {
        return holder;
      }
      table.delete(row);
      table.delete(holder);
    }
  }

  private void add(Sweep sweep) {
    table.put(sweep.key(), SWEEP.write(sweep));
    sweeps.add(sweep);
  }

  private static byte[] holders(RowSource source) {
    return under(under(HOLDERS, JobKeys.digest(source.topic())), source.memory());
  }
}
