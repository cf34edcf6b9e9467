package dev.weir.stage.frontier.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.stage.job.Pause;
import dev.weir.stage.job.Task;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.Table;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/**
 * The queues of a partition that users have paused. A host has a queue already. The tasks of a
 * paused id are moved to a queue of their own, and go back to their hosts when that is resumed. For
 * the stream thread alone, apart from {@link #holdsHost}.
 */
final class Pauses {
  private static final byte[] KEYS = {'p'};

  /** No host name starts like this. */
  private static final String OF_ID = "/paused/";

  private final Table table;
  private final NavigableSet<String> hosts = new ConcurrentSkipListSet<>();
  private final Set<String> ofIds = new HashSet<>();

  Pauses(Table table) {
    this.table = table;
    table.scan(
        KEYS,
        Table.end(KEYS),
        (key, value) -> {
          String queue = HostQueue.nameInKey(key);
          return (isOfId(queue) ? ofIds : hosts).add(queue);
        });
  }

  static boolean isOfId(String queue) {
    return queue.startsWith(OF_ID);
  }

  /** Returns the name of the queue that has changed, or null if none has. */
  @Nullable String set(Pause pause) {
    String queue = pause.ofHost() ? pause.subject() : queueOf(pause.subject());
    Set<String> paused = pause.ofHost() ? hosts : ofIds;
    byte[] key = ("p" + queue).getBytes(UTF_8);
    if (pause.on() && paused.add(queue)) {
      table.put(key, Counter.write(0));
    } else if (!pause.on() && paused.remove(queue)) {
      table.delete(key);
    } else {
      return null;
    }
    return queue;
  }

  boolean holds(String queue) {
    return hosts.contains(queue) || ofIds.contains(queue);
  }

  boolean holdsHost(String host) {
    return hosts.contains(host);
  }

  boolean hasIds() {
    return !ofIds.isEmpty();
  }

  Collection<String> hosts() {
    return hosts;
  }

  /** The queue of the task's id if that is paused, and else null. */
  @Nullable String queueFor(Task task) {
    String queue = ofIds.isEmpty() ? null : queueOf(task.job().id());
    return ofIds.contains(queue) ? queue : null;
  }

  private static String queueOf(String id) {
    return OF_ID + HexFormat.of().formatHex(JobKeys.digest(id));
  }
}
