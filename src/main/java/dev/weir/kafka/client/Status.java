package dev.weir.kafka.client;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.cluster.ThreadMembers;
import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.lag.LagReporter;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.QueueSummary;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * A deployment as the cluster alone can tell it.
 *
 * @param lag the events not yet fully answered
 * @param summary as the instances last published it; its oldest event may be one not yet admitted
 */
public record Status(long lag, int instances, QueueSummary summary) {
  public static Status read(Cluster cluster, TopicNames names) {
    try (TopicScan scan = new TopicScan(cluster)) {
      return read(scan, names);
    }
  }

  public static Status read(TopicScan scan, TopicNames names) {
    List<TopicPartition> inputs = scan.offsets.existing(List.of(names.urls()));
    Map<TopicPartition, OffsetAndMetadata> committed = committed(scan, names, inputs);
    long lag = scan.offsets.lag(committed, inputs);
    QueueSummary summary = published(scan, names);
    if (lag == 0) {
      summary = new QueueSummary(0, Long.MAX_VALUE, summary.paused(), List.of());
    } else {
      long unread = scan.oldestTimestamp(unread(inputs, committed));
      summary = summary.plus(new QueueSummary(0, unread, List.of(), List.of()));
    }
    return new Status(lag, instances(scan.offsets.admin(), names), summary);
  }

  /** Null if no event is waiting. */
  public @Nullable Long oldestAgeSeconds() {
    long oldest = summary.oldest();
    return oldest == Long.MAX_VALUE
        ? null
        : Math.max(0, System.currentTimeMillis() - oldest) / 1000;
  }

  /** The busiest hosts, and all that are paused. */
  public List<QueueSummary.Host> hosts() {
    Map<String, QueueSummary.Host> hosts = new LinkedHashMap<>();
    Set<String> paused = new TreeSet<>(summary.paused());
    for (QueueSummary.Host host : summary.busiest()) {
      if (hosts.size() < QueueSummary.HOSTS || paused.contains(host.name())) {
        String name = host.why() == WaitReason.STEPS ? "(steps)" : host.name();
        hosts.put(host.name(), new QueueSummary.Host(name, host.waiting(), host.why()));
      }
    }
    paused.forEach(
        name -> hosts.putIfAbsent(name, new QueueSummary.Host(name, 0, WaitReason.HOST_PAUSED)));
    return List.copyOf(hosts.values());
  }

  /** What each instance has lately said that events can name. */
  public static List<InstanceOffer> offers(TopicScan scan, TopicNames names) {
    long since = System.currentTimeMillis() - InstanceOffer.FRESH.toMillis();
    return scan
        .latest(names.status(), key -> key.startsWith(InstanceOffer.KEY_PREFIX))
        .values()
        .stream()
        .map(InstanceOffer.FORMAT::read)
        .filter(offer -> offer.at() > since)
        .sorted(Comparator.comparingLong(InstanceOffer::at))
        .toList();
  }

  /** In each input partition, an offset before which all records have been admitted. */
  static Map<TopicPartition, Long> admitted(TopicScan scan, TopicNames names) {
    List<TopicPartition> inputs = scan.offsets.existing(List.of(names.urls()));
    return unread(inputs, committed(scan, names, inputs));
  }

  private static Map<TopicPartition, OffsetAndMetadata> committed(
      TopicScan scan, TopicNames names, List<TopicPartition> inputs) {
    Map<TopicPartition, OffsetAndMetadata> committed =
        scan.offsets.committed(names.lagGroup(), inputs);
    return committed.isEmpty() ? counted(scan.cluster, scan.offsets, names) : committed;
  }

  /** What the group would hold, had its offsets not expired while no instance ran. */
  private static Map<TopicPartition, OffsetAndMetadata> counted(
      Cluster cluster, Offsets offsets, TopicNames names) {
    try (CommittedCounts counters = CommittedCounts.now(cluster, names, offsets)) {
      return LagReporter.offsets(counters.lag(), offsets.describe(names.urls()));
    } catch (AuthorizationException | UnknownTopicOrPartitionException e) {
      // Every offset then counts as unanswered, which is too high but never too low.
      return Map.of();
    }
  }

  /** Where the events that are not yet admitted begin. */
  private static Map<TopicPartition, Long> unread(
      List<TopicPartition> inputs, Map<TopicPartition, OffsetAndMetadata> committed) {
    Map<TopicPartition, Long> from = new HashMap<>();
    for (TopicPartition input : inputs) {
      OffsetAndMetadata known = committed.getOrDefault(input, new OffsetAndMetadata(0));
      from.put(
          input,
          known.metadata().matches("\\d{1,18}")
              ? Long.parseLong(known.metadata())
              : known.offset());
    }
    return from;
  }

  private static int instances(Admin admin, TopicNames names) {
    try {
      return (int)
          await(admin.describeConsumerGroups(List.of(names.engineGroup())).all()).values().stream()
              .flatMap(group -> group.members().stream())
              .map(ThreadMembers::instanceOf)
              .distinct()
              .count();
    } catch (GroupIdNotFoundException e) {
      return 0;
    }
  }

  private static QueueSummary published(TopicScan scan, TopicNames names) {
    return scan
        .latest(names.status(), key -> key.chars().allMatch(Character::isDigit))
        .values()
        .stream()
        .map(QueueSummary.FORMAT::read)
        .reduce(QueueSummary.NONE, QueueSummary::plus);
  }
}
