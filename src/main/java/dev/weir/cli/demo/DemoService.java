package dev.weir.cli.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.client.Client;
import dev.weir.app.run.TemporaryFolders;
import dev.weir.app.serve.Service;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ServeSettings;
import dev.weir.cli.process.Exit;
import dev.weir.event.Json;
import dev.weir.output.terminal.Terminal;
import dev.weir.web.WebServer;
import dev.weir.web.WebSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A service with its console, on a temporary folder, that has jobs and watches on the example site.
 */
public final class DemoService {
  /** At the usual pace, so many pages keep the service busy for five minutes. */
  private static final int MANY_PAGES = 1200;

  private static final Map<String, String> RECIPES =
      Map.of(
          "book",
          """
          fields:
            title: {css: h1, required: true}
            author: {css: .author}
            year: {css: .year, as: integer}
            price: {css: .price, as: number}
          """,
          "offers",
          """
          css: .offer
          each: true
          next: {css: "a[rel=next]"}
          fields:
            title: {css: h2}
            price: {css: .price, as: number}
          """,
          "stock",
          """
          css: "#stock > li"
          each: true
          fields:
            title: {css: b}
            year: {css: .year, as: integer}
            copies: {css: .copies, as: integer}
          """);

  private DemoService() {}

  /**
   * Runs until {@code stop} is done, and then deletes all that it has stored.
   *
   * @param ready told the console's link
   */
  public static void run(
      DemoSite site, int webPort, CompletableFuture<?> stop, Consumer<String> ready)
      throws IOException {
    Path folder = TemporaryFolders.create();
    Path recipes = Files.createDirectory(folder.resolve("recipes"));
    for (Map.Entry<String, String> recipe : RECIPES.entrySet()) {
      Files.writeString(recipes.resolve(recipe.getKey() + ".yaml"), recipe.getValue());
    }
    WebSettings web = new WebSettings(WebSettings.HOST, webPort, List.of(), null, null, recipes);
    try (Service service =
            new Service(settings(folder, recipes), Terminal.STDERR, data -> {}, Exit::halt);
        WebServer server = new WebServer(web, service.cluster());
        Client client = new Client(service.cluster())) {
      service.await(
          stop,
          address -> {
            jobs(site.url()).forEach(client::send);
            ready.accept(server.link());
          });
    } finally {
      TemporaryFolders.delete(folder);
    }
  }

  /** Apart from the example site, it loads what any service would. */
  private static ServeSettings settings(Path folder, Path recipes) {
    ScrapeSettings scrape =
        new ScrapeSettings(
            ScrapeSettings.Pace.DEFAULT,
            ScrapeSettings.Limits.DEFAULT,
            new ScrapeSettings.Network(
                Map.of(),
                ScrapeSettings.Network.DEFAULT.userAgent(),
                List.of(""),
                false,
                List.of("127.0.0.1/32"),
                null,
                null,
                true),
            ScrapeSettings.Browser.DEFAULT,
            new ScrapeSettings.Folders(null, recipes, null),
            ScrapeSettings.Cache.NONE,
            null);
    return new ServeSettings(
        scrape,
        QuerySettings.NONE,
        new ClusterSettings(null, null, "weir"),
        null,
        0,
        folder,
        null,
        ServeSettings.HTTP_HOST,
        null);
  }

  private static List<List<ObjectNode>> jobs(String site) {
    List<String> paths = Library.BOOKS.stream().map(Library.Book::path).toList();
    return List.of(
        List.of(event("authors", site + "/authors").set("extract", DemoSite.authorsRecipe())),
        Stream.concat(paths.stream(), Stream.of("/books/out-of-print", "/private/notes", "/help/"))
            .map(path -> event("books", site + path).put("recipe", "book"))
            .toList(),
        List.of(watch("offers", site, "20s"), watch("stock", site, "5s")),
        IntStream.range(0, MANY_PAGES)
            .mapToObj(
                n ->
                    event(
                            "archive",
                            site
                                + (n % 40 == 39 ? "/books/lost" : paths.get(n % paths.size()))
                                + "?copy="
                                + n)
                        .put("recipe", "book")
                        .put("priority", "low"))
            .toList());
  }

  private static ObjectNode event(String id, String url) {
    return Json.object().put("id", id).put("url", url);
  }

  private static ObjectNode watch(String name, String site, String every) {
    ObjectNode event = event(name, site + "/" + name).put("recipe", name).put("priority", "high");
    event.putObject("watch").put("name", name).put("key", "title").put("every", every);
    return event;
  }
}
