package dev.weir.kafka.registry;

import static dev.weir.kafka.registry.RegistryException.Kind.DENIED;
import static dev.weir.kafka.registry.RegistryException.Kind.UNAVAILABLE;
import static dev.weir.kafka.registry.SchemaRegistryTest.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.event.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that answer as no healthy registry does. */
class RegistryServerTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final String SCHEMA = SchemaRegistryTest.schema("'text'");
  private static final Map<String, String> LOGIN =
      Map.of("WEIR_SCHEMA_REGISTRY_LOGIN", "ann:hunter2");

  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | <h1>Sign in</h1>                              | UNAVAILABLE | check the URL
          200 | {"id": "soon"}                                | UNAVAILABLE | check the URL
          404 | {"error_code": 404}                           | UNAVAILABLE | /apis/ccompat
          400 | <h1>Bad request</h1>                          | UNAVAILABLE | status 400
          429 | slow down                                     | UNAVAILABLE | status 429
          502 | <h1>Bad gateway</h1>                          | UNAVAILABLE | status 502
          500 | {"error_code": 50001, "message": "a\\n\\u001bb"} | UNAVAILABLE | status 500: a b
          401 | <h1>No</h1>                                   | DENIED      | WEIR_SCHEMA_REGISTRY_LOGIN
          403 | {"message": "not ann:hunter2"}                | DENIED      | not ann:…
          422 | {"error_code": 42205, "message": "read-only"} | DENIED      | read-only
          422 | {"error_code": 42201, "message": "invalid"}   | REFUSED     | invalid
          409 | {"error_code": 409, "message": "no fit"}      | REFUSED     | no fit
          """)
  void saysWhatTheAnswerToANewSchemaMeans(
      int status, String body, RegistryException.Kind kind, String message) throws IOException {
    String url =
        serve(
            exchange -> {
              boolean post = exchange.getRequestMethod().equals("POST");
              send(exchange, post ? status : 200, post ? body : "[]");
            });

    assertFails(kind, () -> register(url, Map.of())).contains(message).doesNotContain("hunter2");
  }

  @Test
  void takesTheVersionThatAnotherInstanceHasJustAdded() throws IOException {
    AtomicBoolean added = new AtomicBoolean();
    String version = Json.object().put("id", 7).put("schema", SCHEMA).toString();
    String url =
        serve(
            exchange -> {
              if (exchange.getRequestMethod().equals("POST")) {
                added.set(true);
                send(exchange, 409, "{\"error_code\": 409}");
              } else if (exchange.getRequestURI().getPath().endsWith("/1")) {
                send(exchange, 200, version);
              } else {
                send(exchange, 200, added.get() ? "[1]" : "[]");
              }
            });

    assertThat(register(url, Map.of())).isEqualTo(7);
  }

  @Test
  void followsNoRedirect() throws IOException {
    try (TestRegistry other = new TestRegistry()) {
      String url =
          serve(
              exchange -> {
                exchange
                    .getResponseHeaders()
                    .set("Location", other.url() + exchange.getRequestURI());
                send(exchange, 307, "moved");
              });

      assertFails(UNAVAILABLE, () -> register(url, Map.of())).contains("redirect");
      assertThat(other.versions("shop")).isEmpty();
    }
  }

  @Test
  void stopsReadingAnEndlessAnswer() throws IOException {
    String url =
        serve(
            exchange -> {
              exchange.sendResponseHeaders(200, 0);
              while (true) {
                exchange.getResponseBody().write(new byte[1 << 16]);
              }
            });

    assertFails(UNAVAILABLE, () -> register(url, Map.of())).contains("check the URL");
  }

  @Test
  void givesUpOnAnAnswerThatStalls() throws IOException {
    String url =
        serve(
            exchange -> {
              exchange.sendResponseHeaders(200, 0);
              exchange.getResponseBody().write('[');
              exchange.getResponseBody().flush();
            });
    SchemaRegistry registry =
        new SchemaRegistry(
            new RegistrySettings(Map.of(), Map.of()).servers(url, Duration.ofMillis(200)));

    assertFails(UNAVAILABLE, () -> registry.register("shop", SCHEMA)).contains("in time");
  }

  @Test
  void trustsOnlyTheCertificatesOfItsSettingsAndOnlyForTheirHost() throws IOException {
    HeldCertificate own =
        new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
    String url = serveTls(own);
    assertThat(register(url, trusting(own))).isEqualTo(7);
    assertFails(DENIED, () -> register(url, Map.of())).contains("schema.registry.ssl");

    server.stop(0);
    HeldCertificate other =
        new HeldCertificate.Builder().addSubjectAlternativeName("x.test").build();
    String otherUrl = serveTls(other);
    assertFails(DENIED, () -> register(otherUrl, trusting(other))).contains("TLS");
  }

  private static Map<String, String> trusting(HeldCertificate certificate) {
    return Map.of(
        "schema.registry.ssl.truststore.type",
        "PEM",
        "schema.registry.ssl.truststore.certificates",
        certificate.certificatePem());
  }

  private static int register(String url, Map<String, String> config) {
    return SchemaRegistry.of(url, config, LOGIN).register("shop", SCHEMA);
  }

  private String serve(HttpHandler handler) throws IOException {
    return "http://" + start(HttpServer.create(ANY_PORT, 0), handler);
  }

  private String serveTls(HeldCertificate certificate) throws IOException {
    HttpsServer https = HttpsServer.create(ANY_PORT, 0);
    https.setHttpsConfigurator(
        new HttpsConfigurator(
            new HandshakeCertificates.Builder().heldCertificate(certificate).build().sslContext()));
    HttpHandler empty =
        exchange ->
            send(exchange, 200, exchange.getRequestMethod().equals("GET") ? "[]" : "{\"id\": 7}");
    return "https://" + start(https, empty);
  }

  private String start(HttpServer created, HttpHandler handler) {
    server = created;
    server.createContext("/", handler);
    server.start();
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    exchange.getRequestBody().readAllBytes();
    exchange.sendResponseHeaders(status, 0);
    try (exchange) {
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
