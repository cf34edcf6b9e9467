package dev.weir.work;

import dev.weir.frontier.Lane;
import dev.weir.job.WireIn;
import dev.weir.job.WireOut;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One host's durable queue. Its tasks are stored under dense numbers from {@code head} to {@code
 * tail}, so that a point read finds the next. Tasks finish out of order and leave gaps. For the
 * stream thread alone.
 */
final class Backlog {
  static final byte[] QUEUES = {'q'};
  static final byte[] TASKS = {'t'};

  final String name;
  final NavigableMap<Long, Ticket> live = new TreeMap<>();
  long tail;
  long size;

  /** The number of the next task to bring into memory. */
  long loaded;

  /** About when its oldest event was produced. */
  long since;

  boolean inLine;
  @Nullable Lane<Ticket> lane;

  Backlog(String name, byte @Nullable [] stored) {
    this.name = name;
    if (stored != null) {
      WireIn in = new WireIn(stored);
      loaded = in.number();
      tail = in.number();
      size = in.number();
      since = in.number();
    }
  }

  boolean hasUnloaded() {
    return size > live.size();
  }

  long oldest() {
    return live.isEmpty() ? since : live.firstEntry().getValue().stored.job().timestamp();
  }

  byte[] toBytes() {
    long head = live.isEmpty() ? loaded : live.firstKey();
    return new WireOut().number(head).number(tail).number(size).number(oldest()).toBytes();
  }

  static byte[] key(String name) {
    return ("q" + name).getBytes(StandardCharsets.UTF_8);
  }

  static String nameInKey(byte[] key) {
    return new String(key, 1, key.length - 1, StandardCharsets.UTF_8);
  }

  byte[] taskKey(long sequence) {
    byte[] text = name.getBytes(StandardCharsets.UTF_8);
    return ByteBuffer.allocate(text.length + 10)
        .put(TASKS)
        .put(text)
        .put((byte) 0)
        .putLong(sequence)
        .array();
  }

  static long sequenceInTaskKey(byte[] key) {
    return ByteBuffer.wrap(key).getLong(key.length - 8);
  }
}
