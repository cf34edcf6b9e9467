package dev.weir.app.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Schemas;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Recipes with topics of their own, on a real broker, while their files and the registry change.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RecipeOutputTest {
  private static final String ITEMS =
      """
      css: li
      each: true
      fields:
        sku: {attr: id}
        price: {css: b, as: number}
      """;

  private ServedRecipes weir;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    weir = new ServedRecipes(folder);
    weir.pages.put("/list", "<li id=A><b>1.50</b><li id=B><b>soon</b>");
    weir.write("products", "output: {topic: shop.products, key: sku}\n" + ITEMS);
    weir.write("title", "css: b");
    weir.start();
  }

  @AfterAll
  void stop() {
    weir.close();
  }

  private static String key(ConsumerRecord<byte[], byte[]> record) {
    return new String(record.key(), UTF_8);
  }

  @Test
  void eachResultIsAlsoAKeyedFlatRowAndOneWithoutItsKeyFails() {
    weir.pages.put("/flat", "<li id=A><b>1.50</b><li><b>2</b>");
    weir.send("flat", "/flat", "'recipe': 'products', 'keep': {'batch': 7, 'sku': 'x'}");
    weir.awaitLag(0);

    JsonNode result = weir.json("weir.results", "flat").get(0);
    assertThat(weir.read("shop.products"))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(key(row)).isEqualTo("A");
              assertThat(row.headers().lastHeader("trace").value()).containsExactly('7');
              assertThat(new String(row.value(), UTF_8))
                  .isEqualTo(
                      "{'resultId':%s,'id':'flat','url':%s,'fetchedAt':%s,'sku':'A','price':1.5,'problems':[],'batch':7,'keep.sku':'x'}"
                          .replace('\'', '"')
                          .formatted(
                              result.get("resultId"), result.get("url"), result.get("fetchedAt")));
            });
    for (String topic : List.of("results", "failures", "done")) {
      JsonNode answer = weir.json("weir." + topic, "flat").get(0);
      Schemas.check(topic.replaceFirst("s$", ""), answer.toString());
      assertThat(answer.get("recipe").asText()).isEqualTo("products");
      assertThat(answer.get("recipeVersion").asText()).matches("[0-9a-f]{12}");
    }
    assertThat(weir.setting("shop.products", "cleanup.policy")).isEqualTo("compact");
  }

  @Test
  void anEventCannotChooseATopicOrTheShapeOfItsRows() {
    weir.send("own", "/list", "'extract': {'css': 'b', 'output': {'topic': 'mine'}}");
    weir.send("own", "/list", "'recipe': 'products', 'output': {'topic': 'mine'}");
    weir.send("own", "/list", "'recipe': 'products', 'extract': '//b'");
    weir.send(
        "own",
        "/list",
        "'recipe': 'products', 'joinKey': 'sku', 'join': {'more': {'url': 'http://127.0.0.1/', 'recipe': 'products', 'joinKey': 'sku'}}");
    weir.awaitLag(0);

    assertThat(weir.json("weir.failures", "own"))
        .hasSize(4)
        .allMatch(failure -> failure.get("reason").asText().equals("invalid_event"));
    assertThat(Cluster.await(weir.admin.listTopics().names())).doesNotContain("mine");
  }

  @Test
  void aJoinsRowsHaveTheListsThatTheOutputNames() throws IOException {
    weir.edit("joined", "output: {topic: joined, join: {offers: products}}\n" + ITEMS, "is in use");
    weir.send(
        "join",
        "/list",
        "'recipe': 'joined', 'joinKey': 'sku', 'join': {'offers': {'url': '%s', 'recipe': 'products', 'joinKey': 'sku'}}"
            .formatted(weir.url("/list")));
    weir.awaitLag(0);

    assertThat(weir.json("joined", "join"))
        .extracting(row -> row.get("offers").toString())
        .containsExactlyInAnyOrder(
            "[{\"sku\":\"A\",\"price\":1.5}]", "[{\"sku\":\"B\",\"price\":null}]");
    assertThat(weir.setting("joined", "cleanup.policy")).isEqualTo("delete");
  }

  @Test
  void waitingWorkKeepsItsVersionAndARetriedPageStillReachesTheTopic() throws IOException {
    String recipe =
        "output: {topic: crawl}\ncss: a\neach: true\nfollow: {fields: {name: {css: h1}%s}}";
    weir.pages.putAll(
        Map.of("/links", "<a href=/slow></a><a href=/late></a>", "/slow", "<h1>Slow</h1>"));
    weir.held.put("/slow", new CompletableFuture<>());
    weir.write("crawl", recipe.formatted(""));
    weir.send("old", "/links", "'recipe': 'crawl'"); // Before the service has seen the file.
    await().atMost(ServedRecipes.PATIENCE).until(() -> weir.requested.contains("/slow"));
    weir.edit("crawl", recipe.formatted(", again: {css: h1}"), "is in use");
    weir.held.get("/slow").complete(null);
    weir.awaitLag(0);
    assertThat(weir.json("crawl", "old")).singleElement().matches(row -> !row.has("again"));

    weir.pages.put("/late", "<h1>Late</h1>");
    JsonNode retry = weir.json("weir.failures", "old").get(0).get("event");
    weir.send(retry);
    weir.awaitLag(0);
    assertThat(weir.json("weir.failures", "old").get(1).get("message").asText())
        .contains("no part of the recipe as it is now");
    weir.edit("crawl", recipe.formatted(""), "is in use");
    weir.send(retry);
    weir.awaitLag(0);
    assertThat(weir.json("crawl", "old"))
        .extracting(row -> row.get("name").asText())
        .containsExactlyInAnyOrder("Slow", "Late");
  }

  @Test
  void aBrokenEditKeepsTheOldVersionAndABrokenNewRecipeFailsItsEventsAlsoAfterARestart()
      throws IOException {
    weir.edit("title", "css: 'b['", "stays at the old version");
    weir.edit("loop", "output: {topic: weir.urls}\ncss: b", "cannot be used");
    weir.start();
    weir.send("kept", "/list", "'recipe': 'title'");
    weir.send("kept", "/list", "'recipe': 'loop'");
    weir.awaitLag(0);
    assertThat(weir.json("weir.results", "kept")).singleElement().asString().contains("1.50");
    assertThat(weir.json("weir.failures", "kept"))
        .singleElement()
        .asString()
        .contains("one of Weir's own topics");

    Cluster.await(
        weir.admin
            .createTopics(List.of(new NewTopic("other-engine-admitted-changelog", 1, (short) 1)))
            .all());
    weir.edit(
        "loop",
        "output: {topic: other.results}\ncss: b",
        "cannot be used: output.topic: belongs to the Weir service named other");
    Files.delete(weir.recipes.resolve("loop.yaml"));
    Files.delete(weir.recipes.resolve("title.yaml"));
    weir.awaitLog("The recipe title is removed");
    weir.send("removed", "/list", "'recipe': 'title'");
    weir.awaitLag(0);
    assertThat(weir.json("weir.failures", "removed"))
        .singleElement()
        .asString()
        .contains("no recipe is named 'title'");
  }

  @Test
  void eventsWaitForARegistryThatIsDownAndHoldUpNoOthers() throws IOException {
    String recipe = "output: {topic: avro, key: sku, format: avro}\n" + ITEMS;
    weir.registry.stop();
    weir.edit("avro", recipe, "is not ready, so its events wait");
    weir.send("waits", "/list", "'recipe': 'avro'");
    weir.send("stopped", "/list", "'recipe': 'avro'");
    weir.send("passes", "/list", "'extract': '//b'");
    weir.start();
    weir.send(Json.object().put("cancel", "stopped"));
    weir.awaitLag(1);
    assertThat(weir.json("weir.results", "passes")).hasSize(1);
    assertThat(weir.json("weir.done", "stopped"))
        .singleElement()
        .asString()
        .contains("\"cancelled\":true");

    weir.registry.start();
    weir.awaitLag(0);
    weir.edit("avro", recipe.replace(", as: number", ""), "stays at the old version");
    weir.start();
    weir.send("old", "/list", "'recipe': 'avro'");
    weir.awaitLag(0);
    weir.edit("avro", recipe + "  text: {css: b}", "is in use");
    weir.stop();
    weir.write("avro", recipe.replace(", as: number", ""));
    assertThatThrownBy(weir::start)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("price");
    weir.write("avro", recipe + "  text: {css: b}");
    weir.registry.stop();
    weir.start();
    weir.send("added", "/list", "'recipe': 'avro'");
    weir.awaitLag(0);
    weir.registry.start();

    assertThat(weir.registry.versions("avro")).hasSize(2);
    assertThat(weir.read("avro"))
        .extracting(record -> weir.registry.decode(record.value()))
        .extracting(
            row ->
                row.get("id")
                    + " "
                    + row.get("sku")
                    + (row.hasField("text") ? " " + row.get("text") : ""))
        .containsExactlyInAnyOrder(
            "waits A", "waits B", "old A", "old B", "added A 1.50", "added B soon");
  }

  @Test
  void aTypeThatChangesOnAJsonTopicIsNamed() throws IOException {
    String recipe = "output: {topic: retyped}\n" + ITEMS;
    weir.edit("retyped", recipe, "is in use");
    weir.edit(
        "retyped", recipe.replace(", as: number", ""), "changes the type of price on retyped");
  }

  @Test
  void anEditThatWouldSpoilATopicForItsReadersIsRefused() throws IOException {
    weir.edit("spoil", "output: {topic: a.spoil}\n" + ITEMS, "is in use");
    weir.edit("spoil", "output: {topic: a.spoil, format: avro}\n" + ITEMS, "stays at the old");
    weir.awaitLog("could not decode");
    weir.edit("spoil", "output: {topic: a.spoil, key: sku}\n" + ITEMS, "stays at the old");
    weir.awaitLog("cleanup.policy=compact");
    weir.edit("clash", "output: {topic: a_spoil}\n" + ITEMS, "cannot be used");
  }

  @Test
  void aWatchFillsATopicThatWasDeletedAndATooSmallOneIsRaised() throws IOException {
    NewTopic small =
        new NewTopic("live", 2, (short) 1).configs(Map.of("max.message.bytes", "9000"));
    Cluster.await(weir.admin.createTopics(List.of(small)).all());
    weir.edit("live", "output: {topic: live, key: sku}\n" + ITEMS, "is in use");
    assertThat(Integer.parseInt(weir.setting("live", "max.message.bytes")))
        .isGreaterThan(1_000_000);
    assertThat(round("<li id=A><b>1</b><li id=B><b>2</b>")).containsExactlyInAnyOrder("A", "B");
    assertThat(round("<li id=A><b>1</b><li id=C><b>3</b>"))
        .containsExactlyInAnyOrder("A", "B", "C", "-B");

    weir.log.clear();
    Cluster.await(weir.admin.deleteTopics(List.of("live")).all());
    weir.awaitLog("The topic live");
    assertThat(round("<li id=A><b>1</b><li id=C><b>3</b>")).containsExactlyInAnyOrder("A", "C");
  }

  private List<String> round(String page) {
    weir.pages.put("/live", page);
    weir.send("live", "/live", "'recipe': 'live', 'watch': {'name': 'live'}");
    weir.awaitLag(0);
    return weir.read("live").stream()
        .map(row -> (row.value() == null ? "-" : "") + key(row))
        .toList();
  }
}
