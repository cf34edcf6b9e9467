package dev.weir.stage.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Reason;
import dev.weir.event.answer.RoundSummary.Outcome;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Watches a {@link Shop} through edits and faults, and never sees a change that it did not make.
 */
class WatchPropertyTest {
  private static final int ROUNDS = 16;
  private static final int CALM_ROUNDS = 3;
  private static final String EVENT =
      """
      {'url': 'http://shop.test/list0', 'watch': {'name': 'shop', 'key': 'sku'}, 'recipe': 'shop'}""";
  private static final String RECIPE =
      """
      {'output': {'topic': 'shop', 'key': 'sku'},
       'css': 'a.item', 'each': true, 'next': {'css': 'a.next'}, 'follow': {'fields':
         {'sku': '//h1', 'price': '//b', 'stock': {'css': 'a.stock', 'follow': '//i'},
          'colours': {'css': 'a.colour', 'all': true, 'follow': '//i'}}}}""";

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("weir.seeds", 25));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theChangesRebuildTheSiteAndEachIsOneThatTheSiteMade(long seed) {
    Random random = new Random(seed);
    WatchRig rig = new WatchRig(seed);
    rig.recipe("shop", RECIPE, "1");
    Shop shop = new Shop(rig, random);
    Map<String, JsonNode> rebuilt = new TreeMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      boolean calm = round == 0 || round >= ROUNDS - CALM_ROUNDS;
      if (round <= ROUNDS - CALM_ROUNDS) {
        shop.edit(calm);
      }
      shop.repair();
      boolean troubled = !calm && trouble(shop, rig, random);
      if (!calm && random.nextInt(4) == 0) {
        rig.send(EVENT);
      }
      rig.round(EVENT);

      rig.changes.forEach(change -> apply(change, rebuilt, shop));
      assertThat(products(rig.rows.values())).isEqualTo(rebuilt);
      assertThat(rig.rowLog).hasSameSizeAs(rig.changes);
      rig.rowLog.clear();
      if (!troubled) {
        assertThat(rebuilt).containsAllEntriesOf(shop.products());
        // A list that has lost pages and ends on a full one looks cut short.
        assertThat(rig.last().outcome() != Outcome.INCOMPLETE || shop.endsOnAFullPage()).isTrue();
      }
      if (!troubled && rig.last().outcome() == Outcome.COMPLETE) {
        assertThat(rebuilt).isEqualTo(shop.products());
      }
      assertThat(rig.status.values())
          .singleElement()
          .extracting(WatchStatus::records)
          .isEqualTo((long) rebuilt.size());
    }
    assertThat(rebuilt).isEqualTo(shop.products());
  }

  private static Map<String, JsonNode> products(Collection<JsonNode> rows) {
    return rows.stream()
        .collect(
            Collectors.toMap(
                row -> row.get("sku").asText(),
                row -> row.<ObjectNode>deepCopy().retain("sku", "price", "stock", "colours")));
  }

  private static boolean trouble(Shop shop, WatchRig rig, Random random) {
    List<String> paths = rig.site.keySet().stream().sorted().toList();
    String list = "/list" + random.nextInt(shop.pages());
    switch (random.nextInt(12)) {
      case 0, 1, 2 -> {
        for (int i = random.nextInt(6); i >= 0; i--) {
          rig.failing.put(
              paths.get(random.nextInt(paths.size())),
              random.nextBoolean() ? Reason.CHALLENGE : Reason.HTTP_STATUS);
        }
      }
      case 3 -> rig.site.put(random.nextBoolean() ? list : "/list0", "<p>Back soon");
      case 4 -> rig.site.remove(list);
      case 5 -> {
        rig.site.compute(list, (path, page) -> page.replaceFirst("<a class=item.*?</a>", "<p>"));
        rig.doubted.add(list);
      }
      case 6 -> rig.redirects.put(list.equals("/list0") ? "/list1" : list, "http://status.test/");
      case 7 ->
          rig.site.replaceAll((path, page) -> page.replace("b>", "em>").replace("=stock", "=x"));
      case 8, 9 -> shop.sellOneDuringTheRound();
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void apply(JsonNode change, Map<String, JsonNode> rebuilt, Shop shop) {
    String sku = change.get("key").asText();
    JsonNode before = change.get("before");
    assertThat(before)
        .as("%s", change)
        .isEqualTo(rebuilt.get(sku))
        .isNotEqualTo(change.get("value"));
    if (change.get("change").asText().equals("gone")) {
      assertThat(shop.products()).doesNotContainKey(sku);
      rebuilt.remove(sku);
      return;
    }
    for (JsonNode name : change.path("fields")) {
      JsonNode now = change.get("value").get(name.asText());
      JsonNode real = shop.latest(sku).get(name.asText());
      assertThat(now.isArray() ? now.size() : now)
          .as("%s", change)
          .isEqualTo(real.isArray() ? real.size() : real);
      for (int i = 0; i < now.size(); i++) {
        // Only a colour whose page has never loaded stays null, and then a problem says so.
        assertThat(now.get(i).isNull() ? change.has("problems") : now.get(i).equals(real.get(i)))
            .as("%s", change)
            .isTrue();
      }
    }
    rebuilt.put(sku, change.get("value"));
  }
}
