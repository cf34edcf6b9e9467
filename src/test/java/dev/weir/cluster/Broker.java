package dev.weir.cluster;

import dev.weir.kafka.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;

/**
 * The one broker that the integration tests share, each under a name of its own. It is embedded,
 * unless the property {@code weir.broker} names a class that supplies another's address, such as
 * {@link ProcessBroker}.
 */
final class Broker {
  /** So that a test may shorten the wait for a dead instance. */
  static final Map<String, String> SETTINGS = Map.of("group.min.session.timeout.ms", "1000");

  private static String bootstrap;

  private Broker() {}

  static synchronized String bootstrap() {
    if (bootstrap == null) {
      bootstrap = start();
    }
    return bootstrap;
  }

  private static String start() {
    String supplier = System.getProperty("weir.broker");
    try {
      if (supplier != null) {
        var type = Class.forName(supplier).asSubclass(Supplier.class);
        return (String) type.getConstructor().newInstance().get();
      }
      // It lives as long as the JVM, so its files go where the next run will clear them.
      Path folder = Path.of(System.getProperty("weir.broker.folder", "target/test-broker"));
      if (Files.exists(folder)) {
        PathUtils.deleteDirectory(folder);
      }
      return new EmbeddedBroker(folder, 0, SETTINGS).cluster().bootstrap();
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("the tests' broker did not start", e);
    }
  }
}
