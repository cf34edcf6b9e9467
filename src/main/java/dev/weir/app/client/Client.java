package dev.weir.app.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.ClusterException;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.kafka.client.SharedSender;
import dev.weir.kafka.client.Status;
import dev.weir.kafka.client.TopicScan;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.watch.WatchStatus;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** The connection to a service's cluster, for any thread. It connects when it is first used. */
public final class Client implements AutoCloseable {
  private static final String BUSY_MILLIS = "45000";

  public final Cluster cluster;
  public final TopicNames names;
  public final SharedSender sender;
  private final Deque<TopicScan> idle = new ConcurrentLinkedDeque<>();

  /** The last call has timed out, so the next first looks whether Kafka is there at all. */
  private volatile boolean suspect;

  /** For a command, which gives a busy broker time. */
  public Client(ClusterSettings settings) {
    this(patient(settings.namedOrLocal()), settings.names());
  }

  public Client(Cluster cluster, TopicNames names) {
    this.cluster = cluster;
    this.names = names;
    sender = new SharedSender(cluster, names);
  }

  public Status status() {
    return scan(scan -> Status.read(scan, names));
  }

  /** Every watch that has a memory or a schedule. */
  public List<WatchStatus> watches() {
    return scan(scan -> WatchTopics.list(scan, names));
  }

  /** What each running instance has that events can name, the latest word last. */
  public List<InstanceOffer> offers() {
    return scan(scan -> Status.offers(scan, names));
  }

  /** Asks the service to empty the memory of a watch. */
  public void forget(String watch) {
    command(Json.object().put("forget", watch));
  }

  /** Returns once the input topic has the events. */
  public void send(List<ObjectNode> events) {
    run(() -> sender.sendAll(events));
  }

  /** Returns once the input topic has the control. */
  public void command(ObjectNode control) {
    scan(scan -> scan.requireTopic(names.urls()));
    run(() -> sender.sendOne(null, control, Map.of()));
  }

  /** Reads topics, with Kafka clients that are kept for the next time. */
  public <T> T scan(Function<TopicScan, T> reading) {
    return call(
        () -> {
          TopicScan kept = idle.poll();
          TopicScan scan = kept != null ? kept : new TopicScan(cluster);
          try {
            T read = reading.apply(scan);
            idle.push(scan);
            return read;
          } catch (RuntimeException e) {
            scan.close();
            throw e;
          }
        });
  }

  /** As {@link #call}, for work that gives nothing. */
  public void run(Runnable work) {
    call(
        () -> {
          work.run();
          return true;
        });
  }

  /** Does work on the cluster, and puts Kafka's faults into plain words. */
  public <T> T call(Supplier<T> work) {
    try {
      if (suspect && !cluster.listens()) {
        throw new TimeoutException();
      }
      T result = work.get();
      suspect = false;
      return result;
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  @Override
  public void close() {
    sender.close();
    idle.forEach(TopicScan::close);
  }

  /** A fault of Kafka's as a {@link ClusterException}, and any other as it is. */
  public RuntimeException explain(RuntimeException fault) {
    if (fault instanceof TimeoutException) {
      suspect = true;
    }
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
