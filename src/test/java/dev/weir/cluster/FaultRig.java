package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.get;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.fetch.Authority;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** The parts of the fault run: the site, the brokers, the instances and the test's own clients. */
final class FaultRig implements AutoCloseable {
  static final int HOSTS = 16;
  private static final int INSTANCES = 3;
  private static final int PARTITIONS = 4;

  final FaultSettings settings;
  final Site site;
  final List<Jvm> instances = new ArrayList<>();
  Brokers brokers;
  Deployment weir;
  Workload workload;
  SteeredJobs steered;
  Watch watch;

  FaultRig(FaultSettings settings) {
    this.settings = settings;
    site = Site.uncounted(HOSTS, settings.latency());
  }

  /** Returns once every process is ready. If it fails, {@link #close} ends those that started. */
  void start(Path folder) throws IOException {
    brokers = new Brokers(folder, settings.brokers(), settings.jvmFlags());
    startAll(brokers.nodes);
    weir = new Deployment(brokers.bootstrap);
    // A topic cannot be created with more replicas than there are brokers known to be up.
    eventually()
        .until(() -> get(weir.admin.describeCluster().nodes()).size() == settings.brokers());
    String recipes = Workload.writeRecipes(folder.resolve("recipes")).toString();
    String authority = Authority.pem(folder).toString();
    for (int i = 0; i < INSTANCES; i++) {
      Path own = folder.resolve("instance-" + i);
      instances.add(
          Jvm.serve(
              weir,
              own,
              settings.session(),
              settings.jvmFlags(),
              "--partitions",
              "" + PARTITIONS,
              "--recipes",
              recipes,
              "--cacert",
              authority));
      Files.writeString(
          own.resolve(Jvm.KAFKA_CONFIG),
          "num.stream.threads=" + settings.threads(),
          StandardOpenOption.APPEND);
    }
    startAll(instances);
    workload = new Workload(weir, site, PARTITIONS, settings.fileEvery());
    List<Jvm> processes = Stream.concat(brokers.nodes.stream(), instances.stream()).toList();
    steered = new SteeredJobs(weir, site, workload.checklist);
    watch = new Watch(weir, workload.checklist, steered, processes, settings);
  }

  /** Whether every instance has started and has its share of the work. */
  boolean settled() {
    ConsumerGroupDescription group = instances.stream().allMatch(Jvm::ready) ? group() : null;
    return group != null
        && group.groupState() == GroupState.STABLE
        && group.members().size() == INSTANCES * settings.threads();
  }

  /** The instance that has a host's queue, unless the group is rebalancing. */
  Optional<Jvm> owner(int host) throws IOException {
    byte[] key = site.host(host).address.getHostString().getBytes(UTF_8);
    TopicPartition queue =
        new TopicPartition(
            weir.names.topic(Channel.FRONTIER), Utils.toPositive(Utils.murmur2(key)) % PARTITIONS);
    for (MemberDescription member : group().members()) {
      for (Jvm instance : instances) {
        if (member.assignment().topicPartitions().contains(queue)
            && member.groupInstanceId().orElse("").startsWith(instance.instanceId())) {
          return Optional.of(instance);
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    instances.forEach(Jvm::close);
    if (watch != null) {
      watch.close();
      steered.close();
    }
    if (weir != null) {
      weir.close();
    }
    if (brokers != null) {
      brokers.close();
    }
    site.close();
  }

  private ConsumerGroupDescription group() {
    String name = weir.names.engineGroup();
    return get(weir.admin.describeConsumerGroups(List.of(name)).all()).get(name);
  }

  private static void startAll(List<Jvm> processes) throws IOException {
    for (Jvm process : processes) {
      process.start();
    }
    for (Jvm process : processes) {
      process.awaitReady();
    }
  }
}
