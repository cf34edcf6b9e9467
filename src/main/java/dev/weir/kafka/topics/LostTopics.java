package dev.weir.kafka.topics;

import dev.weir.event.Flag;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicId;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/**
 * Stops a service whose internal topics have been deleted, or made again. Each of them is needed to
 * make sense of the others, so going on with an empty one would lose or repeat answers.
 *
 * <p>{@link KnownTopics} says which topics there should be. But that record may be gone too, or not
 * written yet, and some clusters have no topic ids. So a start also looks for other signs that a
 * topic has been used. A first start that was killed while it created topics has left none.
 */
public final class LostTopics {
  /** Long enough for all brokers to learn of the topics that another instance is creating. */
  private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final TopicAdmin admin;
  private final Offsets offsets;
  private final TopicNames names;

  public LostTopics(Cluster cluster, Admin admin, TopicNames names) {
    this.cluster = cluster;
    this.admin = new TopicAdmin(admin, names);
    this.names = names;
    offsets = new Offsets(admin);
  }

  /** Throws a {@link SetupException} if a topic is lost. Call it before any is created. */
  public void checkAtStart() {
    refuse(this::lostSinceLastStart);
  }

  /** Notes the ids of the internal topics for the next start. Call it before any is used. */
  public void remember(Map<String, String> ids) {
    new KnownTopics(ids).write(cluster, names);
  }

  /** Throws a {@link SetupException} unless the internal topics still have these ids. */
  public void checkAgainst(Map<String, String> ids) {
    refuse(() -> lost(ids, admin.ids(ids.keySet())));
  }

  private void refuse(Supplier<Set<String>> look) {
    if (look.get().isEmpty()) {
      return;
    }
    LockSupport.parkNanos(SECOND_LOOK.toNanos());
    Set<String> lost = new TreeSet<>(look.get());
    if (!lost.isEmpty()) {
      throw new SetupException(
          ("Weir's internal topic%s deleted or made again, so going on would lose or repeat answers;"
                  + " start a new "
                  + Flag.NAME
                  + ", and send the unanswered events and the schedules there."
                  + " To start afresh under this name, first delete %s, %s, %s.frontier, %<s.crawl and %s-*-changelog")
              .formatted(
                  lost.size() == 1
                      ? " " + lost.iterator().next() + " was"
                      : "s " + String.join(", ", lost) + " were",
                  names.urls(),
                  names.status(),
                  names.prefix(),
                  names.engineGroup()));
    }
  }

  private static Set<String> lost(Map<String, String> before, Map<String, String> now) {
    Set<String> lost = new HashSet<>(before.keySet());
    lost.removeIf(
        name -> now.containsKey(name) && !TopicId.differ(before.get(name), now.get(name)));
    return lost;
  }

  private Set<String> lostSinceLastStart() {
    List<String> wanted = new ArrayList<>(names.internal());
    wanted.addAll(List.of(names.urls(), names.status()));
    Map<String, String> now = admin.ids(wanted);
    List<TopicPartition> partitions = offsets.partitions(now.keySet());
    Set<TopicPartition> empty = empty(partitions);
    List<String> written =
        partitions.stream().filter(p -> !empty.contains(p)).map(TopicPartition::topic).toList();
    boolean used = names.internal().stream().anyMatch(written::contains);
    if (!used && !written.contains(names.urls())) {
      return Set.of(); // Whatever came before, there is no event to lose or to repeat.
    }
    KnownTopics known =
        written.contains(names.status()) ? KnownTopics.read(cluster, names) : KnownTopics.NONE;
    Set<String> lost = lost(known.ids(), now);
    if (!used && known.hasIds()) {
      return lost; // The group's offsets are no sign then, since an operator may have moved them.
    }
    Set<TopicPartition> read = readByTheGroup(partitions);
    if (used || !read.isEmpty()) {
      names.internal().stream().filter(name -> !now.containsKey(name)).forEach(lost::add);
    }
    if (now.keySet().containsAll(names.internal())) {
      Map<CommittedCounts.Place, Position> positions = positions();
      positions.forEach(
          (place, position) -> {
            String source = names.source(place.store());
            if (!source.equals(names.urls())
                && TopicId.differ(position.topicId(), now.get(source))) {
              lost.add(source);
            }
          });
      Set<TopicPartition> filled = namedBy(positions);
      filled.addAll(countersOf(read, known, positions.values()));
      filled.retainAll(empty);
      // Another instance may have begun to write since the first look.
      empty(filled).forEach(partition -> lost.add(partition.topic()));
    }
    return lost;
  }

  /** The partitions that have never had a record. */
  private Set<TopicPartition> empty(Collection<TopicPartition> partitions) {
    Map<TopicPartition, Long> ends = offsets.ends(partitions);
    ends.values().removeIf(end -> end > 0);
    return ends.keySet();
  }

  private Set<TopicPartition> readByTheGroup(List<TopicPartition> partitions) {
    var committed = offsets.committed(names.engineGroup(), partitions);
    committed.values().removeIf(offset -> offset.offset() == 0);
    return committed.keySet();
  }

  private Map<CommittedCounts.Place, Position> positions() {
    try (CommittedCounts counters = CommittedCounts.now(cluster, names, offsets)) {
      return counters.positions();
    }
  }

  /** The internal partitions in which a stage's position names an offset above zero. */
  private Set<TopicPartition> namedBy(Map<CommittedCounts.Place, Position> positions) {
    Set<TopicPartition> named = new HashSet<>();
    positions.forEach(
        (place, position) -> {
          if (place.store() != Store.ADMITTED && position.next() > 0) {
            named.add(new TopicPartition(names.source(place.store()), place.partition()));
          }
          position.trim().stream()
              .filter(trim -> trim.before() > 0)
              .map(trim -> new TopicPartition(names.changelog(trim.store()), place.partition()))
              .forEach(named::add);
        });
    return named;
  }

  /**
   * The partitions that must hold the positions of the stages that have read these. In format
   * version 1 only the admit stage had a position, and the others get theirs one by one at the
   * first start after that.
   */
  private List<TopicPartition> countersOf(
      Set<TopicPartition> read, KnownTopics known, Collection<Position> positions) {
    boolean all =
        !known.hasIds() && positions.stream().anyMatch(position -> position.topicId() != null);
    List<Store> counters = all ? Store.COUNTING : List.of(Store.ADMITTED);
    return counters.stream()
        .flatMap(
            store ->
                read.stream()
                    .filter(partition -> partition.topic().equals(names.source(store)))
                    .map(source -> new TopicPartition(names.changelog(store), source.partition())))
        .toList();
  }
}
