package dev.weir.app.client;

import dev.weir.app.ClusterException;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.event.Event;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.client.Progress;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.client.Status;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.watch.WatchStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;

/** Asks and steers a service through its cluster. It holds nothing open, and is for any thread. */
public final class Client {
  private static final String BUSY_MILLIS = "45000";

  final Cluster cluster;
  final TopicNames names;

  public Client(ClusterSettings settings) {
    Cluster local = new Cluster("127.0.0.1:" + ClusterSettings.PORT, Map.of());
    cluster = patient(Objects.requireNonNullElse(settings.named(), local));
    names = settings.names();
  }

  public Status status() {
    return call(() -> Status.read(cluster, names));
  }

  /** How far the events with this id have come. */
  public Progress progress(String id) {
    return call(() -> Progress.read(cluster, names, id));
  }

  /** Every watch that has a memory or a schedule. */
  public List<WatchStatus> watches() {
    return call(new WatchTopics(cluster, names)::list);
  }

  /**
   * Asks the service to stop every unfinished event with one of these ids.
   *
   * @return the ids that no event on the input topic has; they are cancelled all the same
   */
  public Set<String> cancel(List<String> ids) {
    InputException.require(
        ids.stream().allMatch(id -> id.length() <= Event.MAX_ID),
        "an id has at most " + Event.MAX_ID + " characters");
    command("cancel", ids);
    return call(
        () -> {
          try {
            return Progress.unknownIds(cluster, names, ids);
          } catch (AuthorizationException mayOnlyWrite) {
            return Set.of();
          }
        });
  }

  /** Asks the service to empty the memory of a watch. */
  public void forget(String watch) {
    command("forget", List.of(watch));
  }

  private void command(String verb, List<String> subjects) {
    try (Sender sender = new Sender(cluster, names)) {
      subjects.forEach(subject -> sender.send(Json.object().put(verb, subject)));
      sender.flush();
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /** Does work on the cluster, and puts Kafka's faults into plain words. */
  <T> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /** A fault of Kafka's as a {@link ClusterException}, and any other as it is. */
  RuntimeException explain(RuntimeException fault) {
    if (fault instanceof TimeoutException && !cluster.listens()) {
      return new ClusterException(
          "Kafka at %s does not answer; start it or weir serve, or check %s"
              .formatted(cluster, Flag.BOOTSTRAP),
          fault);
    }
    return fault instanceof KafkaException ? new ClusterException(cluster, fault) : fault;
  }

  /** A broker that takes connections may only be busy, so it gets longer than an absent one. */
  static Cluster patient(Cluster cluster) {
    if (!cluster.listens()) {
      return cluster;
    }
    Map<String, String> settings = new HashMap<>(cluster.settings());
    settings.putIfAbsent(
        "request.timeout.ms", settings.getOrDefault("default.api.timeout.ms", BUSY_MILLIS));
    return new Cluster(cluster.bootstrap(), settings);
  }
}
