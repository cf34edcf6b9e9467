package dev.weir.pipeline;

import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A {@link Scraper} and a site for it, which answers 404 until a test gives it pages. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class Scraping {
  private final Map<String, RawServer.Handler> routes = new ConcurrentHashMap<>();
  volatile RawServer.Handler otherwise = peer -> peer.respond(404, "");
  @TempDir Path folder;
  RawServer site;
  Scraper weir;

  @BeforeEach
  void start() throws IOException {
    site = new RawServer(p -> routes.getOrDefault(p.request().target(), otherwise).handle(p));
    weir = new Scraper(folder);
  }

  @AfterEach
  void stop() throws IOException {
    weir.close();
    site.close();
  }

  void route(String path, RawServer.Handler handler) {
    routes.put(path, handler);
  }

  void page(String path, String html) {
    route(path, peer -> peer.respond(200, html, "Content-Type: text/html; charset=utf-8"));
  }

  void xml(String path, String xml) {
    route(path, peer -> peer.respond(200, xml, "Content-Type: application/xml"));
  }

  void redirect(String path, int status, String location) {
    route(path, peer -> peer.respond(status, "", "Location: " + location));
  }

  /** The same site under another host name. */
  String on(String host, String path) {
    return "http://" + host + ":" + site.port() + path;
  }

  Scraper crawl(String path, String recipe) {
    return weir.send(site.url(path), Scraper.yaml(recipe)).finish();
  }

  List<String> requested() {
    return site.requests().stream().map(RawServer.Received::target).toList();
  }

  RawServer.Received request(String path) {
    return site.requests().stream().filter(r -> r.target().equals(path)).findFirst().orElseThrow();
  }
}
