import dev.weir.cli.process.OldGeneration;
import java.lang.management.ManagementFactory;

/**
 * Lets 500 MB grow old and die under the serial collector, and prints the old generation's peak in
 * MB. With the argument {@code true}, it trims the heap as {@code weir run} does.
 */
final class OldGarbage {
  private OldGarbage() {}

  public static void main(String[] arguments) {
    boolean trim = Boolean.parseBoolean(arguments[0]);
    OldGeneration heap = new OldGeneration();
    byte[][] recent = new byte[20][];
    for (int i = 0; i < 500; i++) {
      recent[i % recent.length] = new byte[1 << 20];
      if (trim) {
        heap.trim();
      }
    }
    ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().equals("Tenured Gen"))
        .forEach(pool -> System.out.println(pool.getPeakUsage().getUsed() >> 20));
  }
}
