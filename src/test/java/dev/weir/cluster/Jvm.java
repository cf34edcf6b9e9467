package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.ChildJava;
import dev.weir.cli.Main;
import dev.weir.kafka.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.io.file.PathUtils;

/** A real process on the tests' class path, which can be started again on the same folder. */
final class Jvm implements AutoCloseable {
  /** What a process prints once it has started. */
  static final String READY = " is ready";

  /** The file of Kafka's settings, in the folder of a service. */
  static final String KAFKA_CONFIG = "kafka.properties";

  private final Path folder;
  private final List<String> command = new ArrayList<>();
  private Process process;
  private int readBefore;
  private boolean stopped;

  private Jvm(Path folder, List<String> flags, Class<?> main, List<String> arguments) {
    this.folder = folder;
    List<String> all =
        new ArrayList<>(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    all.addAll(List.of("-Djava.io.tmpdir=" + folder, "-XX:-UsePerfData"));
    all.addAll(flags);
    command.addAll(ChildJava.command(all, main));
    command.addAll(arguments);
  }

  /** {@code weir serve}, not yet started. A dead one is missed after the session timeout. */
  static Jvm serve(
      Deployment deployment, Path folder, Duration session, List<String> flags, String... options)
      throws IOException {
    Path config = Files.createDirectories(folder).resolve(KAFKA_CONFIG);
    Files.writeString(
        config,
        "session.timeout.ms=%d\ntransaction.timeout.ms=%d\n"
            .formatted(session.toMillis(), session.toMillis() * 3 / 2));
    List<String> arguments = new ArrayList<>(List.of("serve", "--name", deployment.name));
    arguments.addAll(List.of("--bootstrap", deployment.bootstrap, "--kafka-config", "" + config));
    arguments.addAll(
        List.of("--data", "" + folder.resolve("data"), "--log", "" + folder.resolve("weir.log")));
    arguments.addAll(List.of("--allow-network", "127.0.0.0/8", "--ignore-robots", "--delay", "0"));
    arguments.addAll(List.of("--xpath", "//title", "--timeout", "180s", "--partitions", "2"));
    arguments.addAll(List.of(options));
    return new Jvm(folder, flags, Main.class, arguments);
  }

  /** A broker that is a process of its own, not yet started. */
  static Jvm broker(Path folder, int port) throws IOException {
    List<String> arguments =
        List.of("" + Files.createDirectories(folder).resolve("data"), "" + port);
    return new Jvm(folder, List.of("-Xmx512m"), BrokerMain.class, arguments);
  }

  /** One node of a Kafka cluster, with the settings in a file, not yet started. */
  static Jvm node(Path folder, Path settings, List<String> flags) {
    List<String> all = new ArrayList<>(List.of("-Xmx512m"));
    all.addAll(flags);
    return new Jvm(folder, all, KafkaMain.class, List.of("" + settings));
  }

  /** Runs the embedded broker until it is killed. */
  static final class BrokerMain {
    public static void main(String[] args) throws IOException {
      Logger.getLogger("").setLevel(Level.WARNING);
      var broker = new EmbeddedBroker(Path.of(args[0]), Integer.parseInt(args[1]), Broker.SETTINGS);
      System.out.println(broker.cluster() + READY);
    }

    private BrokerMain() {}
  }

  Jvm start() throws IOException {
    stopped = false;
    readBefore = output().length();
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("WEIR_"));
    process = builder.redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile())).start();
    return this;
  }

  Jvm awaitReady() throws IOException {
    eventually().until(() -> !alive() || ready());
    assertThat(output().substring(readBefore)).contains(READY);
    return this;
  }

  /** Whether it has said that it is ready since its last start. */
  boolean ready() {
    try {
      return output().indexOf(READY, readBefore) >= 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean alive() {
    return process != null && process.isAlive();
  }

  /** The processes that it has started, such as a browser. */
  List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  boolean diedByItself() {
    return !stopped && !alive();
  }

  /** Fails with the end of the process's output if it has ended unasked. */
  void assertNotDead() throws IOException {
    if (diedByItself()) {
      String output = output();
      fail(
          "%s ended by itself with code %d:%n%s",
          folder, process.exitValue(), output.substring(Math.max(0, output.length() - 4000)));
    }
  }

  /** As {@code kill -9}. */
  void kill() {
    stopped = true;
    process.destroyForcibly();
    exitCode();
  }

  /** Sends SIGTERM, and returns the exit code. */
  int terminate() {
    askToStop();
    return exitCode();
  }

  /** Sends SIGTERM, and does not wait. */
  void askToStop() {
    stopped = true;
    process.destroy();
  }

  /** Sends a signal that Java has no call for, such as STOP. */
  void signal(String name) throws IOException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.onExit().join().exitValue()).isZero();
  }

  int exitCode() {
    eventually().until(() -> !alive());
    return process.exitValue();
  }

  void wipe() throws IOException {
    PathUtils.deleteDirectory(folder.resolve("data"));
  }

  /** The name under which {@code weir serve} is a member of its group, once it is ready. */
  String instanceId() throws IOException {
    return Files.readString(folder.resolve("data").resolve("instance-id")).strip();
  }

  /** What all its lives have printed. */
  String output() throws IOException {
    return Files.exists(log()) ? new String(Files.readAllBytes(log()), UTF_8) : "";
  }

  private Path log() {
    return folder.resolve("output.txt");
  }

  @Override
  public void close() {
    if (alive()) {
      kill();
    }
  }
}
