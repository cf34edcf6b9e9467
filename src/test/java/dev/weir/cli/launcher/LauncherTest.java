package dev.weir.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real script in a package whose jar only reports how it was started. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path dir;

  public static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws IOException {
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
    try (Stream<Path> cache = Files.list(dir.resolve("my cache/weir"))) {
      assertThat(cache).singleElement().asString().endsWith(".jsa");
    }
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
    run("sh link run");
    for (String variable :
        List.of(
            "JAVA_TOOL_OPTIONS=-Xms16m",
            "JDK_JAVA_OPTIONS=-XX:InitialHeapSize=16384k",
            "_JAVA_OPTIONS=-Xmx24m",
            "JAVA_OPTS='-Xms64m -Xmn60m'",
            "JAVA_TOOL_OPTIONS='\"-XX:+UseG1GC\"'",
            "JAVA_TOOL_OPTIONS=-XX:VMOptionsFile=flags",
            "JDK_JAVA_OPTIONS=@flags")) {
      Ran ran = run(variable + " sh link try");
      assertThat(ran.out()).as(variable + "\n" + ran.err()).isEqualTo("try\n\n");
    }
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
