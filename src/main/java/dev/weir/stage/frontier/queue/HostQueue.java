package dev.weir.stage.frontier.queue;

import dev.weir.event.Priority;
import dev.weir.recipe.query.Query;
import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.frontier.pace.HostState;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.Task;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One host's durable queue, in {@link Lane}s that take turns. The pages that events name share one
 * lane for each priority, and each crawl has a lane for the pages that it finds, so that it holds
 * up nothing else. For the stream thread alone.
 */
final class HostQueue {
  static final byte[] QUEUES = {'q'};
  static final byte[] TASKS = {'t'};

  private static final StoredFormat<Stored> FORMAT =
      new StoredFormat<>(Stored.class, Version1::backlog);
  private static final long LONG_PAUSE = Duration.ofSeconds(2).toNanos();

  /** For each priority. All lanes are stored in one value, which is written after every change. */
  private static final int MOST_CRAWLS = 16;

  /** The lane of the named pages that need a browser, which would hold up the plain ones. */
  private static final long RENDERED = -1;

  final String name;

  private final HostLimits.Source limits;
  final Pauses pauses;

  /** None is empty. */
  final List<Lane> lanes = new ArrayList<>(1);

  /** Its pace when it was last saved. */
  HostState host = HostState.NEW;

  /** Its key among the sleeping queues of {@link QueueWindows}. */
  long wakeAt;

  /** Null until it first wants to start a task. */
  @Nullable HostPace<Runnable> pace;

  /** The first four are those of lane 0, which most queues never go beyond. */
  private record Stored(
      long head,
      long tail,
      long size,
      long since,
      @Nullable HostState host,
      List<Lane.Stored> otherLanes) {}

  HostQueue(String name, byte @Nullable [] bytes, HostLimits.Source limits, Pauses pauses) {
    this.name = name;
    this.pauses = pauses;
    this.limits = limits;
    if (bytes != null) {
      Stored stored = FORMAT.read(bytes);
      if (stored.size() > 0) {
        lanes.add(
            new Lane(
                this,
                new Lane.Stored(
                    Priority.NORMAL,
                    0,
                    stored.head(),
                    stored.tail(),
                    stored.size(),
                    stored.since())));
      }
      stored.otherLanes().forEach(lane -> lanes.add(new Lane(this, lane)));
      host = Objects.requireNonNullElse(stored.host(), HostState.NEW);
    }
  }

  /**
   * The lane that a task joins, which may be new. Past {@link #MOST_CRAWLS}, a crawl shares the
   * shortest.
   */
  Lane laneFor(Task task) {
    Job job = task.job();
    Priority priority = job.options().priority();
    boolean found = task instanceof PageTask page && page.root() == null;
    boolean rendered =
        !found && task instanceof PageTask page && Query.mayRender(page.link().query());
    long crawl = found ? (job.position() << 16) + job.partition() + 1 : rendered ? RENDERED : 0;
    Lane shortest = null;
    int crawls = 0;
    for (Lane lane : lanes) {
      if (lane.priority == priority && lane.crawl == crawl) {
        return lane;
      } else if (lane.priority == priority && lane.crawl > 0) {
        crawls++;
        shortest = shortest == null || lane.size < shortest.size ? lane : shortest;
      }
    }
    if (found && crawls >= MOST_CRAWLS) {
      return Objects.requireNonNull(shortest);
    }
    int number = crawl != 0 || priority != Priority.NORMAL ? 1 : 0;
    while (lane(number) != null) {
      number++;
    }
    Lane lane = new Lane(this, Lane.Stored.empty(number, priority, crawl));
    lane.since = job.timestamp();
    lanes.add(lane);
    return lane;
  }

  @Nullable Lane lane(int number) {
    for (Lane lane : lanes) {
      if (lane.number() == number) {
        return lane;
      }
    }
    return null;
  }

  long size() {
    return lanes.stream().mapToLong(lane -> lane.size).sum();
  }

  boolean hasLive() {
    for (Lane lane : lanes) {
      if (!lane.live.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** A copy of the tasks that are in memory. */
  List<ActiveTask> live() {
    return lanes.stream().flatMap(lane -> lane.live.values().stream()).toList();
  }

  /**
   * Whether its pace, or a user, allows no request for so long that its tasks should leave memory.
   */
  boolean isPaused(long now) {
    return readyAt() > now + LONG_PAUSE;
  }

  /** When a paused queue should load tasks again, to have one ready in time. */
  long dueAt() {
    return isHeld() ? Long.MAX_VALUE : readyAt() - LONG_PAUSE / 2;
  }

  private long readyAt() {
    return isHeld() ? Long.MAX_VALUE : host.readyAt(limits.of(name));
  }

  /** Whether it has tasks, and a user has paused it. */
  boolean isHeld() {
    return !lanes.isEmpty() && pauses.holds(name);
  }

  /** What its host waited for when it was last saved. */
  @Nullable WaitReason why() {
    return host.why(limits.of(name));
  }

  long oldest() {
    return lanes.stream().mapToLong(Lane::oldest).min().orElse(Long.MAX_VALUE);
  }

  byte[] toBytes() {
    Lane.Stored first = Lane.Stored.empty(0, Priority.NORMAL, 0);
    List<Lane.Stored> others = new ArrayList<>(0);
    for (Lane lane : lanes) {
      if (lane.number() == 0) {
        first = lane.stored();
      } else {
        others.add(lane.stored());
      }
    }
    return FORMAT.write(
        new Stored(
            first.head(),
            first.tail(),
            first.size(),
            first.since(),
            host.equals(HostState.NEW) ? null : host,
            others));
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
