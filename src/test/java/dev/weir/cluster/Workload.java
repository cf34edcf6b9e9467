package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.cluster.Checklist.Expected;
import dev.weir.event.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The numbered events of the fault run, and the answers that they must get. */
final class Workload {
  private static final int WIDTH = 3;

  /** Over a megabyte, so that it is read while it arrives. */
  private static final int ITEMS = 4000;

  private static final int JOINED_ITEMS = 1000;

  /** Enough consecutive events to reach several hosts and every partition. */
  private static final int FEWEST = 16;

  /** Some events name these recipes, whose rows all go to one topic. */
  private static final Map<String, String> RECIPES =
      Map.of("title", "{'xpath': '//title'}", "branches", Site.BRANCHES, "items", Site.ITEMS);

  static final String ROWS = "rows";

  final Checklist checklist;
  private final Deployment weir;
  private final Site site;
  private final int partitions;
  private final int fileEvery;
  private int sent;
  private int portionEnd;

  private enum Shape {
    PAGE,
    TREE,
    BRANCHES,
    FILE,
    JOIN
  }

  /** Of every {@code fileEvery} events, one is a streamed file and one is a join. */
  Workload(Deployment weir, Site site, int partitions, int fileEvery) {
    this.weir = weir;
    this.site = site;
    this.partitions = partitions;
    this.fileEvery = fileEvery;
    checklist = new Checklist(partitions, this::expected);
  }

  static Path writeRecipes(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (Map.Entry<String, String> recipe : RECIPES.entrySet()) {
      ObjectNode source = (ObjectNode) Deployment.json(recipe.getValue());
      source.putObject("output").put("topic", ROWS);
      Files.writeString(folder.resolve(recipe.getKey() + ".json"), source.toString());
    }
    return folder;
  }

  int sent() {
    return sent;
  }

  /** Sends most of the events below this number, and keeps a quarter for {@link #sendMore}. */
  void beginPortion(int end) {
    portionEnd = end;
    sendUpTo(end - (end - sent) / 4);
  }

  /** Sends half of what is left of the portion, for a fault that needs new events. */
  void sendMore() {
    sendUpTo(sent + Math.max(FEWEST, (portionEnd - sent) / 2));
  }

  void endPortion() {
    sendUpTo(portionEnd);
  }

  /** The number of the next event that is a single page, whose path is {@code /page/NUMBER}. */
  int nextPage() {
    return IntStream.iterate(sent, n -> n + 1)
        .filter(n -> shape(n) == Shape.PAGE)
        .findFirst()
        .orElseThrow();
  }

  /** Sends the events below this number, with all their single pages on one host. */
  void sendToHost(int host, int end) {
    send(end, n -> host);
  }

  private void sendUpTo(int end) {
    send(end, n -> n / partitions);
  }

  private void send(int end, IntUnaryOperator hostOfPage) {
    weir.send(
        IntStream.range(sent, end)
            .mapToObj(
                n -> weir.record(n % partitions, ("" + n).getBytes(UTF_8), event(n, hostOfPage)))
            .toList());
    sent = Math.max(sent, end);
    checklist.expectUpTo(sent);
  }

  /** With primes as the moduli, every shape falls on every partition. */
  private Shape shape(int n) {
    if (n % fileEvery == fileEvery / 3) {
      return Shape.FILE;
    }
    if (n % fileEvery == fileEvery * 2 / 3) {
      return Shape.JOIN;
    }
    return n % 101 == 1 ? Shape.TREE : n % 101 == 2 ? Shape.BRANCHES : Shape.PAGE;
  }

  private String event(int n, IntUnaryOperator hostOfPage) {
    return switch (shape(n)) {
      case PAGE -> {
        String url = site.url(hostOfPage.applyAsInt(n), "/page/" + n);
        yield n % 3 == 0 ? named(url, "title") : url;
      }
      case TREE -> Deployment.event("" + n, tree(n), Site.TREE).toString();
      case BRANCHES -> named(tree(n), "branches");
      case FILE -> named(site.url(n, "/items/" + n + "/" + ITEMS), "items");
      case JOIN -> site.join("" + n, JOINED_ITEMS).toString();
    };
  }

  private String tree(int n) {
    return site.url(n, "/tree/" + n + "/" + WIDTH + "/2");
  }

  private static String named(String url, String recipe) {
    return Json.object().put("url", url).put("recipe", recipe).toString();
  }

  Expected expected(int n) {
    String id = "" + n;
    return switch (shape(n)) {
      case PAGE -> new Expected(List.<JsonNode>of(TextNode.valueOf(id)), false);
      case TREE -> new Expected(List.<JsonNode>of(Site.tree(id, WIDTH)), false);
      case BRANCHES -> new Expected(Site.tree(id, WIDTH).valueStream().toList(), true);
      case FILE -> new Expected(Site.items(id, ITEMS), true);
      case JOIN -> new Expected(Site.joined(id, JOINED_ITEMS), true);
    };
  }
}
