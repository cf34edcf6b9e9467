package dev.weir.learn.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.output.terminal.Terminal;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecipeWriterTest {
  private static final JsonNode SHOP =
      Json.read(
          """
          {"css": "#list > li", "each": true,
           "fields": {"name": "//h2[1]",
                      "price": {"css": ".price", "regex": "[\\\\d,]+", "as": "number"},
                      "tags": [{"css": "a[rel=tag]", "all": true}, "//b"]},
           "next": {"css": "a.next"}}
          """);

  @Test
  void writesYamlAsTheManualDoes() {
    Map<JsonPointer, String> comments =
        Map.of(JsonPointer.empty(), "A shop", JsonPointer.compile("/fields/price"), "24,50 €");

    assertThat(RecipeWriter.write(SHOP, comments, Syntax.YAML))
        .isEqualTo(
            """
            # A shop
            css: "#list > li"
            each: true
            fields:
              name: //h2[1]
              price: {css: .price, regex: '[\\d,]+', as: number}  # 24,50 €
              tags: [{css: "a[rel=tag]", all: true}, //b]
            next: {css: a.next}
            """);
  }

  @Test
  void writesJsonWithALineForEachSimpleQuery() {
    assertThat(RecipeWriter.write(SHOP, Map.of(), Syntax.JSON))
        .startsWith("{\n  \"css\": \"#list > li\",\n")
        .endsWith("  },\n  \"next\": {\"css\": \"a.next\"}\n}\n");
  }

  @Test
  void aCommentStaysOneShortLine() {
    Map<JsonPointer, String> comments =
        Map.of(JsonPointer.compile("/css"), "a\nfollow: //x\u2028\033[2J" + "😀".repeat(500));

    assertThat(RecipeWriter.write(Json.object().put("css", "p"), comments, Syntax.YAML))
        .isEqualTo("css: p  # a follow: //x [2J" + "😀".repeat(102) + "…\n");
  }

  @ParameterizedTest
  @EnumSource
  void oddKeysAndBrokenCharactersReadBack(Syntax syntax) {
    ObjectNode recipe = Json.object();
    recipe.putObject("fields").putObject("css").put("css", "div #main").put("regex", "\ud83d");
    recipe.putObject("keep").put("k".repeat(2000), "😀".repeat(2000));

    assertThat(RecipeTexts.read(RecipeWriter.write(recipe, Map.of(), syntax), syntax))
        .isEqualTo(recipe);
  }

  @ParameterizedTest
  @EnumSource
  void anyTextReadsBackAndCannotSteerATerminal(Syntax syntax) {
    Random random = new Random(33);
    for (int i = 0; i < 2000; i++) {
      ObjectNode recipe = RecipeTexts.map(random, 3);
      Map<JsonPointer, String> comments = new HashMap<>();
      for (Map.Entry<String, JsonNode> entry : recipe.properties()) {
        JsonPointer at = JsonPointer.empty().appendProperty(entry.getKey());
        comments.put(random.nextBoolean() ? at : at.appendIndex(0), RecipeTexts.text(random));
      }

      String text = RecipeWriter.write(recipe, comments, syntax);

      assertThat(RecipeTexts.read(text, syntax)).as(text).isEqualTo(recipe);
      assertThat(Terminal.plainLines(text)).isEqualTo(text);
    }
  }
}
