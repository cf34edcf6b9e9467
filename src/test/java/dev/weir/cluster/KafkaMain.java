package dev.weir.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * Runs Kafka's ordinary server on the settings in a file until it is killed. On the first start it
 * formats the data folder, as {@code kafka-storage.sh} would.
 */
final class KafkaMain {
  /** Any id will do, as long as all nodes have the same. */
  private static final String CLUSTER_ID = "d2Vpci1mYXVsdC1ydW4tMQ";

  private KafkaMain() {}

  public static void main(String[] args) throws Exception {
    // Kafka looks for Log4j, and would complain that it is absent.
    System.setProperty("log4j.provider", "org.apache.logging.log4j.simple.internal.SimpleProvider");
    Logger.getLogger("").setLevel(Level.WARNING);
    Properties settings = Utils.loadProps(args[0]);
    KafkaConfig config = new KafkaConfig(settings, false);
    String data = settings.getProperty("log.dirs");
    if (!Files.exists(Path.of(data, "meta.properties"))) {
      new Formatter()
          .setNodeId(config.nodeId())
          .setClusterId(CLUSTER_ID)
          .addDirectory(data)
          .setMetadataLogDirectory(data)
          .setControllerListenerName("CONTROLLER")
          .setReleaseVersion(MetadataVersion.latestProduction())
          .run();
    }
    KafkaRaftServer server = new KafkaRaftServer(config, Time.SYSTEM);
    server.startup();
    System.out.println("Node " + config.nodeId() + Jvm.READY);
    server.awaitShutdown();
  }
}
