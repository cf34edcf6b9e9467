package dev.weir.input.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecipeFileTest {
  private static JsonNode yaml(String text) {
    return RecipeFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "r.yaml");
  }

  @Test
  void valuesStayAsTyped() {
    assertThat(
            yaml(
                "[00123, no, 1.10, 1e3, 0x1F, 12:30, 2026-01-02, -0, 9007199254740993, true, ~, '7']"))
        .hasToString(
            "[\"00123\",\"no\",1.10,\"1e3\",\"0x1F\",\"12:30\",\"2026-01-02\",\"-0\",9007199254740993,true,null,\"7\"]");
  }

  @Test
  void aliasesAndMergesAreExpanded() {
    assertThat(yaml("a: &p {css: p, all: true}\nb: {css: q, <<: *p}").path("b"))
        .hasToString("{\"css\":\"q\",\"all\":true}");
  }

  @Test
  void whatYamlWouldMisreadIsRefused() {
    Map.of(
            "css: a\ncss: b",
            "r.yaml:2: the key \"css\" appears twice",
            "fields:\n\ta: b",
            "r.yaml:2: YAML allows no tab",
            "each: true\ncss: #authors a",
            "r.yaml:2: YAML reads this #",
            "css: div #main",
            "r.yaml:1: YAML reads this #",
            "css:\u00a0a",
            "r.yaml:1: YAML does not take the no-break space",
            "xpath: @id",
            "put quotes around",
            "css: a\n---\ncss: b",
            "r.yaml:3: a second document",
            "# nothing",
            "the recipe is empty",
            "[".repeat(600),
            "limit of 500")
        .forEach(
            (text, message) ->
                assertThatThrownBy(() -> yaml(text))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining(message));
    assertThat(yaml("css: a#top # the first link").path("css").asText()).isEqualTo("a#top");
  }

  @Test
  void aliasesCannotMultiplyWithoutBound() {
    String text =
        "a0: &a0 [x]\n"
            + IntStream.range(0, 40)
                .mapToObj(i -> "a" + (i + 1) + ": &a" + (i + 1) + " [*a" + i + ", *a" + i + "]\n")
                .collect(Collectors.joining());
    assertThatThrownBy(() -> yaml(text)).hasMessageContaining("limit of 1000000 values");
  }

  @Test
  void aFolderIsReadAsKubernetesMountsIt(@TempDir Path dir) throws IOException {
    Path data = Files.createDirectory(dir.resolve("..data"));
    Files.createSymbolicLink(
        dir.resolve("title.yml"), Files.writeString(data.resolve("title.yml"), "//title"));
    Files.writeString(dir.resolve("links.json"), "{\"css\": \"a\"}");
    Files.writeString(dir.resolve(".draft.yaml"), "[");
    assertThat(new RecipeFolder(dir).states().values())
        .map(state -> state.require().name() + "=" + state.require().query().text())
        .containsExactly("links={\"css\":\"a\"}", "title=\"//title\"");
    Files.writeString(dir.resolve("links.yaml"), "//a");
    assertThatThrownBy(() -> new RecipeFolder(dir).states().get("links").require())
        .hasMessageContaining("also the recipe \"links\"");
  }
}
