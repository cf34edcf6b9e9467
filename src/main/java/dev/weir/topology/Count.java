package dev.weir.topology;

import dev.weir.job.Table;
import dev.weir.job.WireIn;
import dev.weir.job.WireOut;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a counting store, under the number of an input partition. The lag reporter reads
 * these from the stores' changelogs.
 *
 * @param nextOffset the input offset that admit has reached; 0 in the other stages
 */
public record Count(long jobs, long nextOffset) {
  public static Count of(byte @Nullable [] stored) {
    if (stored == null) {
      return new Count(0, 0);
    }
    WireIn in = new WireIn(stored);
    return new Count(in.number(), in.number());
  }

  public static int partition(byte[] key) {
    return ByteBuffer.wrap(key).getInt();
  }

  static void add(Table table, int partition, long jobs, long nextOffset) {
    byte[] key = ByteBuffer.allocate(4).putInt(partition).array();
    long sum = of(table.get(key)).jobs() + jobs;
    table.put(key, new WireOut().number(sum).number(nextOffset).toBytes());
  }
}
