package dev.weir.stage.store;

import org.jspecify.annotations.Nullable;

/** A stored value that is one number. */
public record Counter(long value) {
  private static final StoredFormat<Counter> FORMAT =
      new StoredFormat<>(Counter.class, Version1::counter);

  /** The stored number, or 0 if there is none. */
  public static long read(byte @Nullable [] stored) {
    return stored == null ? 0 : FORMAT.read(stored).value();
  }

  public static byte[] write(long value) {
    return FORMAT.write(new Counter(value));
  }
}
