package dev.weir.frontier.queue;

import dev.weir.frontier.pace.HostPace;
import dev.weir.frontier.pace.HostState;
import dev.weir.store.StoredFormat;
import dev.weir.store.Version1;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One host's durable queue. Its tasks are stored under consecutive numbers from {@code head} to
 * {@code tail}, so that a point read finds the next. Tasks finish out of order and leave gaps. For
 * the stream thread alone.
 */
final class HostQueue {
  static final byte[] QUEUES = {'q'};
  static final byte[] TASKS = {'t'};

  private static final StoredFormat<Stored> FORMAT =
      new StoredFormat<>(Stored.class, Version1::backlog);
  private static final long LONG_PAUSE = Duration.ofSeconds(2).toNanos();

  final String name;
  final NavigableMap<Long, ActiveTask> live = new TreeMap<>();
  long tail;
  long size;

  /** The number of the next task to bring into memory. */
  long loaded;

  /** About when its oldest event was produced. */
  long since;

  /** Its pace when it was last saved. */
  HostState host = HostState.NEW;

  /** It waits in the line of {@link QueueWindows}. */
  boolean inLine;

  /** It has loaded a task since it came into memory. */
  boolean served;

  /** Its key among the sleeping queues of {@link QueueWindows}. */
  long wakeAt;

  /** Null until it first wants to start a task. */
  @Nullable HostPace<Runnable> pace;

  private record Stored(long head, long tail, long size, long since, @Nullable HostState host) {}

  HostQueue(String name, byte @Nullable [] bytes) {
    this.name = name;
    if (bytes != null) {
      Stored stored = FORMAT.read(bytes);
      loaded = stored.head();
      tail = stored.tail();
      size = stored.size();
      since = stored.since();
      host = Objects.requireNonNullElse(stored.host(), HostState.NEW);
    }
  }

  /** Whether its host may get no request for so long that its tasks should leave memory. */
  boolean isPaused(long now) {
    return host.notBefore() > now + LONG_PAUSE;
  }

  /** When a paused queue should load tasks again, to have one ready in time. */
  long dueAt() {
    return host.notBefore() - LONG_PAUSE / 2;
  }

  boolean hasUnloaded() {
    return size > live.size();
  }

  long oldest() {
    return live.isEmpty() ? since : live.firstEntry().getValue().stored().job().timestamp();
  }

  byte[] toBytes() {
    long head = live.isEmpty() ? loaded : Math.min(loaded, live.firstKey());
    return FORMAT.write(
        new Stored(head, tail, size, oldest(), host.equals(HostState.NEW) ? null : host));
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

  static String nameInTaskKey(byte[] key) {
    return new String(key, 1, key.length - 10, StandardCharsets.UTF_8);
  }

  static long sequenceInTaskKey(byte[] key) {
    return ByteBuffer.wrap(key).getLong(key.length - 8);
  }
}
