package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.weir.event.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A web site on several loopback addresses, each a host of its own to Weir.
 *
 * <ul>
 *   <li>{@code /page/NAME}: a page with that title
 *   <li>{@code /large/KILOBYTES}: a page with a title of that size
 *   <li>{@code /tree/NAME/WIDTH/DEPTH}: a page that links to WIDTH pages on other hosts, DEPTH deep
 *   <li>{@code /items/NAME/COUNT}: an XML file of about 350 bytes an item, sent in pieces
 * </ul>
 */
final class Site implements AutoCloseable {
  static final String ITEMS =
      "{'xpath': '//item', 'each': true, 'fields': {'n': 'number(@n)', 'name': 'name'}}";

  /** Follows the links of a tree two deep, into one value. */
  static final String TREE =
      "{'css': 'a', 'all': true, 'follow': {'fields': {'name': '//title',"
          + " 'below': {'css': 'a', 'all': true, 'follow': '//title'}}}}";

  /** The same pages, with one result for each link of the first. */
  static final String BRANCHES = TREE.replaceFirst("'all'", "'each'");

  private static final int PIECE = 100;

  private final List<SiteHost> hosts = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Gate> gates = new CopyOnWriteArrayList<>();
  private final Map<String, String> editions = new ConcurrentHashMap<>();
  private final Map<String, AtomicInteger> requests = new ConcurrentHashMap<>();

  /** Paths that answer 404. */
  final Set<String> broken = ConcurrentHashMap.newKeySet();

  private final AtomicInteger peak = new AtomicInteger();
  private final Duration latency;
  private final boolean counting;

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Holds back matching pages, and the last quarter of matching XML files, until it opens. */
  static final class Gate {
    private final IntPredicate hosts;
    private final Pattern pattern;
    private final CountDownLatch open = new CountDownLatch(1);
    private final AtomicInteger arrived = new AtomicInteger();

    private Gate(IntPredicate hosts, String pattern) {
      this.hosts = hosts;
      this.pattern = Pattern.compile(pattern);
    }

    int arrivals() {
      return arrived.get();
    }

    void awaitArrivals(int count) {
      eventually().untilAsserted(() -> assertThat(arrived).hasValueGreaterThanOrEqualTo(count));
    }

    void open() {
      open.countDown();
    }
  }

  Site(int hosts) {
    this(hosts, Duration.ZERO);
  }

  /** The latency comes before each response, and before each piece of a file. */
  Site(int hosts, Duration latency) {
    this(hosts, latency, true, host -> false);
  }

