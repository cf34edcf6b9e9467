package dev.weir.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.input.settings.RecipeFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DemoSiteTest {
  private static DemoSite site;

  @BeforeAll
  static void start() {
    site = new DemoSite(0);
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  private static Document get(String path) throws IOException {
    return Jsoup.connect(path.startsWith("/") ? site.url() + path : path)
        .ignoreContentType(true)
        .get();
  }

  @Test
  void linksLeadFromTheListToEveryBook() throws IOException {
    Document first = get("/authors");
    Document second = get(first.expectFirst("a[rel=next]").absUrl("href"));
    assertThat(first.select("#authors a")).hasSize(4);
    assertThat(second.select("a[rel=next]")).isEmpty();
    Document twain = get(second.expectFirst("#authors a").absUrl("href"));
    assertThat(twain.select("#author-data .age").text()).isEqualTo("74");
    assertThat(get(twain.expectFirst("a.book").absUrl("href")).select("h1").text())
        .isEqualTo("The Adventures of Tom Sawyer");
  }

  @Test
  void theShopAndTheApiEnd() throws IOException {
    assertThat(get("/shop?page=3").select(".product")).hasSize(2);
    assertThat(get("/shop?page=4").select(".product")).isEmpty();
    List<String> titles = new ArrayList<>();
    for (String query = ""; query != null; ) {
      JsonNode answer = Json.read(get("/api/books" + query).text());
      titles.addAll(answer.findValuesAsText("title"));
      query = answer.path("next").isNull() ? null : "?cursor=" + answer.path("next").asText();
    }
    assertThat(titles).hasSize(12).doesNotHaveDuplicates();
  }

  @Test
  void theShelfNeedsTheTokenAndItsCookie() throws IOException {
    var browser = Jsoup.newSession().ignoreHttpErrors(true);
    String login = site.url() + "/login";
    String token = browser.newRequest(login).get().expectFirst("[name=token]").val();
    Map<String, String> form = Map.of("user", "reader", "password", "bookworm", "token", token);
    assertThat(Jsoup.connect(login).ignoreHttpErrors(true).data(form).post().select("h1").text())
        .isEqualTo("Not logged in");
    assertThat(browser.newRequest(login).data(form).post().select("#shelf li")).hasSize(3);
  }

  @Test
  void everyExampleNamesItselfAndAPageThatExists() throws IOException {
    Map<String, RecipeFolder.State> recipes = new RecipeFolder(Path.of("examples")).states();
    assertThat(recipes.get("authors").require().query().text())
        .isEqualTo(DemoSite.authorsRecipe().toString());
    for (String name : recipes.keySet()) {
      String path = "examples/" + name + ".yaml";
      Matcher command =
          Pattern.compile(
                  "# weir run http://127.0.0.1:"
                      + DemoSite.EXAMPLES_PORT
                      + "(\\S+) --recipe "
                      + path)
              .matcher(Files.readString(Path.of(path)));
      assertThat(command.lookingAt()).as(path).isTrue();
      assertThat(get(command.group(1)).text()).isNotEmpty();
    }
  }
}
