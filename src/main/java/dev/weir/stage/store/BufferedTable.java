package dev.weir.stage.store;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's changes in memory until they are {@link #flush}ed, which must happen before each
 * commit. A key that changes many times in one transaction is then written once, and an entry that
 * comes and goes within it is never written. For one thread.
 */
public final class BufferedTable implements Table {
  private static final int MOST_BYTES = 4 << 20;
  private static final int ENTRY_OVERHEAD = 150;

  private final Table stored;
  private final Runnable changed;
  private Map<ByteBuffer, Change> changes = new LinkedHashMap<>();
  private long bytes;

  private static final class Change {
    final byte[] key;

    /** The stored table is known to lack the key. */
    final boolean isNew;

    /** Null if the key is absent now. */
    @Nullable Supplier<byte[]> value;

    int bytes;

    Change(byte[] key, boolean isNew) {
      this.key = key;
      this.isNew = isNew;
    }
  }

  /** {@code changed} runs at each write. */
  public BufferedTable(Table stored, Runnable changed) {
    this.stored = stored;
    this.changed = changed;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Change change = changes.get(ByteBuffer.wrap(key));
    if (change != null) {
      return change.value == null ? null : change.value.get();
    }
    byte[] value = stored.get(key);
    if (value == null) {
      keep(key, null, 0, true);
    }
    return value;
  }

  @Override
  public void put(byte[] key, byte[] value) {
    keep(key, () -> value, value.length, false);
    changed.run();
  }

  @Override
  public void insert(byte[] key, byte[] value) {
    keep(key, () -> value, value.length, true);
    changed.run();
  }

  @Override
  public void putLazily(byte[] key, Supplier<byte[]> value) {
    keep(key, value, 0, false);
    changed.run();
  }

  @Override
  public void delete(byte[] key) {
    keep(key, null, 0, false);
    changed.run();
  }

  @Override
  public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
    flush();
    stored.scan(from, to, visitor);
  }

  /** Writes all changes to the stored table. */
  public void flush() {
    if (changes.isEmpty()) {
      return;
    }
    for (Change change : changes.values()) {
      if (change.value != null) {
        stored.put(change.key, change.value.get());
      } else if (!change.isNew) {
        stored.delete(change.key);
      }
    }
    changes = new LinkedHashMap<>();
    bytes = 0;
  }

  private void keep(byte[] key, @Nullable Supplier<byte[]> value, int length, boolean isNew) {
    Change change = changes.computeIfAbsent(ByteBuffer.wrap(key), first -> new Change(key, isNew));
    bytes -= change.bytes;
    change.value = value;
    change.bytes = key.length + length + ENTRY_OVERHEAD;
    bytes += change.bytes;
    if (bytes > MOST_BYTES) {
      flush();
    }
  }
}
