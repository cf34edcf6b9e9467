package dev.weir.kafka.topics;

import dev.weir.event.Fault;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topology.TopicNames;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.InvalidTopicException;

/**
 * Makes the topics of recipes' outputs ready, and makes them again if they are deleted. Each method
 * may throw Kafka's exceptions, and a {@link SetupException} for what waiting cannot mend.
 * Thread-safe.
 */
public final class OutputTopics {
  private final TopicAdmin admin;
  private final TopicNames names;
  private final int partitions;
  private final int result;
  private final Map<String, TopicRole> roles = new ConcurrentHashMap<>();
  private final Set<String> written = ConcurrentHashMap.newKeySet();

  /** New topics get this many partitions, and every topic must take results of this size. */
  public OutputTopics(Admin admin, TopicNames names, int partitions, int result) {
    this.admin = new TopicAdmin(admin, names);
    this.names = names;
    this.partitions = partitions;
    this.result = result;
  }

  /**
   * Whether the topic belongs to the deployment itself. Kafka takes dots and underscores for one.
   */
  public static boolean isWeirs(String topic, TopicNames names) {
    return TopicRole.all(names).keySet().stream()
        .anyMatch(own -> own.replace('_', '.').equals(topic.replace('_', '.')));
  }

  /**
   * Creates the topic or checks it, and returns its id.
   *
   * @throws Fault if it belongs to another deployment, or Kafka refuses its name
   */
  public String prepare(String topic, boolean keyed) {
    refuseOtherDeployments(topic);
    roles.put(topic, keyed ? TopicRole.KEYED_ROWS : TopicRole.ROWS);
    try {
      return prepare(topic);
    } catch (SetupException e) {
      throw e.getCause() instanceof InvalidTopicException name
          ? Fault.invalid("output.topic", String.valueOf(name.getMessage()))
          : e;
    }
  }

  /** Whether Kafka deletes the topic's old records, and not only those that others replace. */
  public boolean expires(String topic) {
    TopicSettings settings = TopicAdmin.entry(admin.settings(List.of(topic)), topic);
    return settings.policy().contains("delete")
        && !TopicRole.UNLIMITED.equals(settings.get(TopicSettings.RETENTION_MS));
  }

  /** The ids of those of the topics that exist. */
  public Map<String, String> ids(Collection<String> topics) {
    return admin.ids(topics);
  }

  /** Notes that a row is on its way to the topic. It never blocks. */
  public void writing(String topic) {
    written.add(topic);
  }

  /**
   * Makes the topics again that are missing although rows have lately been sent to them. Waiting
   * work may write to one that no recipe names any more, and the whole pipeline would wait for it.
   */
  public void restoreWritten() {
    Set<String> lately = new HashSet<>(written);
    written.removeAll(lately);
    try {
      Set<String> present = ids(lately).keySet();
      lately.stream().filter(topic -> !present.contains(topic)).forEach(this::prepare);
    } catch (RuntimeException e) {
      written.addAll(lately);
      throw e;
    }
  }

  private String prepare(String topic) {
    // Compaction is safe for rows of either kind.
    TopicRole role = roles.getOrDefault(topic, TopicRole.KEYED_ROWS);
    TopicWarning warning = new TopicWarning();
    List<String> one = List.of(topic);
    if (admin.describe(one).isEmpty()) {
      new TopicCreator(admin, result, warning)
          .create(List.of(new TopicCreator.Plan(topic, role, partitions)));
    }
    TopicDescription found = TopicAdmin.entry(admin.awaitPartitions(one, 1), topic);
    new AclCheck(names).check(found);
    new RecordSizes(admin, result, warning)
        .fit(topic, role, TopicAdmin.entry(admin.settings(one), topic), result);
    warning.log();
    return found.topicId().toString();
  }

  /** Another Weir on the cluster shows by the changelog that every deployment has. */
  private void refuseOtherDeployments(String topic) {
    for (String suffix : TopicRole.all(new TopicNames("")).keySet()) {
      if (!topic.endsWith(suffix)) {
        continue;
      }
      TopicNames other = new TopicNames(topic.substring(0, topic.length() - suffix.length()));
      if (Cluster.await(admin.admin().listTopics().names())
          .contains(other.changelog(TopicNames.Store.ADMITTED))) {
        throw Fault.invalid(
            "output.topic",
            "belongs to the Weir service named %s; choose another".formatted(other.prefix()));
      }
    }
  }
}
