package dev.weir.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A shop of three list pages, whose products have a page each and a page for their stock. */
class WatchPropertyTest {
  private static final int LISTS = 3;
  private static final String EVENT =
      """
      {'url': 'http://shop.test/list0', 'watch': {'name': 'shop', 'key': 'sku'},
       'extract': {'css': 'a.item', 'each': true, 'next': {'css': 'a.next'}, 'follow': {'fields':
         {'sku': '//h1', 'price': '//b', 'stock': {'css': 'a', 'follow': '//i'}}}}}""";

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("weir.seeds", 25));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theChangesRebuildTheSiteAndNothingThatExistsIsGone(long seed) {
    Random random = new Random(seed);
    WatchRig rig = new WatchRig(seed);
    Map<String, JsonNode> shop = new TreeMap<>();
    Map<String, JsonNode> rebuilt = new TreeMap<>();
    int checked = 0;
    for (int round = 0; round < 12; round++) {
      // The last two rounds have no faults, and agree.
      boolean calm = round >= 10;
      if (round < 11) {
        edit(shop, random);
      }
      publish(shop, rig);
      rig.failing.clear();
      List<String> paths = rig.site.keySet().stream().sorted().toList();
      for (int i = calm || random.nextBoolean() ? 0 : 1 + random.nextInt(3); i > 0; i--) {
        rig.failing.put(
            paths.get(random.nextInt(paths.size())),
            random.nextBoolean() ? Reason.CHALLENGE : Reason.HTTP_STATUS);
      }
      if (!calm && random.nextInt(4) == 0) {
        rig.send(EVENT);
      }
      rig.done.clear();
      rig.round(EVENT);

      rig.changes.forEach(change -> apply(change, rebuilt, shop));
      if (rig.done.stream()
          .anyMatch(done -> done.at("/round/outcome").asText().equals("complete"))) {
        checked++;
        assertThat(rebuilt.keySet()).isEqualTo(shop.keySet());
        shop.forEach(
            (sku, product) -> {
              assertThat(rebuilt.get(sku).get("price")).isEqualTo(product.get("price"));
              if (!rig.failing.containsKey("/stock/" + sku)) {
                assertThat(rebuilt.get(sku)).isEqualTo(product);
              }
            });
      }
      assertThat(rig.status.values())
          .singleElement()
          .extracting(WatchStatus::records)
          .isEqualTo((long) rebuilt.size());
    }
    assertThat(checked).isPositive();
    assertThat(rebuilt).isEqualTo(shop);
  }

  private static void apply(
      JsonNode change, Map<String, JsonNode> rebuilt, Map<String, JsonNode> shop) {
    String sku = change.get("key").asText();
    assertThat(change.get("before"))
        .as("%s", change)
        .isEqualTo(rebuilt.get(sku))
        .isNotEqualTo(change.get("value"));
    if (change.get("change").asText().equals("gone")) {
      assertThat(shop).doesNotContainKey(sku);
      rebuilt.remove(sku);
    } else {
      if (change.has("before") && change.at("/before/stock").isTextual()) {
        assertThat(change.at("/value/stock").isTextual()).as("%s", change).isTrue();
      }
      rebuilt.put(sku, change.get("value"));
    }
  }

  private static void edit(Map<String, JsonNode> shop, Random random) {
    int lost = random.nextInt(6) == 0 ? 80 : 10;
    shop.keySet().removeIf(sku -> random.nextInt(100) < lost);
    for (int i = random.nextInt(12); i >= 0 || shop.size() < LISTS; i--) {
      String sku = "P" + random.nextInt(30);
      shop.put(
          sku,
          Json.object()
              .put("sku", sku)
              .put("price", "" + random.nextInt(3))
              .put("stock", "" + random.nextInt(3)));
    }
  }

  private static void publish(Map<String, JsonNode> shop, WatchRig rig) {
    rig.site.clear();
    for (int list = 1; list < LISTS; list++) {
      rig.site.put("/list" + (list - 1), "<a class=next href=/list" + list + ">next</a>");
    }
    int place = 0;
    for (JsonNode product : shop.values()) {
      String sku = product.get("sku").asText();
      rig.site.merge(
          "/list" + (place++ % LISTS),
          "<a class=item href=/p/" + sku + ">item</a>",
          String::concat);
      rig.site.put(
          "/p/" + sku,
          "<h1>%s</h1><b>%s</b><a href=/stock/%s>stock</a>"
              .formatted(sku, product.get("price").asText(), sku));
      rig.site.put("/stock/" + sku, "<i>" + product.get("stock").asText() + "</i>");
    }
  }
}
