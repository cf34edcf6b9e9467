package dev.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.app.settings.ClusterSettings;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.input.InputException;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the API answers without a service behind it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GateTest {
  private static final String BEARER = "Authorization: Bearer " + Api.TOKEN + "\n";

  private ClusterSettings nowhere;
  private WebServer server;
  private Api api;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    Path config = Files.writeString(folder.resolve("k.properties"), "request.timeout.ms=200");
    try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      nowhere = new ClusterSettings("127.0.0.1:" + closed.getLocalPort(), config, "weir");
    }
    server = Api.serve(nowhere, null);
    api = new Api(server);
  }

  @AfterAll
  void stop() {
    server.close();
  }

  static List<String> routes() {
    List<String> routes = new ArrayList<>();
    Api.DESCRIPTION
        .get("paths")
        .forEachEntry(
            (path, item) ->
                item.fieldNames()
                    .forEachRemaining(
                        method -> routes.add(method.toUpperCase(Locale.ROOT) + " " + path)));
    return routes;
  }

  @ParameterizedTest
  @MethodSource("routes")
  void everyRouteNeedsATokenAndTheReadTokenOnlyReads(String route) throws IOException {
    String method = route.split(" ", -1)[0];
    String path = route.split(" ", -1)[1].replaceAll("\\{\\w+}", "a");
    String body =
        switch (route) {
          case "POST /v1/scrape", "POST /v1/jobs", "POST /v1/inputs", "POST /v1/editor/pages" ->
              "http://a.test/";
          case "POST /v1/editor/files" ->
              "{'url': 'http://a.test/a.css', 'page': 'http://a.test/'}";
          case "POST /v1/editor/edits", "PUT /v1/recipes/{name}" -> "{'recipe': 'css: h1'}";
          default -> "";
        };
    int passed =
        switch (route) {
          case "GET /v1/openapi.json",
              "GET /v1/rights",
              "POST /v1/inputs",
              "POST /v1/editor/edits" ->
              200;
          case "GET /v1/recipes/{name}" -> 404;
          case "PUT /v1/recipes/{name}" -> 400;
          default -> 503;
        };

    assertThat(api.rawStatus(method + " " + path + " HTTP/1.1\nHost: localhost\n\n"))
        .isEqualTo(401);
    for (String wrong :
        List.of("Bearer", "Bearer " + Api.TOKEN + "x", "Basic " + Api.TOKEN, Api.TOKEN)) {
      Api.Reply reply = api.send(method, path, body, "Authorization", wrong).join();
      reply.expect(401);
      assertThat(reply.headers().firstValue("WWW-Authenticate")).contains("Bearer");
    }
    api.send(method, path, body, "Authorization", "Bearer " + Api.READ_TOKEN)
        .join()
        .expect(method.equals("GET") && !path.startsWith("/v1/recipes/") ? passed : 403);
    api.send(method, path, body).join().expect(passed);
  }

  @Test
  void theFileDescribesEveryRoute() {
    Vertx vertx = Vertx.vertx();
    try (Backend backend = new Backend(nowhere, null);
        Capacities capacities = new Capacities()) {
      Gate gate = new Gate(new WebSettings(WebSettings.HOST, 0, List.of(), null, null, null), "a");
      assertThat(new ApiRoutes(vertx, capacities, gate, backend).router.getRoutes())
          .map(
              route ->
                  route.methods().iterator().next()
                      + " "
                      + route.getPath().replaceAll(":(\\w+)", "{$1}"))
          .containsExactlyInAnyOrderElementsOf(routes());
    } finally {
      vertx.close().await();
    }
    assertThat(Json.texts(Api.DESCRIPTION.at("/components/schemas/Reason/enum")))
        .containsExactlyInAnyOrderElementsOf(Stream.of(Reason.values()).map(Reason::json).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1, , 200",
    "'[::1]:1', , 200",
    "10.1.2.3, , 200",
    "Weir.test, https://weir.test, 200",
    "localhost:1, http://localhost:1, 200",
    "rebound.test:1, , 403",
    "localhost.rebound.test, , 403",
    "127.0.0.1.rebound.test, , 403",
    "localhost:1, http://localhost:2, 403",
    "localhost:1, http://other.test, 403",
    "localhost:1, null, 403",
    "a b, , 400"
  })
  void aForeignHostOrOriginIsRefusedEvenWithTheToken(String host, String origin, int status)
      throws IOException {
    String from = origin == null ? "" : "Origin: " + origin + "\n";
    assertThat(
            api.rawStatus(
                "GET /v1/openapi.json HTTP/1.1\nHost: " + host + "\n" + from + BEARER + "\n"))
        .isEqualTo(status);
  }

  @Test
  void unknownRoutesAndMalformedRequestsAreProblemsToo() throws IOException {
    assertThat(api.rawStatus("GET /nothing HTTP/1.1\nHost: localhost\n\n")).isEqualTo(401);
    assertThat(api.get("/v1/nothing").problem(404)).contains("openapi.json");
    api.send("DELETE", "/v1/jobs", "").join().expect(405);
    assertThat(api.get("/v1/jobs?limt=3").problem(400)).contains("did you mean \"limit\"");
    assertThat(api.get("/v1/jobs?limit=0").problem(400)).startsWith("limit: ");
    assertThat(api.get("/v1/jobs/a/results?format=xml").problem(400)).startsWith("format: ");
    assertThat(api.post("/v1/jobs/a/retry?reason=timeot", "").problem(400)).contains("timeout");
    assertThat(api.post("/v1/jobs/a/retry", "{'reason': 'dns'}").problem(400)).contains("?reason=");
    assertThat(api.post("/v1/hosts/a.test:80/pause", "").problem(400))
        .contains("no scheme or port");
    for (String target : List.of("/v1/jobs/%zz", "/v1/jobs?limit=%zz", "/" + "a".repeat(50_000))) {
      assertThat(api.rawStatus("GET " + target + " HTTP/1.1\nHost: localhost\n" + BEARER + "\n"))
          .isEqualTo(400);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/, localhost, 200",
    "/console/main.js, localhost, 200",
    "/lib/preact.js, localhost, 200",
    "/lib/uplot.js, localhost, 200",
    "/, rebound.test, 403",
    "/console/none.js, localhost, 401",
    "/console/../openapi.json, localhost, 401",
    "/console/%2e%2e/Gate.class, localhost, 401"
  })
  void onlyTheConsolesOwnFilesNeedNoToken(String path, String host, int status) throws IOException {
    assertThat(api.rawStatus("GET " + path + " HTTP/1.1\nHost: " + host + "\n\n"))
        .isEqualTo(status);
  }

  @Test
  void aMistakeInARecipeOrInAFileOfUrlsIsGivenWithItsLine() {
    String recipe =
        "{'recipe': '# Ours\\nfields:\\n  a: //h1\\n  a.b:\\n    css: p\\n    as: nmber'}";

    assertThat(api.post("/v1/editor/edits", recipe).expect(200).at("/error/line").asInt())
        .isEqualTo(6);
    assertThat(
            api.post("/v1/editor/edits", "{'recipe': 'a: b\\n\\tc: d'}")
                .expect(200)
                .at("/error/line")
                .asInt())
        .isEqualTo(2);
    assertThat(api.post("/v1/inputs?name=a.csv", "url\nhttp://a.test/\nhttp://\n").problem(400))
        .startsWith("a.csv:3: ");
  }

  @Test
  void aBodyPastTheLimitIsRefusedBeforeItIsAllThere() throws IOException {
    String head = "POST /v1/scrape HTTP/1.1\nHost: localhost\n" + BEARER;
    assertThat(api.rawStatus(head + "Content-Length: 99999999999\nExpect: 100-continue\n\n"))
        .isEqualTo(413);
    assertThat(api.rawStatus(head + "Transfer-Encoding: chunked\n\nfffff\n" + "a".repeat(300_000)))
        .isEqualTo(413);
    assertThat(api.post("/v1/jobs", "http://a.test/\n".repeat(10_001)).problem(413))
        .contains("10000 events");
  }

  @Test
  void requestsPastTheLimitAreRefusedUntilOthersHangUp() throws IOException {
    List<Socket> open = new ArrayList<>();
    for (int i = 0; i < Capacities.OTHER_REQUESTS; i++) {
      open.add(
          api.raw(
              "POST /v1/jobs HTTP/1.1\nHost: localhost\n"
                  + BEARER
                  + "Content-Length: 9\nExpect: 100-continue\n\n"));
      assertThat(new String(open.get(i).getInputStream().readNBytes(12), UTF_8)).endsWith("100");
    }
    assertThat(api.get("/v1/openapi.json").headers().firstValue("Retry-After")).isPresent();
    for (Socket socket : open) {
      socket.close();
    }
    await().until(() -> api.get("/v1/openapi.json").status() == 200);
  }

  @Test
  void aTokenIsMadeIfThereIsNoneAndAWeakOneIsRefusedBeyondLoopback() throws IOException {
    assertThat(server.link()).doesNotContain(Api.TOKEN);
    try (WebServer own =
        new WebServer(
            new WebSettings(WebSettings.HOST, 0, List.of(), " \n", null, null), nowhere)) {
      String token = own.link().replaceFirst(".*#token=", "");
      Api client = new Api(own);
      assertThat(token).hasSize(48);
      client
          .send("GET", "/v1/openapi.json", "", "Authorization", "Bearer " + token)
          .join()
          .expect(200);
      assertThat(
              client.rawStatus(
                  "GET /v1/openapi.json HTTP/1.1\nHost: localhost\nAuthorization: Bearer \n\n"))
          .isEqualTo(401);
      int taken = URI.create(own.origin()).getPort();
      assertThatThrownBy(
              () ->
                  new WebServer(
                      new WebSettings(WebSettings.HOST, taken, List.of(), null, null, null),
                      nowhere))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("--web-port");
    }
    assertThatThrownBy(() -> new WebSettings("0.0.0.0", 0, List.of(), "short", null, null))
        .hasMessageContaining("at least 16");
    assertThatThrownBy(() -> new WebSettings("127.0.0.1", 0, List.of(), "same", "same\n", null))
        .hasMessageContaining("must differ");
  }
}
