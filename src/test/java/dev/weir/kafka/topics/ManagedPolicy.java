package dev.weir.kafka.topics;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/**
 * A plug-in for the embedded broker that refuses topic settings, as a managed cluster does. Each
 * {@code --name} has rules of its own, so that the tests can share one broker.
 */
public final class ManagedPolicy implements CreateTopicPolicy, AlterConfigPolicy {
  static final Map<String, String> BROKER_SETTINGS =
      Map.of(
          "create.topic.policy.class.name", ManagedPolicy.class.getName(),
          "alter.config.policy.class.name", ManagedPolicy.class.getName());

  /** The settings to refuse, by key and value, and the exception to refuse them with. */
  private record Rules(
      BiPredicate<String, String> refuses, Function<String, ApiException> refusal) {}

  /** The broker makes the instances, so the rules cannot be passed to one. */
  private static final Map<String, Rules> RULES = new ConcurrentHashMap<>();

  /** From now on, for new topics and for changes alike. */
  static void refuse(
      String name, BiPredicate<String, String> settings, Function<String, ApiException> refusal) {
    RULES.put(name, new Rules(settings, refusal));
  }

  @Override
  public void validate(CreateTopicPolicy.RequestMetadata request) {
    check(request.topic(), request.configs());
  }

  @Override
  public void validate(AlterConfigPolicy.RequestMetadata request) {
    check(request.resource().name(), request.configs());
  }

  private static void check(String topic, Map<String, String> settings) {
    Rules rules = RULES.get(topic.replaceFirst("[.-].*", ""));
    settings.forEach(
        (key, value) -> {
          if (rules != null && rules.refuses().test(key, value)) {
            throw rules.refusal().apply("not on this plan");
          }
        });
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
