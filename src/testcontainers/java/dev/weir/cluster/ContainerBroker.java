package dev.weir.cluster;

import java.util.Locale;
import java.util.function.Supplier;
import org.testcontainers.kafka.KafkaContainer;

/** Starts Apache's Kafka image, at the clients' version, and gives its address. */
public final class ContainerBroker implements Supplier<String> {
  @Override
  public String get() {
    // Testcontainers removes the container when the JVM ends.
    KafkaContainer kafka =
        new KafkaContainer("apache/kafka:" + System.getProperty("kafka.version"));
    Broker.SETTINGS.forEach(
        (key, value) ->
            kafka.addEnv("KAFKA_" + key.replace('.', '_').toUpperCase(Locale.ROOT), value));
    kafka.start();
    return kafka.getBootstrapServers();
  }
}
