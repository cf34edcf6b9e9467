package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A user's shell in a folder, with a {@code weir} on its PATH that runs the classes under test. */
final class Shell implements AutoCloseable {
  private final Path folder;
  private final Path own;
  private final List<Process> started = new ArrayList<>();

  /** A command that has been started. */
  record Job(Process process, Path stdout, Path stderr) {
    String out() throws IOException {
      return Files.readString(stdout);
    }

    String err() throws IOException {
      return Files.readString(stderr);
    }

    /** Waits for the end, and checks that no stack trace or library's line reached the user. */
    int exit() throws IOException, InterruptedException {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("ended; so far: " + err()).isTrue();
      assertThat(err()).doesNotContain("\tat ", "Exception", "WARN", "INFO", "SLF4J");
      return process.exitValue();
    }
  }

  Shell(Path folder) throws IOException {
    this.folder = folder;
    own = Files.createDirectory(folder.resolve(".shell"));
    Path weir =
        Files.writeString(
            own.resolve("weir"),
            """
            #!/bin/sh
            exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m -Dfile.encoding=UTF-8 \\
              --enable-native-access=ALL-UNNAMED %s $JAVA_OPTS dev.weir.cli.Main "$@"
            """
                .formatted(
                    Runtime.version().feature() < 23
                        ? ""
                        : "--sun-misc-unsafe-memory-access=allow"));
    Files.setPosixFilePermissions(weir, PosixFilePermissions.fromString("rwx------"));
  }

  /** Put "exec" before a command to make its process the job's own. */
  Job start(String command) throws IOException {
    Path out = own.resolve(started.size() + ".out");
    Path err = own.resolve(started.size() + ".err");
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    String java = Path.of(System.getProperty("java.home"), "bin").toString();
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("WEIR_.*|.*JAVA_.*OPT.*|(?i).*_proxy"));
    builder
        .environment()
        .merge(
            "PATH", own + File.pathSeparator + java, (old, add) -> add + File.pathSeparator + old);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("TMPDIR", own.toString());
    Process process = builder.start();
    started.add(process);
    return new Job(process, out, err);
  }

  /** Runs a command to its end, which must have this exit code. */
  Job run(int exit, String command) throws IOException, InterruptedException {
    Job job = start(command);
    assertThat(job.exit()).as(command + "\n" + job.err()).isEqualTo(exit);
    return job;
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  Path temporary() {
    return own;
  }

  @Override
  public void close() {
    for (Process process : started) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }
}
