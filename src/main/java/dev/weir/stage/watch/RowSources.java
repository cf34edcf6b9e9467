package dev.weir.stage.watch;

import dev.weir.stage.job.WatchCommand.RowSource;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongSupplier;

/**
 * Knows which watches still speak for a topic's rows. Nobody tells Weir that a watch has been given
 * up, and its last rows must not come back when another watch loses them. For one thread.
 */
record RowSources(Table table, LongSupplier millis) {
  /**
   * By topic and memory: its {@link Source}. By the digest of a name: how often it was forgotten.
   */
  private static final byte[] SOURCES = {'k', 'o'};

  private static final byte[] FORGETS = {'k', 'f'};
  private static final StoredFormat<Source> FORMAT = new StoredFormat<>(Source.class);

  /**
   * One watch's memory.
   *
   * @param forgets those of its name, when it was last heard from
   * @param firstSent when the event of its first round was produced
   * @param swept the last era whose old holders were removed
   */
  private record Source(
      byte[] name, byte[] url, long forgets, long firstSent, long lastHeard, long swept) {}

  /** Notes that the source has a round. With {@code ending}, that round is over. */
  void heard(RowSource from, boolean ending) {
    Source old = table.get(key(from.topic(), from.memory()), FORMAT);
    long forgets = forgets(from.name());
    long now = millis.getAsLong();
    if (old == null || ending || old.forgets() != forgets || old.lastHeard() < from.sentAt()) {
      long firstSent = old == null ? from.sentAt() : old.firstSent();
      long swept = old == null ? 0 : old.swept();
      put(from, new Source(from.name(), from.url(), forgets, firstSent, now, swept));
    }
  }

  void forget(String name) {
    byte[] digest = JobKeys.digest(name);
    if (table.hasPrefix(SOURCES)) {
      table.put(Table.under(FORGETS, digest), Counter.write(forgets(digest) + 1));
    }
  }

  /**
   * Whether the other memory was forgotten, or has had no round since the present one began to
   * watch the same URL, as after a new name or token. Its next round, if any, brings it back.
   */
  boolean isRetired(byte[] memory, RowSource present) {
    Source other = get(present.topic(), memory);
    return other.forgets() != forgets(other.name())
        || (Arrays.equals(other.url(), present.url())
            && other.lastHeard() < get(present.topic(), present.memory()).firstSent());
  }

  boolean isSwept(RowSource source) {
    return source.era() <= get(source.topic(), source.memory()).swept();
  }

  void swept(RowSource source) {
    Source old = get(source.topic(), source.memory());
    put(
        source,
        new Source(
            old.name(), old.url(), old.forgets(), old.firstSent(), old.lastHeard(), source.era()));
  }

  private long forgets(byte[] name) {
    return Counter.read(table.get(Table.under(FORGETS, name)));
  }

  private Source get(String topic, byte[] memory) {
    return Objects.requireNonNull(table.get(key(topic, memory), FORMAT));
  }

  private void put(RowSource source, Source value) {
    table.put(key(source.topic(), source.memory()), FORMAT.write(value));
  }

  private static byte[] key(String topic, byte[] memory) {
    return Table.under(Table.under(SOURCES, JobKeys.digest(topic)), memory);
  }
}
