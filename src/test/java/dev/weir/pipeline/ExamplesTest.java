package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Schemas;
import dev.weir.cli.demo.DemoSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each file in examples/ on the page that its first line names. */
class ExamplesTest {
  private static final String SITE = "http://127.0.0.1:" + DemoSite.EXAMPLES_PORT;

  record Example(String file, int results, String value) {}

  static Stream<Example> examples() {
    return Stream.of(
        new Example("api", 12, "{'title':'Emma','year':1815}"),
        new Example("authors", 6, "{'name':'Emily Brontë','age':30,'books':['Wuthering Heights']}"),
        new Example("books", 12, "{'title':'Emma','year':1815}"),
        new Example("docs", 3, "{'title':'Lending','text':'# Lending\\n\\nA member may borrow"),
        new Example("gallery", 12, ".svg','bytes':"),
        new Example(
            "table",
            12,
            "{'author':'Jane Austen','title':'Emma','price':7.25,'added':'2024-03-03'}"),
        new Example("feed", 12, "'title':'Emma'"),
        new Example("json-ld", 1, "{'title':'Frankenstein','author':'Mary Shelley','price':1299"),
        new Example("login", 1, "['Wuthering Heights','The Metamorphosis','The Trial']"),
        new Example("products", 12, "{'title':'Pride and Prejudice','price':9.99,"),
        new Example("site", 23, "{'title':'Log in | The Weir Library'}"),
        new Example("sitemap", 18, "'Jane Austen'"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void recipe(Example example, @TempDir Path folder) throws IOException {
    String text = Files.readString(Path.of("examples", example.file() + ".yaml"));
    String url = text.split(" ", 5)[3];
    Schemas.check("query", Scraper.yaml(text).toString());
    try (DemoSite site = new DemoSite(0);
        Scraper weir = new Scraper(folder)) {
      weir.obeyRobots = true;
      weir.files = folder.resolve("files");
      weir.send(url.replace(SITE, site.url()), Scraper.yaml(text)).finish();
      assertThat(weir.failures).isEmpty();
      assertThat(weir.results).noneMatch(result -> result.has("problems"));
      assertThat(weir.values())
          .hasSize(example.results())
          .anyMatch(v -> v.contains(example.value()));
    }
  }

  @Test
  void everyRecipeIsListed() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("examples"))) {
      assertThat(files.filter(Files::isRegularFile).map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrderElementsOf(examples().map(e -> e.file() + ".yaml").toList());
    }
  }

  @Test
  void join(@TempDir Path folder) throws IOException {
    String event = Files.readString(Path.of("examples/events/catalog.yaml"));
    Schemas.check("event", Scraper.yaml(event).toString());
    try (DemoSite site = new DemoSite(0);
        Scraper weir = new Scraper(folder)) {
      weir.send(event.replace(SITE, site.url())).finish();
      assertThat(weir.values()).contains("{'id':'3','name':'Erik Satie','albums':[]}");
      assertThat(weir.failures).isEmpty();
    }
  }
}
