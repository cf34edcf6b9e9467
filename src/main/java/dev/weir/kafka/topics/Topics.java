package dev.weir.kafka.topics;

import static dev.weir.kafka.topics.TopicAdmin.entry;

import dev.weir.event.Flag;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topics.TopicCreator.Plan;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a deployment's topics ready: it checks those that exist, creates the others, and keeps each
 * changelog's partitions equal to those of the topic that its stage reads.
 */
public final class Topics {
  /** How long a changelog remembers a deletion. Older local state cannot be caught up. */
  public static final Duration TOMBSTONES = Duration.ofHours(6);

  private final TopicAdmin admin;
  private final TopicNames names;
  private final Map<String, TopicRole> roles;

  /**
   * What the topics allow.
   *
   * @param ids of the internal topics, by name. They change if the topics are deleted and made
   *     again, or the cluster is another
   */
  public record Layout(RecordLimits limits, Map<String, String> ids) {}

  public Topics(Admin admin, TopicNames names) {
    this.admin = new TopicAdmin(admin, names);
    this.names = names;
    roles = TopicRole.all(names);
  }

  /**
   * Makes sure of every topic, and logs one warning if the cluster made Weir do without something.
   *
   * @param partitions for those that do not exist
   * @param maxResult null to take what the topics allow
   */
  public Layout prepare(int partitions, @Nullable Integer maxResult) {
    TopicWarning warning = new TopicWarning();
    try {
      Layout layout = prepare(partitions, new RecordSizes(admin, maxResult, warning), warning);
      warning.log();
      return layout;
    } catch (RetriableException e) {
      // The next attempt finds the topics in place, and cannot know what they were refused.
      warning.log();
      throw e;
    }
  }

  /**
   * Keeps the input topic in step with the changelog of its counter, since Streams stops if their
   * partitions differ. Users may add partitions to the input, or delete it and make it again.
   */
  public void followInput() {
    String counter = names.changelog(Store.ADMITTED);
    Map<String, TopicDescription> found = admin.describe(List.of(names.urls(), counter));
    if (!found.containsKey(counter)) {
      return;
    }
    if (found.containsKey(names.urls())) {
      matchInput(found);
    } else {
      TopicWarning warning = new TopicWarning();
      new TopicCreator(admin, RecordSizes.DEFAULT_RESULT, warning)
          .create(List.of(new Plan(names.urls(), TopicRole.INPUT, count(found, counter))));
      warning.log();
    }
  }

  private Layout prepare(int partitions, RecordSizes sizes, TopicWarning warning) {
    Map<String, TopicDescription> topics = admin.describe(roles.keySet());
    Map<String, TopicSettings> existing = inspect(topics, Map.of(), warning);
    Map<String, TopicSettings> settings = new HashMap<>(existing);
    List<Plan> missing = missing(topics, partitions);
    if (!missing.isEmpty()) {
      var given = new TopicCreator(admin, sizes.wanted(existing), warning).create(missing);
      Map<String, TopicDescription> created =
          admin.awaitPartitions(missing.stream().map(Plan::name).toList(), 1);
      settings.putAll(inspect(created, given, warning));
      topics.putAll(created);
    }
    for (Store store : Store.values()) {
      if (store != Store.ADMITTED) {
        checkPartitions(topics, store);
      }
    }
    matchInput(topics);
    RecordLimits limits = sizes.settle(settings);
    tune(existing);
    Map<String, String> ids = new HashMap<>();
    names.internal().forEach(name -> ids.put(name, entry(topics, name).topicId().toString()));
    return new Layout(limits, ids);
  }

  /**
   * Checks Weir's rights on the topics and their settings, and returns the settings.
   *
   * @param given what Weir has just set on each, which counts where the cluster hides a value
   */
  private Map<String, TopicSettings> inspect(
      Map<String, TopicDescription> topics,
      Map<String, Map<String, String>> given,
      TopicWarning warning) {
    topics.values().forEach(new AclCheck(names)::check);
    Map<String, TopicSettings> settings = admin.settings(topics.keySet());
    settings.replaceAll((name, shown) -> shown.orElse(given.getOrDefault(name, Map.of())));
    for (String name : topics.keySet()) {
      TopicRole role = entry(roles, name);
      String fault = role.fault(entry(settings, name));
      if (fault != null) {
        throw new SetupException("topic " + name + " " + fault);
      }
      settings.put(name, setHidden(name, role, entry(settings, name)));
      role.unchecked(entry(settings, name)).keySet().forEach(warning::hidden);
    }
    return settings;
  }

  /**
   * Sets the required settings that the cluster hides, since only then are they known. If that is
   * refused, a setting passes only if Kafka's default for it is safe.
   */
  private TopicSettings setHidden(String name, TopicRole role, TopicSettings settings) {
    Map<String, String> needed = role.unchecked(settings);
    ApiException refusal = needed.isEmpty() ? null : admin.alter(name, needed);
    if (refusal == null) {
      return settings.orElse(needed);
    }
    if (role.fault(settings.orElse(TopicSettings.KAFKA_DEFAULTS)) != null) {
      throw new SetupException(
          TopicAdmin.wouldNot("set " + TopicWarning.show(needed) + " on", name, refusal)
                  .getMessage()
              + "; Kafka does not show the present values, and others can lose records",
          refusal);
    }
    return settings;
  }

  private List<Plan> missing(Map<String, TopicDescription> found, int partitions) {
    Map<String, Integer> counts =
        new HashMap<>(
            Map.of(
                names.status(),
                1,
                names.topic(Channel.COPIES),
                1,
                names.topic(Channel.ACTIVITY),
                1));
    found.keySet().forEach(name -> counts.put(name, count(found, name)));
    counts.putIfAbsent(
        names.urls(), counts.getOrDefault(names.changelog(Store.ADMITTED), partitions));
    for (Store store : Store.values()) {
      counts.putIfAbsent(
          names.changelog(store), counts.getOrDefault(names.source(store), partitions));
    }
    return roles.keySet().stream()
        .filter(name -> !found.containsKey(name))
        .map(name -> new Plan(name, entry(roles, name), counts.getOrDefault(name, partitions)))
        .toList();
  }

  /** Kafka cannot remove partitions, so whichever of the two has fewer is given more. */
  private void matchInput(Map<String, TopicDescription> topics) {
    String counter = names.changelog(Store.ADMITTED);
    int inputs = count(topics, names.urls());
    int counters = count(topics, counter);
    if (inputs != counters) {
      admin.grow(inputs < counters ? names.urls() : counter, Math.max(inputs, counters));
    }
  }

  private void checkPartitions(Map<String, TopicDescription> topics, Store store) {
    String source = names.source(store);
    String changelog = names.changelog(store);
    if (count(topics, source) != count(topics, changelog)) {
      throw new SetupException(
          "topic %s has %d partitions and %s has %d, but they must match; Weir cannot follow"
                  .formatted(source, count(topics, source), changelog, count(topics, changelog))
              + " a resized or recreated internal topic, so start a new "
              + Flag.NAME);
    }
  }

  /** Weir works without these changes, so a refusal or a missing right is not worth a word. */
  private void tune(Map<String, TopicSettings> existing) {
    try {
      existing.forEach(
          (name, settings) ->
              TopicTuning.forExisting(entry(roles, name), settings)
                  .forEach(change -> admin.alter(name, change)));
    } catch (RetriableException e) {
      // The next start tries again.
    }
  }

  private static int count(Map<String, TopicDescription> topics, String name) {
    return entry(topics, name).partitions().size();
  }
}
