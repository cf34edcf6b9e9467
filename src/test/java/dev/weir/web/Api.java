package dev.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.Schemas;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.event.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.function.Uncheck;

/** A client of the HTTP API. It holds every answer against the OpenAPI file. */
final class Api {
  static final String TOKEN = "full-token-0123456789";
  static final String READ_TOKEN = "read-token-0123456789";
  static final JsonNode DESCRIPTION =
      Json.read(Uncheck.get(() -> Files.readString(Path.of("schemas/openapi.json"))));

  final String origin;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Reply(int status, String body, java.net.http.HttpHeaders headers) {
    JsonNode json() {
      return Json.read(body);
    }

    JsonNode expect(int wanted) {
      assertThat(status).as(body).isEqualTo(wanted);
      return json();
    }

    String problem(int wanted) {
      return expect(wanted).get("detail").asText();
    }
  }

  Api(WebServer server) {
    origin = server.origin();
  }

  static WebServer serve(ClusterSettings cluster, Path recipes) {
    return new WebServer(
        new WebSettings(WebSettings.HOST, 0, List.of("weir.test"), TOKEN, READ_TOKEN, recipes),
        cluster);
  }

  Reply get(String path) {
    return send("GET", path, "").join();
  }

  /** The body is JSON in single quotes. */
  Reply post(String path, String body, String... headers) {
    return send("POST", path, body, headers).join();
  }

  CompletableFuture<Reply> send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(origin + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .header("Authorization", "Bearer " + TOKEN);
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(
            response ->
                described(
                    method,
                    path,
                    new Reply(response.statusCode(), response.body(), response.headers())));
  }

  private static Reply described(String method, String path, Reply reply) {
    String route =
        path.replaceFirst("\\?.*", "")
            .replaceFirst("/jobs/[^/]+", "/jobs/{id}")
            .replaceFirst("/hosts/[^/]+", "/hosts/{host}")
            .replaceFirst("/(watches|recipes)/[^/]+", "/$1/{name}");
    String operation = "/paths/" + route.replace("/", "~1") + "/" + method.toLowerCase(Locale.ROOT);
    String type = reply.headers().firstValue("Content-Type").orElseThrow().split(";", -1)[0];
    String schema = "/components/schemas/Problem";
    if (!DESCRIPTION.at(operation).isMissingNode()) {
      String response = operation + "/responses/" + reply.status();
      response = DESCRIPTION.at(response).path("$ref").asText("#" + response).substring(1);
      schema = response + "/content/" + type.replace("/", "~1") + "/schema";
    }
    assertThat(DESCRIPTION.at(schema).isObject())
        .as("%s is described: %s", schema, reply.body())
        .isTrue();
    if (type.endsWith("json") && !type.endsWith("ndjson")) {
      ObjectNode own = DESCRIPTION.at(schema).deepCopy();
      Schemas.checkAgainst(own.set("components", DESCRIPTION.get("components")), reply.body());
    }
    return reply;
  }

  /** Opens a connection, and writes this request to it as it is. */
  Socket raw(String request) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(origin).getPort());
    socket.getOutputStream().write(request.replace("\n", "\r\n").getBytes(UTF_8));
    return socket;
  }

  /** The status of the answer to a {@link #raw} request. */
  int rawStatus(String request) throws IOException {
    try (Socket socket = raw(request)) {
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }
}
