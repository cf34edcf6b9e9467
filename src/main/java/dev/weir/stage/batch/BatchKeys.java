package dev.weir.stage.batch;

import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.Table;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keys that batches have in the crawl stage's table. A zero byte stands before each part, so
 * that {@link Table#end} of the part before it bounds a scan.
 */
public final class BatchKeys {
  /** What all of them start with. */
  public static final byte FIRST = 'b';

  static final byte[] RECORDS = {'b', 'r'};
  static final byte[] SWEEPS = {'b', 's'};
  private static final byte[] FAILURES = {'b', 'f'};

  /** By time: the keys of the jobs topic that list closed failures. */
  static final byte[] CLOSED = {'b', 'x'};

  private BatchKeys() {}

  static byte[] record(String batch) {
    return Table.under(RECORDS, BatchCommand.key(batch));
  }

  /** The prefix of the counts of the queues that have no room in the record. */
  static byte[] queues(String batch) {
    return Table.under(new byte[] {'b', 'q'}, BatchCommand.key(batch));
  }

  /** The prefix of all of a batch's open failures that can be closed. */
  static byte[] failures(String batch) {
    return Table.under(FAILURES, BatchCommand.key(batch));
  }

  static boolean isFailure(byte[] key) {
    return key.length > 2 && Arrays.equals(key, 0, 2, FAILURES, 0, 2);
  }

  /** The prefix of those of one watch or, with none, of those that a retry takes. */
  static byte[] failures(String batch, @Nullable String watch) {
    return Table.under(failures(batch), JobKeys.digest(Objects.requireNonNullElse(watch, "")));
  }

  static byte[] under(byte[] prefix, long number) {
    return Table.under(prefix, ByteBuffer.allocate(8).putLong(number).array());
  }

  /** The key of a failure, under a prefix from {@link #failures(String, String)}. */
  static byte[] failure(byte[] prefix, long number, long time) {
    return Table.under(prefix, ByteBuffer.allocate(16).putLong(number).putLong(time).array());
  }

  static long number(byte[] failure) {
    return ByteBuffer.wrap(failure).getLong(failure.length - 16);
  }

  static long time(byte[] failure) {
    return ByteBuffer.wrap(failure).getLong(failure.length - 8);
  }
}
