package dev.weir.app.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.app.Closer;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ScrapeSettings.Folders;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.app.settings.ServeSettings;
import dev.weir.event.Json;
import dev.weir.kafka.ServedEngine;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.client.Status;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.registry.TestRegistry;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A service in this JVM with a folder of recipes, and a site whose pages a test sets. */
public final class ServedRecipes implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  /** HTML by path. Any other path is a 404. */
  public final Map<String, String> pages = new ConcurrentHashMap<>();

  /** A path in here answers only once its future is done. */
  public final Map<String, CompletableFuture<Void>> held = new ConcurrentHashMap<>();

  /** The path of each request. */
  public final List<String> requested = new CopyOnWriteArrayList<>();

  final List<String> log = new CopyOnWriteArrayList<>();
  final TestRegistry registry = new TestRegistry();
  public final Path recipes;
  public final Cluster cluster;
  public final Admin admin;
  private final Path folder;
  private final Closer parts = new Closer();
  private final HttpServer site;
  private final KafkaProducer<byte[], byte[]> producer;
  private final Logger logger = Logger.getLogger("dev.weir.app.serve");
  private Service service;

  public ServedRecipes(Path folder) throws IOException {
    this.folder = folder;
    recipes = Files.createDirectory(folder.resolve("recipes"));
    parts.add(registry);
    cluster = parts.add(new EmbeddedBroker(folder.resolve("broker"), 0, Map.of())).cluster();
    admin = parts.add(cluster.admin());
    producer = parts.add(cluster.producer());
    site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.setExecutor(job -> new Thread(job).start());
    site.createContext("/", this::answer);
    site.start();
    parts.add(() -> site.stop(0));
    Handler lines =
        new StreamHandler() {
          @Override
          public synchronized void publish(LogRecord line) {
            log.add(line.getMessage());
          }
        };
    logger.addHandler(lines);
    parts.add(() -> logger.removeHandler(lines));
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      requested.add(path);
      held.getOrDefault(path, CompletableFuture.completedFuture(null)).join();
      byte[] page = pages.getOrDefault(path, "none").getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
      exchange.sendResponseHeaders(pages.containsKey(path) ? 200 : 404, page.length);
      exchange.getResponseBody().write(page);
    }
  }

  /** Stops the service if it runs, and starts it. */
  public void start() throws IOException {
    stop();
    ScrapeSettings base =
        ServedEngine.loopback(new Pace(8, 4, Duration.ZERO, 0, Duration.ZERO, true), PATIENCE);
    ScrapeSettings scrape =
        new ScrapeSettings(
            base.pace(),
            base.limits(),
            base.network(),
            base.browser(),
            new Folders(null, recipes, null),
            base.cache(),
            null);
    ClusterSettings named = new ClusterSettings(cluster.bootstrap(), null, "weir");
    service =
        new Service(
            new ServeSettings(
                scrape,
                QuerySettings.NONE,
                named,
                registry.url(),
                0,
                folder.resolve("data"),
                3,
                "127.0.0.1",
                null),
            Terminal.STDERR,
            data -> {},
            log::add);
  }

  public void stop() {
    if (service != null) {
      service.close();
      service = null;
    }
  }

  public void write(String name, String yaml) throws IOException {
    Files.writeString(recipes.resolve(name + ".yaml"), yaml);
  }

  /** Writes a recipe, and waits until the service says this of it. */
  void edit(String name, String yaml, String said) throws IOException {
    log.clear();
    write(name, yaml);
    awaitLog("The recipe " + name + " " + said);
  }

  void awaitLog(String part) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(log).anyMatch(line -> line.contains(part)));
  }

  public String url(String path) {
    return "http://127.0.0.1:" + site.getAddress().getPort() + path;
  }

  /** Sends an event for this path. {@code keys} is JSON in single quotes, without its braces. */
  public void send(String id, String path, String keys) {
    send(
        Json.read(
            "{'id': '%s', 'url': '%s', %s}".formatted(id, url(path), keys).replace('\'', '"')));
  }

  public void send(JsonNode event) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>("weir.urls", new byte[] {1}, Json.bytes(event));
    record.headers().add("trace", "7".getBytes(UTF_8));
    Cluster.await(producer.send(record));
  }

  public long lag() {
    return Status.read(cluster, new TopicNames("weir")).lag();
  }

  public void awaitLag(long lag) {
    await().atMost(PATIENCE).until(() -> lag() == lag);
  }

  /** All committed records of a topic. */
  public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new Cluster(cluster.bootstrap(), Map.of("fetch.max.wait.ms", "10")).consumer()) {
      Offsets offsets = new Offsets(admin);
      List<TopicPartition> partitions = offsets.partitions(List.of(topic));
      Map<TopicPartition, Long> ends = offsets.ends(partitions);
      consumer.assign(partitions);
      while (partitions.stream().anyMatch(p -> consumer.position(p) < ends.get(p))) {
        consumer.poll(Duration.ofMillis(10)).forEach(records::add);
      }
    }
    return records;
  }

  /** The committed JSON records of a topic that have this id. */
  public List<JsonNode> json(String topic, String id) {
    return read(topic).stream()
        .filter(record -> record.value() != null)
        .map(record -> Json.read(record.value()))
        .filter(json -> json.path("id").asText().equals(id))
        .toList();
  }

  String setting(String topic, String key) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return Cluster.await(admin.describeConfigs(List.of(resource)).all())
        .get(resource)
        .get(key)
        .value();
  }

  @Override
  public void close() {
    try (parts) {
      held.values().forEach(page -> page.complete(null));
      stop();
    }
  }
}
