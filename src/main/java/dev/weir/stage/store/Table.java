package dev.weir.stage.store;

import java.util.Arrays;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Durable, sorted bytes. Changes commit together with the records that their stage sends. */
public interface Table {
  byte @Nullable [] get(byte[] key);

  void put(byte[] key, byte[] value);

  void delete(byte[] key);

  /**
   * Shows the entries from {@code from} to {@code to}, both included, in unsigned byte order, until
   * the visitor returns false. The visitor must not change the table.
   */
  void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor);

  /** A key beyond all that start with the prefix, where no such key goes on with 0xFF. */
  static byte[] end(byte[] prefix) {
    byte[] end = Arrays.copyOf(prefix, prefix.length + 1);
    end[prefix.length] = (byte) 0xFF;
    return end;
  }

  /** The least key that is greater than this one. */
  static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }
}
