package dev.weir.kafka.topics;

import static dev.weir.kafka.topics.TopicAdmin.entry;
import static dev.weir.kafka.topics.TopicSettings.DELETE_RETENTION_MS;
import static dev.weir.kafka.topics.TopicSettings.MAX_BYTES;

import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topics.TopicAdmin.Validation;
import dev.weir.kafka.topics.TopicTuning.Preference;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.ApiException;

/**
 * Creates topics with the cluster's replication, and with as many of Weir's settings as the cluster
 * takes.
 *
 * <p>It first asks for everything. Managed clusters refuse some settings, each in its own words, so
 * Weir does not read the refusal. It asks the cluster to validate the topic with the required
 * settings alone, and then adds the others one by one and keeps those that pass.
 *
 * @param result the size of the largest result, which the topics must carry
 */
record TopicCreator(TopicAdmin admin, int result, TopicWarning warning) {
  /** A topic to create. */
  record Plan(String name, TopicRole role, int partitions) {
    NewTopic with(Map<String, String> settings) {
      return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(settings);
    }
  }

  /** Settings that the cluster would take, and all that would then be in effect. */
  private record Offer(Map<String, String> named, TopicSettings inEffect) {}

  /** Returns the settings that each topic was given. */
  Map<String, Map<String, String>> create(List<Plan> plans) {
    Map<String, Map<String, String>> given = new HashMap<>();
    plans.forEach(plan -> given.put(plan.name(), everything(plan.role())));
    var refusals = admin.create(plans.stream().map(p -> p.with(entry(given, p.name()))).toList());
    // Managed clusters limit the rate of these requests, so topics of one role share the search.
    Map<TopicRole, Map<String, String>> taken = new HashMap<>();
    for (Plan plan : plans) {
      if (refusals.containsKey(plan.name())) {
        Map<String, String> settings = taken.get(plan.role());
        if (settings == null || !admin.create(List.of(plan.with(settings))).isEmpty()) {
          settings = createWithLess(plan);
          taken.put(plan.role(), settings);
        }
        warning.created(everything(plan.role()), settings);
        given.put(plan.name(), settings);
      }
    }
    return given;
  }

  private Map<String, String> createWithLess(Plan plan) {
    Map<String, String> settings = withTuning(plan, withSize(plan, required(plan)));
    if (admin.create(List.of(plan.with(settings))).isEmpty()) {
      return settings;
    }
    // This cluster validates more leniently than it creates, so ask for the bare minimum. Kafka's
    // default for remembering deletions is long enough, and the caller checks the real value.
    settings = essentials(plan.role());
    settings.remove(DELETE_RETENTION_MS);
    ApiException refusal = admin.create(List.of(plan.with(settings))).get(plan.name());
    if (refusal != null) {
      throw TopicAdmin.wouldNot("create", plan.name(), refusal);
    }
    return settings;
  }

  /** The required settings, without those that may not be named but are safe by default. */
  private Offer required(Plan plan) {
    Map<String, String> required = new TreeMap<>(plan.role().required());
    ApiException firstRefusal = null;
    for (Map<String, String> named : subsets(required)) {
      Validation answer = admin.wouldCreate(plan.with(named));
      if (answer.refusal() == null) {
        TopicSettings inEffect =
            answer.settings().orElse(named).orElse(TopicSettings.KAFKA_DEFAULTS);
        if (plan.role().fault(inEffect) == null) {
          return new Offer(named, inEffect);
        }
      } else if (firstRefusal == null) {
        firstRefusal = answer.refusal();
      }
    }
    throw new SetupException(
        "Kafka would not create topic %s with %s (%s); Weir needs that to lose no records"
            .formatted(
                plan.name(),
                TopicWarning.show(required),
                firstRefusal == null ? "it uses other values" : firstRefusal.getMessage()),
        firstRefusal);
  }

  /** Adds the record size that the topic should take, or the largest that the cluster allows. */
  private Map<String, String> withSize(Plan plan, Offer offer) {
    int wanted = plan.role().recordSize(result);
    if (wanted == 0) {
      return offer.named();
    }
    if (accepts(plan, plus(offer.named(), size(wanted)))) {
      return plus(offer.named(), size(wanted));
    }
    int byDefault = offer.inEffect().size(MAX_BYTES);
    int allowed =
        RecordSizes.largest(
            byDefault, wanted, bytes -> accepts(plan, plus(offer.named(), size(bytes))));
    if (plan.role().carriesWork() && allowed < plan.role().recordSize(RecordLimits.SMALLEST)) {
      throw new SetupException(
          "Kafka would not create topic %s with a %s over %d; Weir needs %d, or at least %d"
              .formatted(
                  plan.name(),
                  MAX_BYTES,
                  allowed,
                  wanted,
                  plan.role().recordSize(RecordLimits.SMALLEST)));
    }
    return allowed == byDefault ? offer.named() : plus(offer.named(), size(allowed));
  }

  private Map<String, String> withTuning(Plan plan, Map<String, String> base) {
    Map<String, String> settings = base;
    for (Preference preference : tuning(plan.role())) {
      for (Map<String, String> choice : preference.choices()) {
        if (accepts(plan, plus(settings, choice))) {
          settings = plus(settings, choice);
          break;
        }
      }
    }
    return settings;
  }

  private boolean accepts(Plan plan, Map<String, String> settings) {
    Validation answer = admin.wouldCreate(plan.with(settings));
    return answer.refusal() == null && plan.role().fault(answer.settings()) == null;
  }

  private Map<String, String> everything(TopicRole role) {
    Map<String, String> settings = essentials(role);
    tuning(role).forEach(preference -> settings.putAll(preference.best()));
    return settings;
  }

  private Map<String, String> essentials(TopicRole role) {
    int bytes = role.recordSize(result);
    return plus(role.required(), bytes == 0 ? Map.of() : size(bytes));
  }

  private List<Preference> tuning(TopicRole role) {
    return TopicTuning.forNew(role, role.recordSize(result));
  }

  private static Map<String, String> size(int bytes) {
    return Map.of(MAX_BYTES, "" + bytes);
  }

  private static Map<String, String> plus(Map<String, String> base, Map<String, String> more) {
    Map<String, String> both = new LinkedHashMap<>(base);
    both.putAll(more);
    return both;
  }

  /** Largest first. A role requires three settings at most, which makes eight. */
  private static List<Map<String, String>> subsets(Map<String, String> settings) {
    List<Map<String, String>> subsets = new ArrayList<>(List.of(Map.of()));
    settings.forEach(
        (key, value) ->
            subsets.addAll(subsets.stream().map(s -> plus(s, Map.of(key, value))).toList()));
    subsets.sort(Comparator.comparingInt(subset -> -subset.size()));
    return subsets;
  }
}
