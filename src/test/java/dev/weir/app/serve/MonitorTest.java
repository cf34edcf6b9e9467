package dev.weir.app.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Json;
import dev.weir.kafka.ServedEngine;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.outgoing.MissingFields;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private final Metrics metrics =
      new Metrics(Map.of("shop", Query.of("{\"fields\":{\"name\":\".\",\"price\":\"//b\"}}")));

  @Test
  void anInstanceThatWaitsForItsClusterIsHealthyAndNotReady() throws Exception {
    try (Monitor monitor = new Monitor("127.0.0.1", 0, metrics)) {
      assertThat(get(monitor, "/healthz").statusCode()).isEqualTo(200);
      assertThat(get(monitor, "/readyz").statusCode()).isEqualTo(503);
      assertThat(get(monitor, "/metrics").body()).contains("weir_results_total 0");
      assertThat(get(monitor, "/").statusCode()).isEqualTo(404);
    }
  }

  @Test
  void missingFieldsAreCountedForNamedRecipesAlone() {
    for (MissingFields gaps :
        List.of(
            new MissingFields("shop", false, List.of("price", "stray"), List.of()),
            new MissingFields("shop", true, List.of(), List.of()),
            new MissingFields(null, true, List.of(), List.of()))) {
      metrics.sent(
          new OutgoingRecord(
              OutgoingRecord.Channel.RESULTS,
              null,
              new byte[0],
              List.of(),
              null,
              null,
              gaps,
              null));
    }
    assertThat(metrics.scrape().lines().filter(line -> line.contains("recipe=")))
        .containsExactlyInAnyOrder(
            "weir_recipe_results_total{recipe=\"shop\"} 2.0",
            "weir_missing_fields_total{field=\"name\",recipe=\"shop\"} 1.0",
            "weir_missing_fields_total{field=\"price\",recipe=\"shop\"} 2.0");
  }

  @Test
  void aTakenPortIsNamed() {
    try (Monitor monitor = new Monitor("127.0.0.1", 0, metrics)) {
      assertThatThrownBy(() -> new Monitor("127.0.0.1", monitor.port(), metrics).close())
          .isInstanceOf(SetupException.class)
          .hasMessageContainingAll("127.0.0.1:" + monitor.port(), "--http-port");
    }
  }

  @Test
  void aServiceCountsItsWorkUnderTheNamesThatTheDashboardRulesAndManualUse(@TempDir Path folder)
      throws Exception {
    TopicNames names = new TopicNames("weir");
    try (Monitor monitor = new Monitor("127.0.0.1", 0, metrics);
        EmbeddedBroker broker = new EmbeddedBroker(folder.resolve("broker"), 0, Map.of());
        ServedEngine served = new ServedEngine(broker.cluster(), names, folder, metrics);
        Sender sender = new Sender(broker.cluster(), names)) {
      monitor.watch(served.engine);
      await().atMost(PATIENCE).until(() -> get(monitor, "/readyz").statusCode() == 200);
      for (String path : List.of("/healthz", "/missing")) {
        String url = "http://127.0.0.1:" + monitor.port() + path;
        sender.send(Json.object().put("url", url).put("extract", "."));
      }
      sender.flush();

      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(get(monitor, "/metrics").body().lines())
                      .contains(
                          "weir_ready 1.0",
                          "weir_results_total 1.0",
                          "weir_failures_total{reason=\"http_status\"} 1.0",
                          "weir_fetch_seconds_count 2",
                          "weir_extract_seconds_count 1",
                          "weir_in_flight 0.0"));
      String scrape = get(monitor, "/metrics").body();
      assertThat(scrape).doesNotContain("127.0.0.1");
      assertThat(scrape.lines()).allMatch(line -> line.matches("(#|weir_).*"));
      for (String file :
          List.of(
              "docker/monitoring/dashboard.json",
              "docker/monitoring/alerts.yml",
              "docs/operations.md")) {
        assertThat(metricNames(Files.readString(Path.of(file))))
            .as(file)
            .isNotEmpty()
            .isSubsetOf(metricNames(scrape));
      }
    }
  }

  @Test
  void aDeadWorkerThreadFailsTheHealthCheck(@TempDir Path folder) throws Exception {
    TopicNames names = new TopicNames("weir");
    try (Monitor monitor = new Monitor("127.0.0.1", 0, metrics);
        EmbeddedBroker broker = new EmbeddedBroker(folder.resolve("broker"), 0, Map.of());
        ServedEngine served = new ServedEngine(broker.cluster(), names, folder, metrics)) {
      monitor.watch(served.engine);
      assertThat(get(monitor, "/healthz").statusCode()).isEqualTo(200);
      served.fetcher.failure().complete(new LinkageError("gone"));
      assertThat(get(monitor, "/healthz").statusCode()).isEqualTo(503);
    }
  }

  private static List<String> metricNames(String text) {
    return Pattern.compile("weir_[a-z_]+").matcher(text).results().map(MatchResult::group).toList();
  }

  private static HttpResponse<String> get(Monitor monitor, String path)
      throws IOException, InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + monitor.port() + path);
    return CLIENT.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }
}
