package dev.weir.app.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MendTest extends Learning {
  private static final String RECIPE =
      "# Lamps\r\nfields:\r\n  name: //h1\r\n  price: {css: '.price', as: number}  # gross\r\n";
  private static final String OLD = product("Lamp", "24.50");
  private static final String NEW = redesigned("Lamp", "24.50");

  private void assertMended(Proposal proposal, String page) throws IOException {
    assertThat(proposal.complete()).as(proposal.notes().toString()).isTrue();
    assertThat(proposal.text())
        .startsWith("# Lamps\r\nfields:\r\n  name: //h1\r\n")
        .endsWith("as: number}  # gross\r\n");
    assertThat(values(proposal.text(), page)).containsExactly("{'name':'Lamp','price':24.5}");
  }

  @Test
  void aSavedCopyShowsWhatToMendAndTheRecipesFileStaysAsItIs() throws IOException {
    String recipe = file("r.yaml", RECIPE);

    assertMended(repair(recipe, page("/", NEW), file("old.html", OLD)), site.url("/"));
    assertThat(Files.readString(Path.of(recipe))).isEqualTo(RECIPE);
  }

  @Test
  void soDoEarlierResults() throws IOException {
    String recipe = file("r.yaml", RECIPE);
    String url = page("/", NEW);
    String line = "{\"url\": \"" + url + "\", \"value\": {\"name\": \"Lamp\", \"price\": 24.5}}\n";

    assertMended(repair(recipe, url, file("old.json", line)), url);
    assertMended(
        repair(
            recipe,
            url,
            file("old.csv", "id,url,name,price,problems\n1," + url + ",Lamp,24.50,\n")),
        url);
  }

  @Test
  void aSavedPageOfJsonIsNotTakenForResults() throws IOException {
    String recipe = file("r.yaml", "fields: {size: {jsonpath: $.value.cm}}");
    String page =
        file("new.json", "{\"url\": \"https://example.org/\", \"value\": {\"width\": 431}}");
    String old = file("old.json", "{\"url\": \"https://example.org/\", \"value\": {\"cm\": 431}}");

    assertThat(values(repair(recipe, page, old).text(), page)).containsExactly("{'size':431}");
  }

  @Test
  void whatIsNeitherPageNorResultsIsRefused() throws IOException {
    String recipe = file("r.yaml", RECIPE);
    String page = file("new.html", NEW);

    assertThatThrownBy(() -> repair(recipe, page, file("map.json", "{\"a\": 1}")))
        .hasMessageContaining("is neither an earlier copy of this page nor results");
    assertThatThrownBy(() -> repair(recipe, page, file("cut.jsonl", "{\"url\": ")))
        .hasMessageContaining("cut.jsonl:1");
    assertThatThrownBy(() -> repair(recipe, page, null)).hasMessageContaining("add --before");
  }

  @Test
  void theRecipeIsReplacedInItsOwnEncoding() throws IOException {
    output =
        Files.writeString(folder.resolve("r.yaml"), "\uFEFF" + RECIPE, StandardCharsets.UTF_16LE);

    repair(output.toString(), file("new.html", NEW), file("old.html", OLD));

    assertThat(Files.readString(output, StandardCharsets.UTF_16LE))
        .startsWith("\uFEFF# Lamps")
        .contains(".amount")
        .doesNotContain(".price");
  }

  @Test
  void thePageIsLoadedAsTheRecipeSaysAndNoLinkIsFollowed() throws IOException {
    String recipe =
        file(
            "r.yaml",
            "{accept: [404], charset: koi8-r, fields: {name: {css: .name, required: true}, more: {css: a, follow: //h1}}}");
    String html = "<meta charset=utf-8><h1 class=title>Лампа</h1><a href=/more>More</a>";
    Charset koi8 = Charset.forName("KOI8-R");
    routes.put("/", peer -> peer.respond(404, html.getBytes(koi8), "Content-Type: text/html"));
    Path old = Files.writeString(folder.resolve("old.html"), html.replace("title", "name"), koi8);

    Proposal mended = repair(recipe, site.url("/"), old.toString());

    assertThat(mended.text()).doesNotContain(".name");
    assertThat(mended.notes()).anyMatch(note -> note.contains("Лампа"));
    assertThat(requested()).containsExactly("/robots.txt", "/");
  }

  @Test
  void theCacheHasTheCopyFromBeforeAnyNumberOfBrokenRounds() throws IOException {
    useCache(false);
    values(RECIPE, page("/", OLD));
    values(RECIPE, page("/", NEW + "<!-- 1 -->"));
    values(RECIPE, page("/", NEW + "<!-- 2 -->"));

    assertMended(repair(file("r.yaml", RECIPE), site.url("/"), null), site.url("/"));
  }

  @Test
  void aRepairThatMeetsTheRedesignFirstCanBeRepeated() throws IOException {
    useCache(false);
    String recipe = file("r.yaml", RECIPE);
    assertThatThrownBy(() -> repair(recipe, site.url("/"), null))
        .hasMessageContaining("has no copy of this page");
    values(RECIPE, page("/", OLD));
    repair(recipe, page("/", NEW), null);
    useCache(true);

    assertMended(repair(recipe, site.url("/"), null), site.url("/"));
  }

  @Test
  void neitherALearnNorAnotherRecipesRepairCostsTheGoodCopy() throws IOException {
    useCache(false);
    values(RECIPE, page("/", OLD));
    learn(page("/", NEW), "name=Lamp");
    repair(file("other.yaml", "fields: {name: //h1}"), site.url("/"), null);

    assertMended(repair(file("r.yaml", RECIPE), site.url("/"), null), site.url("/"));
  }
}
