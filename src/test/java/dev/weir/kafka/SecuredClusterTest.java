package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.weir.app.serve.Metrics;
import dev.weir.event.Json;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.client.Status;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topics.Topics;
import dev.weir.kafka.topology.TopicNames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SASL_SSL with an authorizer. The rights here are those that docs/operations.md lists. */
@Timeout(120)
class SecuredClusterTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final TopicNames NAMES = new TopicNames("weir");
  private static final List<String> SERVE =
      List.of(
          "TOPIC weir* CREATE READ WRITE DELETE DESCRIBE_CONFIGS",
          "GROUP weir* READ",
          "TRANSACTIONAL_ID weir* WRITE");

  @TempDir static Path folder;
  private static SecuredBroker broker;

  @BeforeAll
  static void start() throws IOException {
    broker = new SecuredBroker(folder, "serve", "send", "tail", "status", "partial", "viewer");
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  @Test
  void everyCommandWorksWithItsLeastRights() throws IOException {
    broker.grant("serve", SERVE);
    broker.grant("send", List.of("TOPIC weir.urls WRITE"));
    broker.grant(
        "tail",
        List.of("TOPIC weir.results READ", "TOPIC weir.failures READ", "TOPIC weir.done READ"));
    broker.grant(
        "status",
        List.of("TOPIC weir.urls READ", "TOPIC weir.status READ", "GROUP weir* DESCRIBE"));
    HttpServer site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    site.createContext("/never", exchange -> {});
    site.createContext(
        "/page",
        exchange -> {
          exchange.getResponseHeaders().set("Content-Type", "text/html");
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("<title>Hello</title>".getBytes(UTF_8));
          exchange.close();
        });
    site.start();
    List<String> outputs = new ArrayList<>();
    try (ServedEngine served = serve(broker.as("serve"), NAMES);
        Sender sender = new Sender(broker.as("send"), NAMES);
        Receiver receiver = new Receiver(broker.as("tail"), NAMES)) {
      sender.send(event(site, "page"));
      sender.send(event(site, "never"));
      sender.flush();
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                Status status = Status.read(broker.as("status"), NAMES);
                assertThat(status.lag()).isEqualTo(1);
                assertThat(status.instances()).isEqualTo(1);
                assertThat(status.summary().busiest()).hasSize(1);
              });
      sender.send(Json.object().put("cancel", "never"));
      sender.flush();
      await().atMost(PATIENCE).until(() -> Status.read(broker.as("status"), NAMES).lag() == 0);
      receiver.drain((channel, json) -> outputs.add(new String(json, UTF_8)));
      assertThat(served.engine.failure()).isNotDone();
    } finally {
      site.stop(0);
    }
    assertThat(outputs)
        .satisfiesExactlyInAnyOrder(
            result -> assertThat(result).contains("\"value\":\"Hello\""),
            failure -> assertThat(failure).contains("\"reason\":\"cancelled\""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a | TOPIC weir       | TOPIC other        | describe topic a
          b | ' CREATE'        | ''                 | would not create topic b
          c | ' DELETE'        | ''                 | lacks [DELETE] on topic c.frontier
          d | READ WRITE       | READ               | lacks [WRITE] on topic d.urls
          e | DESCRIBE_CONFIGS | DESCRIBE           | lacks [DESCRIBE_CONFIGS] on topic e.urls
          f | GROUP weir       | GROUP weir-engine  | lacks [READ] on group f;
          g | ID weir          | ID other           | lacks [WRITE] on the transactional ids
          """)
  void aMissingRightStopsTheServiceAndIsNamed(
      String name, String right, String instead, String message) {
    broker.grant(
        "partial",
        SERVE.stream().map(line -> line.replace(right, instead).replace("weir", name)).toList());
    assertThat(refusal(broker.as("partial"), new TopicNames(name))).contains(message);
  }

  @Test
  void aClientThatMayOnlyLookIsToldWhere() {
    TopicNames names = new TopicNames("shut");
    try (Admin admin = broker.as("admin").admin()) {
      new Topics(admin, names).prepare(1, null);
    }
    broker.grant("viewer", List.of("TOPIC shut* DESCRIBE"));
    Cluster viewer = broker.as("viewer");
    try (Sender sender = new Sender(viewer, names);
        Receiver receiver = new Receiver(viewer, names)) {
      ThrowingCallable send =
          () -> {
            sender.send(Json.object());
            sender.flush();
          };
      assertThat(message(viewer, send)).contains("lacks a right on topic shut.urls");
      assertThat(message(viewer, () -> receiver.poll(PATIENCE, (channel, json) -> {})))
          .contains("on topic shut.");
    }
    assertThat(message(viewer, () -> Status.read(viewer, names))).contains("on group shut");
  }

  @Test
  void aWrongPasswordIsNamedAndNotQuoted() {
    String login = SecuredBroker.login("serve", SecuredBroker.PASSWORD + "x");
    assertThat(refusal(settings -> settings.put("sasl.jaas.config", login)))
        .contains("refused the login", "Invalid username or password");
  }

  @Test
  void aPasswordWithoutQuotesIsNotQuoted() {
    String login = SecuredBroker.MODULE + " username=serve password=my " + SecuredBroker.PASSWORD;
    assertThat(refusal(settings -> settings.put("sasl.jaas.config", login + ";")))
        .contains("sasl.jaas.config in --kafka-config cannot be read");
  }

  @Test
  void aMissingProtocolIsNamed() {
    assertThat(refusal(settings -> settings.remove("security.protocol")))
        .contains("no security.protocol");
  }

  @Test
  void aMissingLoginOrMechanismIsNamed() {
    assertThat(refusal(s -> s.remove("sasl.jaas.config"))).contains("no sasl.jaas.config");
    assertThat(refusal(s -> s.remove("sasl.mechanism"))).contains("needs a sasl.mechanism");
    assertThat(refusal(s -> s.put("sasl.mechanism", "plain"))).contains("in capitals");
  }

  @Test
  void aPlainClientIsToldThatTheBrokerExpectsTls() {
    assertThat(refusal(Map::clear)).contains("expects TLS");
    assertThat(refusal(settings -> settings.put("security.protocol", "SASL_PLAINTEXT")))
        .contains("expects TLS");
  }

  @Test
  void anUntrustedOrMissingCertificateIsNamed() throws IOException {
    Path other = folder.resolve("other.pem");
    Consumer<Map<String, String>> trust = s -> s.put("ssl.truststore.location", other.toString());
    assertThat(refusal(trust)).contains("there is no file " + other);
    Files.writeString(other, SecuredBroker.certificate().certificatePem());
    assertThat(refusal(trust)).contains("TLS with Kafka", "certification path", "ssl.truststore");
  }

  private static String refusal(Consumer<Map<String, String>> mistake) {
    Cluster right = broker.as("serve");
    Map<String, String> settings = new HashMap<>(right.settings());
    mistake.accept(settings);
    Cluster wrong = new Cluster(right.bootstrap(), settings);
    String message = refusal(wrong, NAMES);
    assertThat(message(wrong, () -> Status.read(wrong, NAMES))).isEqualTo(message);
    return message;
  }

  private static String refusal(Cluster cluster, TopicNames names) {
    return message(
        cluster,
        () -> {
          try (ServedEngine served = serve(cluster, names)) {
            throw served.engine.failure().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
          }
        });
  }

  private static String message(Cluster cluster, ThrowingCallable command) {
    Throwable fault = catchThrowable(command);
    assertThat(fault).isNotNull();
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      assertThat(cause.toString()).doesNotContain(SecuredBroker.PASSWORD);
    }
    String message = cluster.explain(fault);
    assertThat(message).hasLineCount(1).doesNotContain("Exception");
    return message;
  }

  private static ServedEngine serve(Cluster cluster, TopicNames names) throws IOException {
    return new ServedEngine(cluster, names, folder.resolve(names.prefix()), new Metrics(Map.of()));
  }

  private static ObjectNode event(HttpServer site, String id) {
    String url = "http://127.0.0.1:" + site.getAddress().getPort() + "/" + id;
    return Json.object().put("id", id).put("url", url).put("extract", "//title");
  }
}
