package dev.weir.input;

import org.jspecify.annotations.Nullable;

/** Entries in order, read only as they are asked for. One thread uses it and closes it. */
public interface EntryReader extends AutoCloseable {
  /**
   * The next entry, or null at the end. On a pipe it blocks until one arrives.
   *
   * @throws InputException if the input cannot be read or is ambiguous
   */
  @Nullable Entry next();

  /** Closes the open file, if any. Standard input stays open. */
  @Override
  default void close() {}
}
