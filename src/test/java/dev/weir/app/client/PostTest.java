package dev.weir.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.weir.app.Console;
import dev.weir.app.jobs.AnswerWait;
import dev.weir.app.jobs.Send;
import dev.weir.app.serve.ServedRecipes;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.InputSettings;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.WatchSettings;
import dev.weir.event.Json;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** {@code tail --post} and {@code send --wait}, on a real service. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PostTest {
  private final ByteArrayOutputStream said = new ByteArrayOutputStream();
  private final Terminal notices = new Terminal(new PrintStream(said, true, UTF_8), false, 80);
  private final List<Delivery> deliveries = new CopyOnWriteArrayList<>();
  private final Deque<Integer> statuses = new ConcurrentLinkedDeque<>();
  private ServedRecipes weir;
  private ClusterSettings cluster;
  private HttpServer hook;

  private record Delivery(String key, String authorization, JsonNode body) {
    String value() {
      return body.get("value").asText();
    }
  }

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    weir = new ServedRecipes(folder);
    weir.start();
    cluster = new ClusterSettings(weir.cluster.bootstrap(), null, "weir");
    hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    hook.createContext(
        "/",
        exchange -> {
          try (exchange) {
            var headers = exchange.getRequestHeaders();
            deliveries.add(
                new Delivery(
                    headers.getFirst("Idempotency-Key"),
                    headers.getFirst("Authorization"),
                    Json.read(exchange.getRequestBody().readAllBytes())));
            exchange.sendResponseHeaders(Objects.requireNonNullElse(statuses.poll(), 204), -1);
          }
        });
    hook.start();
  }

  @BeforeEach
  void forget() {
    deliveries.clear();
    said.reset();
  }

  @AfterAll
  void stop() {
    hook.stop(0);
    weir.close();
  }

  private void answer(String id, String... headlines) {
    for (String headline : headlines) {
      weir.pages.put("/" + id, "<h1>" + headline + "</h1>");
      weir.send(id, "/" + id, "'extract': '//h1', 'watch': {'name': '%s'}".formatted(id));
      weir.awaitLag(0);
    }
  }

  private Post open(Tail.Selection selection, boolean follow, boolean skipRefused) {
    String url = "http://user:hunter2@127.0.0.1:" + hook.getAddress().getPort() + "/s3cret";
    return new Post(
        new Post.Settings(cluster, selection, url, Map.of(), null, follow, skipRefused), notices);
  }

  private Post.Outcome post(Tail.Selection selection, boolean skipRefused) {
    try (Post post = open(selection, false, skipRefused)) {
      return post.run(new CompletableFuture<>());
    }
  }

  @Test
  void itPostsInOrderWaitsOutAFaultAndGoesOnFromItsPlace() {
    Tail.Selection results = new Tail.Selection(false, "a", null, false, false);
    answer("a", "1", "2", "3", "4");
    statuses.addAll(List.of(200, 503, 200, 422, 422));

    assertThat(post(results, false).stoppedBy()).contains("status 422", "--skip-refused");
    assertThat(post(results, true)).isEqualTo(new Post.Outcome(1, 1, null));
    assertThat(post(results, false).posted()).isZero();

    assertThat(deliveries).map(Delivery::value).containsExactly("1", "2", "2", "3", "3", "4");
    assertThat(deliveries)
        .allMatch(
            one ->
                one.key().equals(one.body().get("resultId").asText())
                    && one.authorization().startsWith("Basic "));
    assertThat(said.toString(UTF_8))
        .contains("status 503; trying again")
        .doesNotContain("s3cret", "hunter2");
  }

  @Test
  void changesKeepTheirKeysAndFromEndCountsOnlyTheFirstTime() {
    Tail.Selection changes = new Tail.Selection(true, "b", null, true, false);
    answer("b", "before");
    assertThat(post(changes, false).posted()).isZero();
    answer("b", "while away");
    statuses.add(401);
    assertThat(post(changes, true).stoppedBy()).contains("status 401");

    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    try (Post following = open(changes, true, false)) {
      CompletableFuture<Post.Outcome> outcome =
          CompletableFuture.supplyAsync(() -> following.run(stop), job -> new Thread(job).start());
      answer("b", "live");
      await().atMost(ServedRecipes.PATIENCE).until(() -> deliveries.size() == 3);
      stop.complete(true);
      assertThat(outcome.join()).isEqualTo(new Post.Outcome(2, 0, null));
    }

    assertThat(deliveries).map(Delivery::value).containsExactly("while away", "while away", "live");
    assertThat(deliveries.get(0).key())
        .isEqualTo(deliveries.get(1).key())
        .isNotEqualTo(deliveries.get(2).key());
  }

  @Test
  void recordsThatExpiredBeforeTheyWerePostedStopIt() {
    Tail.Selection results = new Tail.Selection(false, "c", null, false, false);
    post(results, false);
    answer("c", "lost");
    Offsets offsets = new Offsets(weir.admin);
    offsets.deleteBefore(offsets.ends(offsets.partitions(List.of("weir.results"))));
    answer("c", "kept");

    assertThatThrownBy(() -> post(results, false)).hasMessageContaining("--skip-lost");
    post(new Tail.Selection(false, "c", null, false, true), false);
    assertThat(deliveries).map(Delivery::value).containsExactly("kept");
  }

  private AnswerWait.Outcome sendAndWait(String events) {
    InputSettings input = new InputSettings(List.of("-"), List.of(), null, null);
    Send.Settings settings =
        new Send.Settings(
            input, QuerySettings.NONE, null, WatchSettings.NONE, Map.of(), "waited", cluster);
    byte[] lines = events.replace("SITE", weir.url("")).replace('\'', '"').getBytes(UTF_8);
    return Send.andWait(
        settings,
        new Console(new ByteArrayInputStream(lines), OutputStream.nullOutputStream(), notices),
        sent -> {});
  }

  @Test
  void sendWaitsForAllAnswersOfItsOwnEventsAndJudgesThemAsARunDoes() {
    weir.pages.put("/list", "<a href=/item>1</a><a href=/missing>2</a>");
    weir.pages.put("/item", "<h1>item</h1>");

    AnswerWait.Outcome flawed =
        sendAndWait(
            "{'url': 'SITE/list', 'extract': {'css': 'a', 'each': true, 'follow': '//h1'}}\n{'url': 'SITE/item'}");
    AnswerWait.Outcome complete =
        sendAndWait(
            "{'url': 'SITE/list', 'extract': {'css': 'a', 'each': true}}\n{'url': 'SITE/item', 'extract': '//h1'}");
    AnswerWait.Outcome empty = sendAndWait("{'url': 'SITE/item', 'extract': '//h2'}");

    assertThat(List.of(flawed.complete(), complete.complete(), empty.complete()))
        .containsExactly(false, true, false);
    assertThat(flawed.report().get(0)).startsWith("1 result, 2 failures");
    assertThat(complete.report().get(0)).startsWith("3 results, 0 failures");
    assertThat(said.toString(UTF_8)).contains("failed: " + weir.url("/missing"));
  }
}