  private Site(int count, Duration latency, boolean counting, IntPredicate http2) {
    this.latency = latency;
    this.counting = counting;
    for (int i = 0; i < count; i++) {
      int host = i;
      AtomicInteger waiting = new AtomicInteger();
      try {
        hosts.add(
            new SiteHost(
                "127.0.0." + (i + 1),
                http2.test(i),
                exchange -> serve(exchange, host, waiting),
                threads));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /**
   * A site for millions of pages. It keeps no count for each path, so has no {@link #requests}.
   * Every second host speaks HTTP/2.
   */
  static Site uncounted(int hosts, Duration latency) {
    return new Site(hosts, latency, false, host -> host % 2 == 1);
  }

  /** Any number names a host, as the numbers wrap around. */
  SiteHost host(int host) {
    return hosts.get(Math.floorMod(host, hosts.size()));
  }

  String url(int host, String path) {
    return host(host).origin() + path;
  }

  /** The pattern is a regular expression for whole paths. */
  Gate hold(String pattern) {
    return add(new Gate(host -> true, pattern));
  }

  /** Holds back the matching paths of one host only. */
  Gate hold(int host, String pattern) {
    int only = Math.floorMod(host, hosts.size());
    return add(new Gate(asked -> asked == only, pattern));
  }

  private Gate add(Gate gate) {
    gates.add(gate);
    return gate;
  }

  /** From now on the file's items have other names, of the same length. */
  void change(String name) {
    editions.put(name, name.toUpperCase(Locale.ROOT));
  }

  int requests(String path) {
    assertThat(counting).as("this site counts requests").isTrue();
    return requests.getOrDefault(path, new AtomicInteger()).get();
  }

  /** The most requests that ever waited for their response at one host. */
  int peak() {
    return peak.get();
  }

  /** What {@link #TREE} gives. */
  static ArrayNode tree(String name, int width) {
    ArrayNode branches = Json.MAPPER.createArrayNode();
    for (int i = 0; i < width; i++) {
      ArrayNode below = branches.addObject().put("name", name + "." + i).putArray("below");
      for (int j = 0; j < width; j++) {
        below.add(name + "." + i + "." + j);
      }
    }
    return branches;
  }

  /** What {@link #ITEMS} gives. */
  static List<JsonNode> items(String name, int count) {
    return IntStream.range(0, count)
        .<JsonNode>mapToObj(n -> Json.object().put("n", n).put("name", name + "-" + n))
        .toList();
  }

  /** An event that joins the files NAME and NAME-parts, of this many items each. */
  ObjectNode join(String name, int count) {
    ObjectNode event = Deployment.event(name, url(0, "/items/" + name + "/" + count), ITEMS);
    ObjectNode parts = event.put("joinKey", "n").putObject("join").putObject("parts");
    parts.put("url", url(3, "/items/" + name + "-parts/" + count)).put("joinKey", "n");
    parts.set("extract", json(ITEMS));
    return event;
  }

  /** What {@link #join} gives. */
  static List<JsonNode> joined(String name, int count) {
    List<JsonNode> items = items(name, count);
    List<JsonNode> parts = items(name + "-parts", count);
    for (int n = 0; n < count; n++) {
      items.get(n).withArrayProperty("parts").add(parts.get(n));
    }
    return items;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    hosts.forEach(SiteHost::close);
  }

  private void serve(HttpExchange exchange, int host, AtomicInteger waiting) throws IOException {
    String path = exchange.getRequestURI().getPath();
    List<String> parts = List.of(path.substring(1).split("/", -1));
    if (counting) {
      requests.computeIfAbsent(path, p -> new AtomicInteger()).incrementAndGet();
    }
    peak.accumulateAndGet(waiting.incrementAndGet(), Math::max);
    try (exchange) {
      try {
        Thread.sleep(latency.toMillis());
        if (!parts.get(0).equals("items")) {
          pass(host, path);
        }
      } finally {
        waiting.decrementAndGet();
      }
      if (host(host).badGateway()) {
        exchange.sendResponseHeaders(502, -1);
        return;
      }
      switch (broken.contains(path) ? "" : parts.get(0)) {
        case "page" -> page(exchange, parts.get(1), "");
        case "large" -> large(exchange, Integer.parseInt(parts.get(1)));
        case "tree" -> page(exchange, parts.get(1), links(parts));
        case "items" -> file(exchange, host, path, parts.get(1), Integer.parseInt(parts.get(2)));
        default -> exchange.sendResponseHeaders(404, -1);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void pass(int host, String path) throws InterruptedException {
    for (Gate gate : gates) {
      if (gate.hosts.test(host) && gate.pattern.matcher(path).matches()) {
        gate.arrived.incrementAndGet();
        gate.open.await();
      }
    }
  }

  private String links(List<String> parts) {
    int width = Integer.parseInt(parts.get(2));
    int depth = Integer.parseInt(parts.get(3));
    return IntStream.range(0, depth == 0 ? 0 : width)
        .mapToObj(i -> "/tree/%s.%d/%d/%d".formatted(parts.get(1), i, width, depth - 1))
        .map(path -> "<a href='" + url(path.hashCode(), path) + "'>on</a>")
        .collect(Collectors.joining());
  }

  private static void page(HttpExchange exchange, String title, String body) throws IOException {
    byte[] bytes = ("<title>" + title + "</title>" + body).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "text/html");
    exchange.sendResponseHeaders(200, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  private static void large(HttpExchange exchange, int kilobytes) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/html");
    exchange.sendResponseHeaders(200, 0);
    byte[] kilobyte = "x".repeat(1024).getBytes(UTF_8);
    exchange.getResponseBody().write("<title>".getBytes(UTF_8));
    for (int i = 0; i < kilobytes; i++) {
      exchange.getResponseBody().write(kilobyte);
    }
  }

  private void file(HttpExchange exchange, int host, String path, String name, int count)
      throws IOException, InterruptedException {
    String edition = editions.getOrDefault(name, name);
    String filler = "<note>" + "-".repeat(290) + "</note>";
    exchange.getResponseHeaders().set("Content-Type", "application/xml");
    exchange.sendResponseHeaders(200, 0);
    OutputStream out = exchange.getResponseBody();
    out.write("<items>".getBytes(UTF_8));
    for (int n = 0; n < count; n++) {
      if (n == count * 3 / 4) {
        out.flush();
        pass(host, path);
      } else if (n % PIECE == 0) {
        Thread.sleep(latency.toMillis());
      }
      String item = "<item n='" + n + "'><name>" + edition + "-" + n + "</name>" + filler;
      out.write((item + "</item>").getBytes(UTF_8));
    }
    out.write("</items>".getBytes(UTF_8));
  }
}
