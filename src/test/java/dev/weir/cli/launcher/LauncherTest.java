package dev.weir.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real script in a package whose jar only reports how it was started. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** A class that the probe loads, and that the archive which comes with Java lacks. */
  private static final String FROM_ARCHIVE =
      "java.lang.ProcessEnvironment source: shared objects file";

  @TempDir Path dir;

  /** With {@code GATE} set to its port, a rehearsal connects here and waits for its exit code. */
  @AutoClose ServerSocket gate;

  public static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws IOException {
      String gate = System.getenv("GATE");
      if (gate != null && List.of(arguments).contains("--rehearse")) {
        try (Socket test = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(gate))) {
          System.exit(test.getInputStream().read());
        }
      }
      System.out.println(String.join("|", arguments));
      System.out.println(new String(System.in.readAllBytes(), UTF_8));
      System.exit(arguments[0].equals("demo") ? 0 : 1);
    }
  }

  private record Ran(int exit, String out, String err) {}

  @BeforeEach
  void unpack() throws IOException {
    Path bin = Files.createDirectories(dir.resolve("my weir/bin"));
    Files.copy(Path.of("weir"), bin.resolve("weir"));
    PathUtils.copyDirectory(Path.of("src/launcher"), bin.resolveSibling("launcher"));
    Files.createSymbolicLink(dir.resolve("link"), Path.of("my weir/bin/weir"));
    String entry = Probe.class.getName().replace('.', '/') + ".class";
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Main-Class", Probe.class.getName());
    try (JarOutputStream jar =
            new JarOutputStream(Files.newOutputStream(bin.resolveSibling("weir.jar")), manifest);
        InputStream code = Probe.class.getResourceAsStream("/" + entry)) {
      jar.putNextEntry(new JarEntry(entry));
      code.transferTo(jar);
    }
  }

  @BeforeEach
  void openGate() throws IOException {
    gate = new ServerSocket(0, 9, InetAddress.getLoopbackAddress());
  }

  /** The lock is the last thing that a rehearsal deletes. */
  @AfterEach
  void awaitEndOfRehearsal() {
    await().atMost(PATIENCE).until(() -> cached().stream().noneMatch(n -> n.endsWith(".lock")));
  }

  private List<String> cached() {
    String[] names = dir.resolve("my cache/weir").toFile().list();
    return names == null ? List.of() : List.of(names);
  }

  private void awaitOnlyCached(String suffix) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(cached()).singleElement().asString().endsWith(suffix));
  }

  /** The script that holds the lock, whose child is the rehearsal's JVM. */
  private ProcessHandle rehearsal() throws IOException {
    String lock = cached().stream().filter(n -> n.endsWith(".lock")).findAny().orElseThrow();
    Path owner = Files.readSymbolicLink(dir.resolve("my cache/weir").resolve(lock));
    return ProcessHandle.of(Long.parseLong(owner.toString())).orElseThrow();
  }

  private Ran runGated(String script) throws IOException, InterruptedException {
    return run("export GATE=" + gate.getLocalPort() + "; " + script);
  }

  /** Returns once the script has ended, and no process holds its standard output. */
  private Ran run(String script) throws IOException, InterruptedException {
    Files.writeString(dir.resolve("script"), script);
    ProcessBuilder builder = new ProcessBuilder("sh", "script").directory(dir.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("XDG_CACHE_HOME", dir.resolve("my cache").toString());
    Process process = builder.redirectError(dir.resolve("err").toFile()).start();
    process.getOutputStream().close();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ran(process.waitFor(), out, Files.readString(dir.resolve("err")));
  }

  @Test
  void argumentsInputAndExitCodePassThroughALinkUnderTheCLocale() throws Exception {
    assertThat(run("printf piped | LC_ALL=C sh link run 'é *' ''"))
        .isEqualTo(new Ran(1, "run|é *|\npiped\n", ""));
    awaitOnlyCached(".jsa");
  }

  @Test
  void noCommandAndNoPipeWaitsForTheOneRehearsal() throws Exception {
    assertThat(runGated("sh link run 3>&1 2>&1 | cat").out()).isEqualTo("run\n\n");
    try (Socket rehearsal = gate.accept()) {
      ProcessHandle first = rehearsal();
      assertThat(runGated("sh link try").out()).isEqualTo("try\n\n");
      assertThat(rehearsal()).isEqualTo(first);
      assertThat(cached()).noneMatch(name -> name.endsWith(".jsa"));
      rehearsal.getOutputStream().write(0);
    }
    awaitOnlyCached(".jsa");
    assertThat(run("JAVA_OPTS=-Xlog:class+load sh link try").out()).contains(FROM_ARCHIVE);
  }

  @Test
  void theRehearsalOutlivesCtrlCAndTheTerminal() throws Exception {
    runGated("sh link run");
    try (Socket rehearsal = gate.accept()) {
      ProcessHandle script = rehearsal();
      String ids =
          Stream.concat(Stream.of(script), script.children())
              .map(process -> "" + process.pid())
              .collect(Collectors.joining(" "));
      run("kill -INT " + ids + "; kill -HUP " + ids);
      rehearsal.getOutputStream().write(0);
    }
    awaitOnlyCached(".jsa");
  }

  @Test
  void aRehearsalThatIsStoppedLeavesNothing() throws Exception {
    runGated("sh link run");
    try (Socket rehearsal = gate.accept()) {
      rehearsal().destroy();
      assertThat(rehearsal.getInputStream().read()).as("the end of its JVM").isEqualTo(-1);
    }
    awaitEndOfRehearsal();
    assertThat(cached()).isEmpty();
  }

  @Test
  void aFailedRehearsalLeavesOnlyItsLogAndIsRepeatedOnRequest() throws Exception {
    runGated("sh link run");
    try (Socket rehearsal = gate.accept()) {
      rehearsal.getOutputStream().write(3);
    }
    awaitOnlyCached(".log");
    assertThat(run("sh link try")).isEqualTo(new Ran(1, "try\n\n", ""));
    assertThat(cached()).singleElement().asString().endsWith(".log");

    Ran waited = run("WEIR_CDS=wait JAVA_OPTS=-Xlog:class+load sh link try");
    assertThat(waited.out()).contains(FROM_ARCHIVE);
    assertThat(cached()).singleElement().asString().endsWith(".jsa");
  }

  @Test
  void aNewBuildReplacesTheArchiveDespiteTheLockOfADeadProcess() throws Exception {
    run("WEIR_CDS=wait sh link try");
    String old = cached().get(0);
    run("ln -s $$ 'my cache/weir/" + old.replaceAll("-.*", ".lock") + "'");
    run("touch -t 202001010000 'my weir/weir.jar'; WEIR_CDS=wait sh link try");
    assertThat(cached()).singleElement().asString().endsWith(".jsa").isNotEqualTo(old);
  }

  @Test
  void aCacheThatCannotBeWrittenStopsOnlyThoseWhoWaitForIt() throws Exception {
    assertThat(run("XDG_CACHE_HOME=script sh link try")).isEqualTo(new Ran(1, "try\n\n", ""));
    Ran waited = run("XDG_CACHE_HOME=script WEIR_CDS=wait sh link try");
    assertThat(waited.exit()).isEqualTo(3);
    assertThat(waited.err()).contains("weir: the class-data archive could not be made");
  }

  @Test
  void theUsersFlagsWin() throws Exception {
    Ran ran =
        run(
            "WEIR_CDS=off JAVA_OPTS='-XX:+UseG1GC -XX:TieredStopAtLevel=4 -XX:+PrintCommandLineFlags' sh link try");
    assertThat(ran.out()).isEqualTo("try\n\n");
    assertThat(ran.err()).contains("+UseG1GC", "TieredStopAtLevel=4");
    assertThat(ran.err())
        .as("-Xshare, which Java refuses beside -XX:AOTCache")
        .doesNotContain("SharedSpaces");
    assertThat(dir.resolve("my cache")).doesNotExist();
  }

  /** The heap's flags matter only from Java 25 on, where .ci/java25 runs this test too. */
  @Test
  void flagsThatJavaTakesNeverKeepItFromStarting() throws Exception {
    Files.writeString(dir.resolve("flags"), "-XX:+UseG1GC -Xms8m");
    run("WEIR_CDS=wait sh link run");
    for (String variable :
        List.of(
            "JAVA_TOOL_OPTIONS=-Xms16m",
            "JDK_JAVA_OPTIONS=-XX:InitialHeapSize=16384k",
            "_JAVA_OPTIONS=-Xmx24m",
            "JAVA_OPTS=-mx100m",
            "JAVA_OPTS='-Xms64m -Xmn60m'",
            "JAVA_TOOL_OPTIONS='\"-XX:+UseG1GC\"'",
            "JAVA_TOOL_OPTIONS=-XX:VMOptionsFile=flags",
            "JDK_JAVA_OPTIONS=@flags")) {
      for (String command : List.of("try", "serve")) {
        Ran ran = run(variable + " sh link " + command);
        assertThat(ran.out()).as(variable + "\n" + ran.err()).isEqualTo(command + "\n\n");
      }
    }
  }

  @Test
  void aServiceStartsWithASmallHeapOnALargeMachine() throws Exception {
    Ran ran =
        run(
            "WEIR_CDS=off JAVA_OPTS='-XX:MaxRAM=256g -Xmx8g -XX:+PrintCommandLineFlags' sh link serve");
    assertThat(ran.err()).contains("InitialHeapSize=" + (128 << 20) + " ", "+UseParallelGC");
  }

  @Test
  void aLimitTooLowForTheJarsIsNamed() throws Exception {
    Ran ran = run("ulimit -n 100; sh link run");
    assertThat(ran.exit()).isEqualTo(2);
    assertThat(ran.err()).startsWith("weir: the limit of open files is 100").hasLineCount(1);
  }

  @Test
  void aMissingJavaIsSaidPlainly() throws Exception {
    Ran ran = run("JAVA_HOME=nowhere sh link run");
    assertThat(ran.exit()).isEqualTo(3);
    assertThat(ran.err()).startsWith("weir: JAVA_HOME is nowhere").hasLineCount(1);
  }
}
