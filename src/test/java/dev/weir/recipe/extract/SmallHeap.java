package dev.weir.recipe.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.ChildJava;
import java.io.IOException;
import java.util.List;

/** Runs a main class in a JVM of its own, which ends if its small heap overflows. */
final class SmallHeap {
  private SmallHeap() {}

  /** The lines that the class prints. */
  static List<String> run(int megabytes, Class<?> main) throws IOException {
    List<String> flags =
        List.of(
            "-Xmx" + megabytes + "m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:+ExitOnOutOfMemoryError");
    Process child =
        new ProcessBuilder(ChildJava.command(flags, main)).redirectErrorStream(true).start();
    try {
      return new String(child.getInputStream().readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("Picked up"))
          .toList();
    } finally {
      child.destroy();
    }
  }
}
