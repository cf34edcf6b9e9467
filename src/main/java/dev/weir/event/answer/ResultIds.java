package dev.weir.event.answer;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes the ids of results. Each process counts up from a random UUID, so that an id costs no
 * randomness, compresses well and lands beside the one before it in a database's index.
 */
public final class ResultIds {
  private static final UUID START = UUID.randomUUID();
  private static final long VARIANT = 3L << 62;
  private static final AtomicLong LAST = new AtomicLong(START.getLeastSignificantBits());

  private ResultIds() {}

  public static String next() {
    long low = (LAST.incrementAndGet() & ~VARIANT) | (START.getLeastSignificantBits() & VARIANT);
    return new UUID(START.getMostSignificantBits(), low).toString();
  }
}
