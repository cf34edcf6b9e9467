package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.common.Uuid;

/**
 * Starts a one-node KRaft broker of any release in a process of its own, and gives its address. The
 * property {@code weir.broker.classpath} names a file that holds the broker's class path, which
 * {@code .ci/old-kafka/run} writes.
 */
public final class ProcessBroker implements Supplier<String> {
  /** It lives as long as the JVM, so its files go where the next run will clear them. */
  private static final Path FOLDER = Path.of("target", "process-broker").toAbsolutePath();

  private static final Path LOG = FOLDER.resolve("broker.log");

  @Override
  public String get() {
    try {
      return start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String start() throws IOException {
    if (Files.exists(FOLDER)) {
      PathUtils.deleteDirectory(FOLDER);
    }
    String bootstrap;
    String controller;
    try (ServerSocket first = freePort();
        ServerSocket second = freePort()) {
      bootstrap = "127.0.0.1:" + first.getLocalPort();
      controller = "127.0.0.1:" + second.getLocalPort();
    }
    Path file = Files.createDirectories(FOLDER).resolve("server.properties");
    try (Writer out = Files.newBufferedWriter(file)) {
      settings(bootstrap, controller).store(out, null);
    }
    Process format =
        java(
            "kafka.tools.StorageTool",
            "format",
            "--config=" + file,
            "--cluster-id=" + Uuid.randomUuid());
    assertThat(format.onExit().join().exitValue()).as("formatting; see %s", LOG).isZero();

    Process broker = java("kafka.Kafka", file.toString());
    Runtime.getRuntime().addShutdownHook(new Thread(broker::destroyForcibly));
    eventually()
        .until(() -> !broker.isAlive() || Files.readString(LOG).contains("Kafka Server started"));
    assertThat(broker.isAlive()).as("the broker runs; see %s", LOG).isTrue();
    return bootstrap;
  }

  /** Kafka's defaults, but for what one node needs and what shortens the start. */
  private static Properties settings(String bootstrap, String controller) {
    Properties settings = new Properties();
    settings.put("node.id", "1");
    settings.put("process.roles", "broker,controller");
    settings.put("listeners", "PLAINTEXT://" + bootstrap + ",CONTROLLER://" + controller);
    settings.put("advertised.listeners", "PLAINTEXT://" + bootstrap);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("log.dirs", FOLDER.resolve("data").toString());
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.putAll(Broker.SETTINGS);
    return settings;
  }

  private static Process java(String... arguments) throws IOException {
    Path classPath = Path.of(System.getProperty("weir.broker.classpath"));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", Files.readString(classPath).strip()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(LOG.toFile()))
        .start();
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
  }
}
