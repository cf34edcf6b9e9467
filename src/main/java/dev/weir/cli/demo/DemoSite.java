package dev.weir.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small site about authors and their books, served on loopback until it is closed. */
public final class DemoSite implements AutoCloseable {
  /** The port that the recipes under examples/ name. */
  public static final int EXAMPLES_PORT = 8765;

  private static final int MAX_FORM = 8192;

  private final DemoLogin login = new DemoLogin();
  private final ChangingPages changing = new ChangingPages();
  private final HttpServer server;
  private final ExecutorService workers = Executors.newFixedThreadPool(8);

  /**
   * Starts serving; port 0 takes a free one.
   *
   * @throws InputException if the port cannot be had
   */
  public DemoSite(int port) {
    // Otherwise each response waits 40 ms for an ACK. The JDK reads this at its first server.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 1024);
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          "cannot serve the example site on port %s: %s; choose another port"
              .formatted(port, e.getMessage()));
    }
    server.createContext("/", this::handle);
    server.setExecutor(workers);
    server.start();
  }

  /** The query in examples/authors.yaml, which is for the page /authors. */
  public static JsonNode authorsRecipe() {
    try (InputStream in = requireNonNull(DemoSite.class.getResourceAsStream("authors.yaml"))) {
      return RecipeFile.read(in, "authors.yaml");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Such as {@code http://127.0.0.1:8765}, with no slash at the end. */
  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      DemoResponse response;
      try {
        response = route(exchange);
      } catch (IllegalArgumentException e) {
        response = DemoResponse.page(400, "Bad request", "<p>A parameter is malformed.</p>");
      }
      response.headers().forEach(exchange.getResponseHeaders()::set);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(response.status(), head ? -1 : response.body().length);
      if (!head) {
        exchange.getResponseBody().write(response.body());
      }
    }
  }

  private DemoResponse route(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    Map<String, String> query = parameters(exchange.getRequestURI().getRawQuery());
    int page = Integer.parseInt(query.getOrDefault("page", "1"));
    String cookieHeader = exchange.getRequestHeaders().getFirst("Cookie");
    List<String> cookies = cookieHeader == null ? List.of() : List.of(cookieHeader.split("; *"));
    return switch (path) {
      case "/" -> DemoPages.home();
      case "/authors" -> DemoPages.authors(page);
      case "/shop" -> DemoPages.shop(page);
      case "/help/", "/help/lending", "/help/api" -> DemoExtras.help(path);
      case Rehearsal.PATH -> Rehearsal.page();
      case "/catalogue" -> DemoExtras.catalogue();
      case "/offers" -> changing.offers(page);
      case "/offers.css" -> DemoResponse.of("text/css", ChangingPages.STYLE);
      case "/stock" -> changing.stock();
      case "/covers" -> DemoExtras.gallery();
      case "/cover.svg" -> DemoExtras.cover(page);
      case "/robots.txt" ->
          DemoResponse.of(
              "text/plain",
              "User-agent: *\nDisallow: /private/\nSitemap: " + url() + "/sitemap.xml\n");
      case "/private/notes" ->
          DemoResponse.page(200, "Notes", "<p>robots.txt asks crawlers to stay out.</p>");
      case "/sitemap.xml" -> Feeds.sitemapIndex(url());
      case "/sitemap-authors.xml" ->
          Feeds.sitemap(url(), Library.AUTHORS.stream().map(Library.Author::path));
      case "/sitemap-books.xml" ->
          Feeds.sitemap(url(), Library.BOOKS.stream().map(Library.Book::path));
      case "/feed.xml" -> Feeds.rss(url());
      case "/api/books" -> Feeds.api(query.get("cursor"));
      case "/artists.xml.gz" -> Feeds.artists();
      case "/albums.xml" -> Feeds.albums();
      case "/login" ->
          exchange.getRequestMethod().equals("POST")
              ? login.submit(
                  parameters(new String(exchange.getRequestBody().readNBytes(MAX_FORM), UTF_8)),
                  cookies)
              : login.form();
      case "/shelf" -> login.shelf(cookies);
      default ->
          Stream.concat(
                  Library.AUTHORS.stream()
                      .filter(a -> a.path().equals(path))
                      .map(DemoPages::author),
                  Library.BOOKS.stream().filter(b -> b.path().equals(path)).map(DemoPages::book))
              .findFirst()
              .orElseGet(DemoResponse::notFound);
    };
  }

  private static Map<String, String> parameters(@Nullable String encoded) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : (encoded == null ? "" : encoded).split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        parameters.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
      }
    }
    return parameters;
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }
}
