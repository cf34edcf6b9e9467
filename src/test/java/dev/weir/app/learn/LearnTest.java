package dev.weir.app.learn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import dev.weir.url.Url;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class LearnTest extends Learning {
  private static final String LAMP = product("Lamp", "24.50");
  private static final String DESK = product("Desk", "99.00");

  @Test
  void aRecipeFromOnePageWorksOnAnother() throws IOException {
    Proposal learned = learn(page("/1", LAMP), "name=Lamp", "price=24.50");

    assertThat(learned.complete()).isTrue();
    assertThat(requested()).containsExactly("/robots.txt", "/1");
    assertThat(values(learned.text(), page("/2", DESK)))
        .containsExactly("{'name':'Desk','price':99}");
  }

  @Test
  void aRepeatedNameAsksForAListAndAValueMayHoldAnEqualsSign() throws IOException {
    String url = page("/", "<h1>a=b</h1><ul><li class=tag>red<li class=tag>big</ul>");

    assertThat(values(learn(url, "law=a=b", "tags=red", "tags=big").text(), url))
        .containsExactly("{'law':'a=b','tags':['red','big']}");
  }

  @Test
  void aSavedPageMayBeGzippedAndCausesNoRequest() throws IOException {
    Path saved = folder.resolve("lamp.html.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(saved))) {
      out.write("<a class=more href=/more>More</a>".getBytes(UTF_8));
    }
    baseUrl = Url.parse(site.url("/lamp"));

    assertThat(learn(saved.toString(), "link=" + site.url("/more")).text()).contains("as: link");
    assertThat(requested()).isEmpty();
  }

  @Test
  void examplesNameSavedPagesBesideThemOrURLs() throws IOException {
    file("lamp.html", LAMP);
    String examples =
        file(
            "examples.jsonl",
            """
            {"url": "lamp.html", "value": {"name": "Lamp", "price": 24.5}}
            {"url": "%s", "reason": "timeout", "message": "a failure of a run"}
            {"url": "%s", "value": {"name": "Desk", "price": 99}}
            """
                .formatted(site.url("/3"), page("/2", DESK)));

    Proposal learned = learnFrom(examples);

    assertThat(learned.complete()).isTrue();
    assertThat(learned.text()).contains("name:", "as: number");
  }

  @Test
  void weirsOwnColumnsAndEmptyCellsAreNoExamples() throws IOException {
    Path table = folder.resolve("results.csv");
    String rows =
        "id;url;keep.shop;name;value.id;problems\r\n1;%s;a;Lamp;;\r\n2;%s;b;'=Desk;D-7;\r\n";
    String desk = page("/2", product("=Desk", "9") + "<p class=sku>D-7");
    Files.writeString(table, rows.formatted(page("/1", LAMP), desk), StandardCharsets.UTF_16);

    assertThat(values(learnFrom(table.toString()).text(), desk))
        .containsExactly("{'name':'=Desk','id':'D-7'}");
  }

  @Test
  void aPageThatFailsSaysWhyAndTheOthersStillTeach() throws IOException {
    page("/robots.txt", "User-agent: *\nDisallow: /3");
    stdin =
        "url,name\n%s,Lamp\n%s,Desk\n%s,Sofa\n"
            .formatted(page("/1", LAMP), site.url("/2"), page("/3", DESK));

    Proposal learned = learnFrom("-");

    assertThat(learned.complete()).isFalse();
    assertThat(learned.text()).contains("name:");
    assertThat(learned.notes())
        .anyMatch(
            note -> note.startsWith("failed: " + site.url("/2")) && note.endsWith("(http_status)"))
        .anyMatch(note -> note.endsWith("(robots)"));
  }

  @Test
  void mistakesAreRefusedBeforeAnyRequest() throws IOException {
    String url = page("/", LAMP);
    String many =
        IntStream.range(0, 51)
            .mapToObj(n -> site.url("/" + n) + ",a\n")
            .collect(Collectors.joining("", "url,name\n", ""));

    assertThatThrownBy(() -> learn(url, "Lamp")).hasMessageContaining("needs a name and a value");
    assertThatThrownBy(() -> learnFrom(file("many.csv", many)))
        .hasMessageContaining("many.csv:52: the examples are on more than the limit of 50 pages");
    assertThatThrownBy(() -> learnFrom(file("a.jsonl", "{\"url\": \"" + url + "\", \"name\": 1}")))
        .hasMessageContaining("a.jsonl:1: there is no value");
    assertThatThrownBy(() -> learnFrom(file("b.csv", "url,name\nnone.html,a")))
        .hasMessageContaining("b.csv:2: none.html is neither a file nor a whole URL");
    output = Path.of(file("lamp.html", LAMP));
    assertThatThrownBy(() -> learn(output.toString()))
        .hasMessageContaining("would overwrite the input");
    assertThat(requested()).isEmpty();
  }

  @Test
  void theOutputIsJsonByItsNameAndStaysIfNothingIsLearned() throws IOException {
    String url = page("/", LAMP);
    output = folder.resolve("recipe.json");
    learn(url, "name=Lamp");
    String written = Files.readString(output);

    Proposal nothing = learn(url, "name=Zebra");

    assertThat(Json.read(written).path("fields").has("name")).isTrue();
    assertThat(nothing.text()).isNull();
    assertThat(nothing.complete()).isFalse();
    assertThat(output).hasContent(written);
  }

  @Test
  void theCacheServesAnOfflineLearning() throws IOException {
    String url = page("/", LAMP);
    useCache(false);
    String online = learn(url, "name=Lamp").text();
    useCache(true);

    assertThat(learn(url, "name=Lamp").text()).isEqualTo(online);
    assertThat(requested()).containsExactly("/robots.txt", "/");
  }

  @Test
  void aSecretThatThePageRepeatsStaysOutOfTheRecipeAndTheNotes() throws IOException {
    sites =
        Path.of(
            file(
                "sites.yaml", "127.0.0.1:\n  allowHttp: true\n  headers: {X-Key: k3y-9f8e7d6c}\n"));
    String url = page("/", "<h1>Lamp for k3y-9f8e7d6c</h1><p class=user>Welcome, k3y-9f8e7d6c</p>");

    Proposal learned = learn(url, "name=Lamp", "greeting=Welcome, k3y-9f8e7d6x");

    assertThat(site.requests().get(1).header("X-Key")).isEqualTo("k3y-9f8e7d6c");
    assertThat(learned.toString()).contains("Welcome, REDACTED").doesNotContain("9f8e7d6c");
  }

  @Test
  void learningEndsAtItsDeadline() {
    Study study = new Study(List.of(new LoadedCopy(Url.parse(site.url("/")))));

    Proposal late =
        study.run(
            Duration.ofMillis(1),
            () -> {
              while (true) {
                Deadline.current().tick();
              }
            });

    assertThat(late.notes())
        .containsExactly(
            "no recipe was found within 1ms; --extract-timeout gives each page more time than 1ms");
  }

  @Test
  void aPartialRecipeReplacesNoFile() throws IOException {
    output = Path.of(file("mine.yaml", "css: .mine"));

    Proposal partial = learn(page("/", product("Lamp", "$3")), "name=Lamp", "maker=Nobody");

    assertThat(output).hasContent("css: .mine");
    assertThat(partial.text()).contains("name: {css: h1}");
  }

  @Test
  void aColumnNamedIdIsAField() throws IOException {
    String url = page("/", product("Lamp", "$3") + "<p class=sku>A-17</p>");

    assertThat(learnFrom(file("x.csv", "url,id,name\n" + url + ",A-17,Lamp\n")).text())
        .contains("id: {css: .sku}");
  }
}
