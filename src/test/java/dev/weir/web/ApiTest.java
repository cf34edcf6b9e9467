package dev.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Schemas;
import dev.weir.app.Closer;
import dev.weir.app.serve.ServedRecipes;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API in front of a real service, as two copies. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ApiTest {
  private final Closer parts = new Closer();
  private ServedRecipes weir;
  private Api api;
  private Api twin;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    weir = parts.add(new ServedRecipes(folder));
    weir.write("book", "fields: {title: //h1, price: {css: .price, as: number}}");
    weir.write("shelf", "{css: a, each: true, follow: //h1}");
    weir.start();
    ClusterSettings cluster = new ClusterSettings(weir.cluster.bootstrap(), null, "weir");
    api = new Api(parts.add(Api.serve(cluster, weir.recipes)));
    twin = new Api(parts.add(Api.serve(cluster, weir.recipes)));
    await()
        .atMost(ServedRecipes.PATIENCE)
        .until(() -> api.get("/v1/recipes").expect(200).size() == 2);
  }

  @AfterAll
  void stop() {
    parts.close();
  }

  /** An event for a page whose headline is its path. */
  private String page(String path) {
    weir.pages.put(path, "<h1>" + path + "</h1>");
    return event(path);
  }

  private String event(String path) {
    return "{'url': '%s', 'extract': '//h1'}".formatted(weir.url(path));
  }

  private JsonNode awaitJob(String id, Predicate<JsonNode> condition) {
    return await()
        .atMost(ServedRecipes.PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .until(() -> twin.get("/v1/jobs/" + id).expect(200), condition);
  }

  private JsonNode done(String id) {
    return awaitJob(id, job -> job.get("state").asText().equals("done"));
  }

  /** Follows the pages, from each copy in turn. */
  private List<JsonNode> items(String path) {
    List<JsonNode> items = new ArrayList<>();
    JsonNode page = api.get(path + "?limit=2").expect(200);
    for (int i = 0; ; i++) {
      page.get("items").forEach(items::add);
      if (page.get("next").isNull()) {
        return items;
      }
      page =
          (i % 2 == 0 ? twin : api)
              .get(path + "?limit=2&after=" + page.get("next").asText())
              .expect(200);
    }
  }

  private List<String> values(String id) {
    return items("/v1/jobs/" + id + "/results").stream()
        .map(result -> result.get("value").asText())
        .toList();
  }

  @Test
  void aScrapeGivesItsResultOrItsFailureAndIsNoJob() {
    JsonNode result = api.post("/v1/scrape", page("/one")).expect(200);
    JsonNode failure = twin.post("/v1/scrape", event("/none")).expect(422);

    assertThat(result.get("value").asText()).isEqualTo("/one");
    assertThat(failure.get("status").asInt()).isEqualTo(404);
    api.get("/v1/jobs/" + result.get("id").asText()).expect(404);
    assertThat(api.post("/v1/scrape", "{'url': 'http://a.test/', 'recipe': 'shelf'}").problem(400))
        .contains("each");
    assertThat(
            api.post(
                    "/v1/scrape",
                    "{'url': 'http://a.test/', 'extract': {'css': 'a', 'each': true}}")
                .problem(400))
        .contains("each");
  }

  @Test
  void theEditorsPagesAreNeitherResultsNorFailures() {
    weir.pages.put("/edited", "<h1 onclick=x>Lamp</h1><script>x</script>");
    JsonNode page =
        api.post("/v1/editor/pages", "{'url': '%s'}".formatted(weir.url("/edited"))).expect(200);
    String missing =
        api.post(
                "/v1/editor/files",
                "{'url': '%s', 'page': 'http://a.test/'}".formatted(weir.url("/edited.css")))
            .problem(422);
    String click = "{'action': 'takeValue', 'page': '%s', 'node': 3}";

    assertThat(page.get("nodes").findValuesAsText("tag")).containsExactly("html", "body", "h1");
    assertThat(page.get("nodes").toString()).doesNotContain("onclick");
    assertThat(
            twin.post("/v1/editor/edits", click.formatted(page.get("id").asText()))
                .expect(200)
                .at("/preview/rows/0/title")
                .asText())
        .isEqualTo("Lamp");
    twin.post("/v1/editor/edits", click.formatted("0-999999")).expect(410);
    assertThat(missing).contains("404");
    for (String topic : List.of("weir.results", "weir.failures")) {
      assertThat(weir.read(topic))
          .noneMatch(one -> new String(one.value(), UTF_8).contains("/edited"));
    }
  }

  @Test
  void aJobIsFoundByAPartOfItsIdAndCountsEachField() {
    weir.pages.put("/bare", "<h1>Bare</h1>");
    String event = "{'url': '%s', 'extract': {'fields': {'title': '//h1', 'price': '//b'}}}";
    api.post(
            "/v1/jobs?id=Rates-7",
            event.formatted(weir.url("/bare")) + "\n" + event.formatted(weir.url("/none")))
        .expect(202);

    assertThat(done("Rates-7").get("fillRates")).hasToString("{\"title\":1.0,\"price\":0.0}");
    assertThat(api.get("/v1/jobs?search=ates-&state=done").expect(200).findValuesAsText("id"))
        .containsExactly("Rates-7");
    assertThat(api.get("/v1/jobs?search=ates-&state=paused").expect(200)).isEmpty();
    assertThat(api.get("/v1/jobs/Rates-7/failures?reason=http_status").expect(200).get("items"))
        .hasSize(1);
    assertThat(api.get("/v1/jobs/Rates-7/failures?reason=dns").expect(200).get("items")).isEmpty();
  }

  @Test
  void aWatchHasItsRoundsAndEachOfItsChangesOnce() {
    String event =
        "{'url': '%s', 'extract': {'css': 'li', 'each': true, 'fields': {'n': '.'}}, 'watch': {'name': '%s', 'key': 'n'}}";
    weir.pages.put("/numbers", "<li>1<li>2<li>3<li>4<li>5<li>6<li>7");
    for (String name : List.of("w", "w/other", "w", "w")) {
      api.post("/v1/jobs?id=numbers", event.formatted(weir.url("/numbers"), name)).expect(202);
      done("numbers");
    }

    assertThat(items("/v1/watches/w/changes"))
        .map(change -> change.get("key").asInt())
        .containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7);
    await()
        .untilAsserted(
            () ->
                assertThat(
                        api.get("/v1/watches?name=w")
                            .expect(200)
                            .at("/0/rounds")
                            .findValuesAsText("count"))
                    .containsExactly("2", "1"));
  }

  @Test
  void anInstanceReportsItsActivity() {
    await()
        .atMost(ServedRecipes.PATIENCE)
        .until(() -> !api.get("/v1/activity?minutes=1").expect(200).findValues("lag").isEmpty());

    assertThat(api.get("/v1/instances").expect(200)).hasSize(1);
  }

  @Test
  void aRecipeIsSavedOnlyIfItIsValidAndReplacesNoneUnasked() {
    String path = "/v1/recipes/book";
    String text = api.get(path).expect(200).toString();

    api.send("PUT", path, text).join().expect(409);
    api.send("PUT", path + "?replace=true", "{'recipe': 'css: p['}").join().expect(400);
    api.send("PUT", "/v1/recipes/..%2Fbook", text).join().expect(400);
    api.send("PUT", path + "?replace=true", text).join().expect(200);
    assertThat(twin.get(path).expect(200)).hasToString(text);
  }

  @Test
  void manyScrapesAtOnceEachGetTheirOwnAnswer() {
    List<CompletableFuture<Api.Reply>> replies =
        IntStream.range(0, 60)
            .mapToObj(i -> (i % 2 == 0 ? api : twin).send("POST", "/v1/scrape", page("/many" + i)))
            .toList();

    for (int i = 0; i < replies.size(); i++) {
      assertThat(replies.get(i).join().expect(200).get("value").asText()).isEqualTo("/many" + i);
    }
  }

  @Test
  void aClientThatHangsUpCostsNoRequestAndLeavesNoLag() throws IOException {
    api.post("/v1/hosts/127.0.0.1/pause", "").expect(202);
    await()
        .atMost(ServedRecipes.PATIENCE)
        .until(() -> api.get("/v1/hosts").body().contains("host_paused"));
    weir.awaitLag(0);
    String body = page("/abandoned").replace('\'', '"');
    try (Socket unused =
        api.raw(
            "POST /v1/scrape HTTP/1.1\nHost: localhost\nAuthorization: Bearer %s\nContent-Length: %s\n\n%s"
                .formatted(Api.TOKEN, body.length(), body))) {
      await()
          .atMost(ServedRecipes.PATIENCE)
          .until(() -> api.get("/v1/status").json().get("queued").asInt() == 1);
    }
    weir.awaitLag(0);
    api.post("/v1/hosts/127.0.0.1/resume", "").expect(202);

    api.post("/v1/scrape", page("/later")).expect(200);
    assertThat(weir.requested).doesNotContain("/abandoned");
  }

  @Test
  void aRetryLoadsWhatFailedWithItsOwnRequestAndClosesTheFailures() {
    weir.pages.put("/shelf", "<a href=/b1></a><a href=/b2></a><a href=/b3></a>");
    page("/b1");
    String post =
        "{'url': '%s', 'extract': '//h1', 'request': {'method': 'POST', 'body': 'q=1'}}"
            .formatted(weir.url("/form"));
    String shelf = "{'url': '%s', 'recipe': 'shelf'}".formatted(weir.url("/shelf"));
    Api.Reply accepted =
        api.post("/v1/jobs", "{'id': 'a/b é', 'events': [%s, %s]}".formatted(shelf, post));
    String id =
        accepted.headers().firstValue("Location").orElseThrow().substring("/v1/jobs/".length());

    assertThat(accepted.expect(202)).hasToString("{\"id\":\"a/b é\"}");
    assertThat(done(id).get("reasons")).hasToString("{\"http_status\":3}");
    assertThat(items("/v1/jobs/" + id + "/failures")).hasSize(3);

    page("/b2");
    page("/form");
    api.post("/v1/jobs/" + id + "/retry", "").expect(202);
    JsonNode job = done(id);

    assertThat(List.of(job.get("failures").asInt(), job.get("closedFailures").asInt()))
        .containsExactly(1, 3);
    assertThat(values(id)).containsExactlyInAnyOrder("/b1", "/b2", "/form");
    assertThat(items("/v1/jobs/" + id + "/failures"))
        .singleElement()
        .matches(one -> one.get("url").asText().endsWith("/b3"));
    assertThat(weir.requested).containsOnlyOnce("/shelf", "/b1");
    assertThat(api.get("/v1/jobs/" + id + "/failures?format=csv").body().lines())
        .satisfiesExactly(
            header ->
                assertThat(header)
                    .isEqualTo("\uFEFFid,url,reason,status,message,attempts,problems"),
            row -> assertThat(row).contains("/b3,http_status,404,"));
    weir.awaitLag(0);
  }

  @Test
  void aJoinAndAnEventThatTheServiceCouldNotTakeAreSentAgainWhole() throws IOException {
    weir.pages.put("/left", "<p><b>1</b></p>");
    String rows =
        "'extract': {'css': 'p', 'each': true, 'fields': {'n': {'css': 'b'}}}, 'joinKey': 'n'";
    weir.send(
        "whole",
        "/left",
        "%s, 'join': {'more': {'url': '%s', %s}}".formatted(rows, weir.url("/right"), rows));
    page("/new");
    weir.send("whole", "/new", "'recipe': 'later'");
    assertThat(done("whole").get("reasons")).hasToString("{\"invalid_event\":1,\"http_status\":1}");

    weir.pages.put("/right", "<p><b>1</b></p>");
    weir.write("later", "xpath: //h1");
    api.post("/v1/jobs/whole/retry", "").expect(202);

    assertThat(done("whole").get("failures").asInt()).isZero();
    assertThat(items("/v1/jobs/whole/results"))
        .map(result -> result.get("value").toString())
        .containsExactlyInAnyOrder("\"/new\"", "{\"n\":\"1\",\"more\":[{\"n\":\"1\"}]}");
  }

  @Test
  void aWaitingJobSaysWhyAndCanBePausedResumedAndCancelled() {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    weir.held.put("/slow", gate);
    api.post("/v1/jobs?id=steered", page("/slow")).expect(202);
    awaitJob("steered", job -> job.at("/waitingFor/0/host").asText().equals("127.0.0.1"));
    assertThat(api.get("/v1/jobs/steered/results").expect(200).get("next").isNull()).isFalse();

    assertThat(
            api.post("/v1/jobs/steered/pause", "{}").expect(202).at("/waitingFor/0/why").asText())
        .isEqualTo("paused");
    api.post("/v1/jobs?id=steered", page("/held")).expect(202);
    api.post("/v1/scrape", page("/passes")).expect(200);
    assertThat(weir.requested).doesNotContain("/held");
    assertThat(api.get("/v1/jobs").expect(200).findValuesAsText("state")).contains("paused");

    api.post("/v1/jobs/steered/resume", "").expect(202);
    awaitJob("steered", job -> job.get("results").asInt() == 1);
    api.post("/v1/jobs/steered/cancel", "").expect(202);
    assertThat(
            awaitJob("steered", job -> job.get("state").asText().equals("cancelled"))
                .get("reasons"))
        .hasToString("{\"cancelled\":1}");
    gate.complete(null);
    api.post("/v1/jobs/nobody/cancel", "").expect(404);
  }

  @Test
  void aScheduledJobNamesItsNextRoundUntilItIsCancelled() {
    page("/hourly");
    api.post(
            "/v1/jobs?id=hourly",
            "{'url': '%s', 'extract': '//h1', 'watch': {'name': 'h', 'every': '1h'}}"
                .formatted(weir.url("/hourly")))
        .expect(202);
    awaitJob("hourly", job -> job.get("results").asInt() == 1 && job.has("nextRound"));

    api.post("/v1/jobs/hourly/cancel", "").expect(202);

    assertThat(awaitJob("hourly", job -> !job.has("nextRound")).get("results").asInt()).isOne();
    assertThat(api.post("/v1/jobs/hourly/retry", "").expect(202).get("waitingFor")).isEmpty();
  }

  @Test
  void aJobIsKnownAndNotDoneWhileNoInstanceRuns() throws IOException {
    api.post("/v1/jobs?id=again", page("/first")).expect(202);
    done("again");
    weir.stop();
    try {
      api.post("/v1/jobs?id=again", page("/second")).expect(202);
      api.post("/v1/jobs?id=unread", page("/third")).expect(202);

      assertThat(twin.get("/v1/jobs/again").expect(200).toString())
          .contains("\"running\"", "\"events\":2", "no_instance");
      assertThat(twin.get("/v1/jobs?limit=2").expect(200).findValuesAsText("id")).contains("again");
      assertThat(twin.get("/v1/jobs/unread").expect(200).get("pagesWaiting").asInt()).isOne();
    } finally {
      weir.start();
    }
    done("again");
    assertThat(values("again")).containsExactly("/first", "/second");
  }

  @Test
  void aRepeatedKeySendsNothingMoreEvenToAnotherCopyAtTheSameMoment() {
    String body = page("/k1") + "\r\n\r\n" + page("/k2") + "\r\n";
    List<CompletableFuture<Api.Reply>> racing =
        Stream.of(api, twin, api, twin)
            .map(copy -> copy.send("POST", "/v1/jobs", body, "Idempotency-Key", "k"))
            .toList();
    assertThat(racing).map(reply -> reply.join().status()).isSubsetOf(202, 409);
    String id = api.post("/v1/jobs", body, "Idempotency-Key", "k").expect(202).get("id").asText();

    assertThat(done(id).get("events").asInt()).isEqualTo(2);
    assertThat(twin.post("/v1/jobs", body, "Idempotency-Key", "k").expect(202).get("id").asText())
        .isEqualTo(id);
    assertThat(twin.post("/v1/jobs", page("/k3"), "Idempotency-Key", "k").problem(422))
        .contains("another body");
    assertThat(done(id).get("events").asInt()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'events': [GOOD, {'url': 'nothing', 'extract': '//a'}]}          | events[1].url: 'nothing' is not a URL
          {'events': [GOOD, {'url': 'http://a.test', 'extract': '//a['}]}   | events[1].extract:
          {'events': [GOOD, {'url': 'http://a.test', 'recipe': 'bok'}]}     | events[1].recipe: no recipe is named 'bok'; did you mean "book"?
          {'events': [GOOD, 'http://a.test']}                               | events[1].extract: is missing
          {'events': [GOOD, 7]}                                             | events[1]: must be an event or a URL
          {'events': [GOOD, {'cancel': 'other'}]}                           | events[1]: only events
          {'events': [GOOD, {'url': 'file:///etc/hostname', 'extract': '.'}]} | events[1].url: must start with http
          {'events': [GOOD, {'url': 'http://a.test', 'join': {'f': {'url': 'file:///a'}}}]} | events[1].join.f.url: must start with http
          {'events': [GOOD, {'url': 'http://a.test', 'recipe': 'book', 'steps': ['s']}]} | events[1].steps: no step
          {'events': [GOOD, {'url': 'http://a.test', 'id': 'other'}]}       | events[1].id: differs
          {'events': [GOOD], 'recipe': 'book'}                              | recipe: unknown key
          {'events': []}                                                    | events: is empty
          {~'events': [~GOOD,~]~}                                           | the value is not valid JSON at line 4
          GOOD~~{'url':                                                     | line 3: the value is not valid JSON
          [GOOD]                                                            | the body is a list
          GOODGOOD                                                          | the body has several values on one line; curl -d
          http://a.test/1http://a.test/2                                    | the body looks like several URLs
          ~                                                                 | the body is empty
          """)
  void aMistakeNamesItsPlaceAndNothingIsSent(String body, String detail) {
    assertThat(
            api.post("/v1/jobs?id=wrong", body.replace("GOOD", page("/good")).replace('~', '\n'))
                .problem(400))
        .startsWith(detail);
    api.get("/v1/jobs/wrong").expect(404);
  }

  @Test
  void downloadsHaveEveryFieldAndNoFormulaAndRecipesShowTheirFillRates() {
    weir.pages.put("/c1", "<h1>=1+1</h1><p class=price>2.50");
    weir.pages.put("/c2", "<h1>Free</h1>");
    for (String path : List.of("/c1", "/c2")) {
      api.post(
          "/v1/jobs?id=table",
          "{'url': '%s', 'recipe': 'book', 'keep': {'%s': 1}}"
              .formatted(weir.url(path), path.substring(1)));
      done("table");
    }

    Api.Reply csv = api.get("/v1/jobs/table/results?format=csv");
    assertThat(csv.headers().firstValue("Weir-Job-State")).contains("done");
    assertThat(csv.body().replace(weir.url(""), "").lines())
        .containsExactly(
            "\uFEFFid,url,c1,c2,title,price,problems",
            "table,/c1,1,,'=1+1,2.5,",
            "table,/c2,,1,Free,,");
    assertThat(api.get("/v1/jobs/table/results?format=jsonl").body().lines())
        .hasSize(2)
        .allSatisfy(line -> Schemas.check("result", line));
    await()
        .atMost(ServedRecipes.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(api.get("/v1/recipes").json().at("/0/fillRates"))
                    .hasToString("{\"title\":1.0,\"price\":0.5}"));
    api.get("/v1/watches").expect(200);
  }

  @Test
  @Order(Integer.MAX_VALUE) // From here on, a job's results may lie in two partitions.
  void resultsAreFoundAfterTheirTopicHasGotMorePartitions() {
    List<String> ids = List.of("moved1", "moved2", "moved3", "moved4");
    ids.forEach(id -> api.post("/v1/jobs?id=" + id, (page("/m") + "\n").repeat(3)).expect(202));
    ids.forEach(this::done);
    Cluster.await(
        weir.admin.createPartitions(Map.of("weir.results", NewPartitions.increaseTo(7))).all());
    await().until(() -> new Offsets(weir.admin).partitions(List.of("weir.results")).size() == 7);

    assertThat(ids).allSatisfy(id -> assertThat(values(id)).containsExactly("/m", "/m", "/m"));
  }

  @Test
  void resultsThatKafkaHasDeletedAreNeverLeftOutSilently() {
    api.post("/v1/jobs?id=old", page("/o1")).expect(202);
    done("old");
    Offsets offsets = new Offsets(weir.admin);
    offsets.deleteBefore(offsets.ends(offsets.partitions(List.of("weir.results"))));
    api.post("/v1/jobs?id=old", page("/o2")).expect(202);
    done("old");

    JsonNode rest = api.get("/v1/jobs/old/results").expect(200);
    assertThat(rest.get("items")).hasSize(1);
    assertThat(api.get("/v1/jobs/old/results?after=" + rest.get("next").asText()).problem(410))
        .contains("1 of the job's 2");
    api.get("/v1/jobs/old/results?format=csv").expect(410);
    assertThat(api.get("/v1/jobs/old/results?skipLost=true").expect(200).get("next").isNull())
        .isTrue();
    assertThat(api.get("/v1/jobs/old/results?format=jsonl&skipLost=true").body().lines())
        .hasSize(1);
  }

  @Test
  void anOpenTransactionOfAnotherProducerHidesNoEventAndHoldsUpNoOtherJob() {
    for (String id : List.of("grown", "idle")) {
      api.post("/v1/jobs?id=" + id, page("/t")).expect(202);
      done(id);
    }
    try (KafkaProducer<byte[], byte[]> other =
        weir.cluster.producer(Map.of("transactional.id", "other"))) {
      other.initTransactions();
      other.beginTransaction();
      for (PartitionInfo partition : other.partitionsFor("weir.urls")) {
        Cluster.await(
            other.send(
                new ProducerRecord<>("weir.urls", partition.partition(), null, new byte[1])));
      }
      api.post("/v1/jobs?id=grown", page("/t")).expect(202);
      api.post("/v1/jobs?id=hidden", page("/t"), "Idempotency-Key", "h").expect(202);

      assertThat(twin.get("/v1/jobs/grown").expect(200).toString())
          .contains("running", "open transaction");
      assertThat(twin.get("/v1/jobs/grown/results").expect(200).get("next").isNull()).isFalse();
      twin.post("/v1/jobs?id=hidden", page("/t"), "Idempotency-Key", "h").expect(503);
      twin.post("/v1/jobs/hidden/resume", "").expect(202);
      done("idle");
      other.abortTransaction();
    }

    assertThat(done("grown").get("results").asInt()).isEqualTo(2);
    assertThat(done("hidden").get("results").asInt()).isOne();
  }
}
