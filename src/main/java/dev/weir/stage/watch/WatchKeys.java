package dev.weir.stage.watch;

import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.Table;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that watches have in the crawl stage's table. A zero byte stands before each digest, so
 * that {@link Table#end} of the part before it bounds a scan.
 */
public final class WatchKeys {
  static final byte[] DUE = {'d'};
  static final byte[] FORGOTTEN = {'f'};

  /** Set in the table of a {@code weir run}. */
  static final byte[] ONE_RUN = {'r'};

  private static final byte MEMORY = 'm';

  private WatchKeys() {}

  /** Whether the entry belongs to what a watch remembers between its rounds. */
  public static boolean isMemory(byte[] key) {
    return key.length > 0 && key[0] == MEMORY;
  }

  /** The record that an entry of the memory holds, or null if it holds something else. */
  public static @Nullable RememberedRecord record(byte[] key, byte[] value) {
    return WatchMemory.recordOf(key, value);
  }

  /** The prefix of all that the watches of this name remember. */
  public static byte[] memories(String name) {
    return Table.under(new byte[] {MEMORY}, JobKeys.digest(name));
  }

  /** As {@link #memories(String)}, between two forgets. */
  static byte[] memories(String name, long epoch) {
    return Table.under(memories(name), number(epoch));
  }

  /** The prefix under which events find their variants. A schedule needs it after a forget. */
  static byte[] claims(String name) {
    return Table.under(memories(name), new byte[] {'c'});
  }

  static byte[] variant(WatchId watch) {
    return Table.under(Table.under(memories(watch.name()), new byte[] {'v'}), watch.digest());
  }

  /** When the event was sent that the watch has yet to answer. */
  static byte[] sentAt(WatchId watch) {
    return Table.under(new byte[] {'t'}, watch.digest());
  }

  static byte[] epoch(String name) {
    return Table.under(new byte[] {'e'}, JobKeys.digest(name));
  }

  static byte[] schedule(byte[] watch) {
    return Table.under(new byte[] {'s'}, watch);
  }

  static byte[] due(long millis) {
    return Table.under(DUE, number(millis));
  }

  /** The prefix under which the schedules with this id are listed. */
  static byte[] withId(String id) {
    return Table.under(new byte[] {'i'}, JobKeys.digest(id));
  }

  static byte[] openRounds(WatchId watch) {
    return Table.under(new byte[] {'o'}, watch.digest());
  }

  /** The digest that a key ends in. */
  static byte[] digest(byte[] key) {
    return Arrays.copyOfRange(key, key.length - 16, key.length);
  }

  /** The first entries from a key to the end of a prefix, as many as suit one piece of a chore. */
  static List<Map.Entry<byte[], byte[]>> batch(Table table, byte[] from, byte[] prefix) {
    return table.batch(from, prefix, 500, 1 << 20);
  }

  private static byte[] number(long value) {
    return ByteBuffer.allocate(8).putLong(value).array();
  }
}
