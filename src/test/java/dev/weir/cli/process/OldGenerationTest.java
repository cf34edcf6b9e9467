package dev.weir.cli.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ChildJava;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class OldGenerationTest {
  /** Lets 500 MB grow old and die, in a heap that has room for it all. Prints the peak in MB. */
  public static final class Litter {
    private Litter() {}

    public static void main(String[] arguments) {
      OldGeneration heap = new OldGeneration();
      byte[][] recent = new byte[20][];
      for (int i = 0; i < 500; i++) {
        recent[i % recent.length] = new byte[1 << 20];
        heap.trim();
      }
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getName().equals("Tenured Gen"))
          .forEach(pool -> System.out.print(pool.getPeakUsage().getUsed() >> 20));
    }
  }

  @Test
  void oldGarbageIsCollectedLongBeforeTheHeapIsFull() throws Exception {
    List<String> flags = List.of("-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xmn8m");
    Process java = new ProcessBuilder(ChildJava.command(flags, Litter.class)).start();
    String peak = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.waitFor()).isZero();
    assertThat(Integer.parseInt(peak)).isBetween(100, 150);
  }
}
