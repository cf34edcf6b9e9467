package dev.weir.stage.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * A paged list of products, which have a page each, and pages for their stock and their colours.
 */
final class Shop {
  private static final int PAGE_SIZE = 4;
  private static final int FEWEST = PAGE_SIZE + 2;

  private final WatchRig rig;
  private final Random random;
  private final Map<String, JsonNode> latest = new HashMap<>();
  private final List<String> order = new ArrayList<>();

  /** No second look can tell an item that slips again from one that is gone. */
  private final Set<String> slipped = new HashSet<>();

  Shop(WatchRig rig, Random random) {
    this.rig = rig;
    this.random = random;
  }

  /** What is on sale. */
  Map<String, JsonNode> products() {
    Map<String, JsonNode> products = new TreeMap<>();
    order.forEach(sku -> products.put(sku, latest.get(sku)));
    return products;
  }

  /** The product as it is, or was when it was sold. */
  JsonNode latest(String sku) {
    return latest.get(sku);
  }

  int pages() {
    return (order.size() + PAGE_SIZE - 1) / PAGE_SIZE;
  }

  boolean endsOnAFullPage() {
    return order.size() % PAGE_SIZE == 0;
  }

  /** Sells, adds, changes and reorders. A product that has gone never comes back. */
  void edit(boolean endShort) {
    int lost = random.nextInt(6) == 0 ? 80 : 10;
    order.removeIf(sku -> random.nextInt(100) < lost);
    for (int i = random.nextInt(12);
        i >= 0 || order.size() < FEWEST || (endShort && endsOnAFullPage());
        i--) {
      boolean added = order.isEmpty() || random.nextBoolean();
      String sku = added ? "P" + latest.size() : order.get(random.nextInt(order.size()));
      ObjectNode product =
          Json.object()
              .put("sku", sku)
              .put("price", "" + random.nextInt(3))
              .put("stock", "" + random.nextInt(3));
      List<String> colours = new ArrayList<>(List.of("red", "green", "blue", "grey"));
      Collections.shuffle(colours, random);
      colours.subList(0, 2 + random.nextInt(2)).forEach(product.putArray("colours")::add);
      latest.put(sku, product);
      if (added) {
        order.add(sku);
      }
    }
    Collections.shuffle(order, random);
  }

  /** Serves the shop as it is, with no fault. */
  void repair() {
    rig.site.clear();
    rig.failing.clear();
    rig.doubted.clear();
    rig.redirects.clear();
    rig.afterLoad = path -> {};
    publishLists();
    for (String sku : order) {
      JsonNode product = latest.get(sku);
      String page =
          "<h1>%s</h1><b>%s</b><a class=stock href=/stock/%s>stock</a>"
              .formatted(sku, product.get("price").asText(), sku);
      rig.site.put("/p/" + sku, page);
      rig.site.put("/stock/" + sku, "<i>" + product.get("stock").asText() + "</i>");
      for (JsonNode colour : product.get("colours")) {
        String name = colour.asText();
        rig.site.merge("/p/" + sku, "<a class=colour href=/" + name + "></a>", String::concat);
        rig.site.put("/" + name, "<i>" + name + "</i>");
      }
    }
  }

  /** Once the first page has been read, its first product goes, and all others move up. */
  void sellOneDuringTheRound() {
    if (slipped.add(order.get(PAGE_SIZE))) {
      rig.afterLoad =
          path -> {
            order.remove(0);
            publishLists();
            rig.afterLoad = later -> {};
          };
    }
  }

  private void publishLists() {
    rig.site.keySet().removeIf(path -> path.startsWith("/list"));
    for (int page = 1; page < pages(); page++) {
      rig.site.put("/list" + (page - 1), "<a class=next href=/list" + page + ">next</a>");
    }
    for (int i = 0; i < order.size(); i++) {
      String item = "<a class=item href=/p/" + order.get(i) + ">item</a>";
      rig.site.merge("/list" + i / PAGE_SIZE, item, String::concat);
    }
  }
}
