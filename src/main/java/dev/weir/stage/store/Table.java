package dev.weir.stage.store;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Durable, sorted bytes. Changes commit together with the records that their stage sends. */
public interface Table {
  byte @Nullable [] get(byte[] key);

  void put(byte[] key, byte[] value);

  /** As {@link #put}, for a key that the caller knows to be absent. */
  default void insert(byte[] key, byte[] value) {
    put(key, value);
  }

  /**
   * As {@link #put}, for a value that changes often. The table asks for it when it needs it, so
   * call this again after every change.
   */
  default void putLazily(byte[] key, Supplier<byte[]> value) {
    put(key, value.get());
  }

  void delete(byte[] key);

  /** The value under this key, or null if there is none. */
  default <T> @Nullable T get(byte[] key, StoredFormat<T> format) {
    byte[] stored = get(key);
    return stored == null ? null : format.read(stored);
  }

  /** Deletes an entry that is known to exist, and returns its value. */
  default byte[] take(byte[] key) {
    byte[] value = Objects.requireNonNull(get(key));
    delete(key);
    return value;
  }

  /**
   * Shows the entries from {@code from} to {@code to}, both included, in unsigned byte order, until
   * the visitor returns false. The visitor must not change the table.
   */
  void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor);

  /**
   * The entries from a key to the end of a prefix, for work that is done a batch at a time. The
   * batch ends with the entry that reaches either limit. The caller may change the table while it
   * goes through them.
   */
  default List<Map.Entry<byte[], byte[]>> batch(
      byte[] from, byte[] prefix, int mostEntries, long mostBytes) {
    List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
    long[] bytes = {0};
    scan(
        from,
        end(prefix),
        (key, value) -> {
          entries.add(Map.entry(key, value));
          bytes[0] += value.length;
          return entries.size() < mostEntries && bytes[0] < mostBytes;
        });
    return entries;
  }

  /** Whether any key starts with the prefix. */
  default boolean hasPrefix(byte[] prefix) {
    return !batch(prefix, prefix, 1, 0).isEmpty();
  }

  /** A key beyond all that start with the prefix, where no such key goes on with 0xFF. */
  static byte[] end(byte[] prefix) {
    byte[] end = Arrays.copyOf(prefix, prefix.length + 1);
    end[prefix.length] = (byte) 0xFF;
    return end;
  }

  /** A key under a prefix. The zero byte between them lets {@link #end} bound a scan. */
  static byte[] under(byte[] prefix, byte[] name) {
    return ByteBuffer.allocate(prefix.length + 1 + name.length)
        .put(prefix)
        .put((byte) 0)
        .put(name)
        .array();
  }

  /** The least key that is greater than this one. */
  static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }
}
