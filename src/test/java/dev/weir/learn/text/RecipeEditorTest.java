package dev.weir.learn.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecipeEditorTest {
  @Test
  void changesOnlyTheKeysThatDifferInNestedChanges() {
    String text =
        """
        # 😀 The shop
        css:   '.item'   # one for each
        each: true

        fields:
            name: { css: "h2" , required: true }  # 😀
            price:
                css: .old
                as: number
        """;

    assertThat(
            yaml(
                text,
                "/fields/name",
                "{css: h3, required: true}",
                "",
                "{css: .card, each: true, fields: {name: x, price: {css: .new, as: number}}}"))
        .isEqualTo(text.replace(".item", ".card").replace("h2", "h3").replace(".old", ".new"));
  }

  @Test
  void anotherKindOfSelectorTakesTheLineOfTheOld() {
    assertThat(yaml("css: h1  # title\r\nas: text\r\n", "", "{xpath: //h2, regex: a, as: text}"))
        .isEqualTo("xpath: //h2  # title\r\nregex: a\r\nas: text\r\n");
  }

  @Test
  void theCommentOfARemovedKeyStays() {
    assertThat(yaml("css: a\nattr: x # why\nas: link\nregex: b", "", "{css: a, as: link}"))
        .isEqualTo("css: a\n# why\nas: link");
    assertThat(yaml("{css: a, # why\n attr: x}", "", "{css: a}")).isEqualTo("{css: a, # why\n }");
  }

  @Test
  void neitherMixedLineEndsNorABlockScalarCostAComment() {
    assertThat(yaml("css: h1  # keep\nas: text\n# end\r\n", "", "{css: h1}"))
        .isEqualTo("css: h1  # keep\n# end\r\n");
    assertThat(yaml("css: >-  # ask Ann\n  .old\n", "", "{css: .new}")).contains("# ask Ann");
  }

  @Test
  void aStringBecomesAMap() {
    assertThat(yaml("fields:\n  a: //h1 # top\n", "/fields/a", "{css: 'a[b]'}"))
        .isEqualTo("fields:\n  a: {css: \"a[b]\"} # top\n");
    assertThat(yaml("# top\n//h1\n", "", "{css: h1, as: text}"))
        .isEqualTo("# top\ncss: h1\nas: text\n");
  }

  @Test
  void aMapBecomesAStringAndLeavesItsComments() {
    assertThat(yaml("a:\n  css: b\nz: y\n", "/a", "//b")).isEqualTo("a: //b\nz: y\n");
    assertThat(yaml("a:\n  css: b # one\n  as: text # two\n", "/a", "//b"))
        .isEqualTo("a: # one\n    //b # two\n");
  }

  @Test
  void aBlockScalarIsReplacedOrKeptWhole() {
    String text = "xpath: >-\n  //a\n  /b\n\nregex: |\n  # x\n";

    assertThat(yaml(text, "", "{xpath: //c, regex: \"# x\\n\", as: text}"))
        .isEqualTo("xpath: //c\n\nregex: |\n  # x\nas: text\n");
  }

  @Test
  void aListOfFallbacksGainsAndLosesChoices() {
    assertThat(yaml("a:\n- //x # one\n- css: y\n  attr: z\n- //w\n", "/a", "[//v, //x, {css: y}]"))
        .isEqualTo("a:\n- //v\n- //x # one\n- css: y\n");
  }

  @Test
  void anAliasStaysOnlyIfItStillGivesTheWantedQuery() {
    String text = "a: &p {css: x}\nb: *p\nc: *p\n";

    assertThat(yaml(text, "/a", "{css: z}", "/b", "{css: z}"))
        .isEqualTo("a: &p {css: z}\nb: *p\nc: {css: x}\n");
  }

  @Test
  void aMergedKeyIsOverriddenAndAMergeThatBringsTooMuchGoes() {
    String text = "a: &p {css: x, as: text}\nb:\n  <<: *p\n  all: true\n";

    assertThat(yaml(text, "/b", "{css: z, as: text, all: true}"))
        .isEqualTo("a: &p {css: x, as: text}\nb:\n  <<: *p\n  css: z\n  all: true\n");
    assertThat(yaml(text, "/b", "{xpath: z, as: text, all: true}"))
        .isEqualTo("a: &p {css: x, as: text}\nb:\n  xpath: z\n  as: text\n  all: true\n");
  }

  @Test
  void aPastedFenceStays() {
    assertThat(yaml("```yaml\ncss: a\n```\n", "", "{css: b}")).isEqualTo("```yaml\ncss: b\n```\n");
  }

  @Test
  void jsonKeepsItsLayout() {
    String text = "{\n\t\"css\" : \"😀\\/\",\n\t\"next\" : {\"css\":\"a\",\"attr\":\"b\"}\n}";

    assertThat(edit(text, Syntax.JSON, "", "{css: 😀/, each: true, next: {xpath: //a}}"))
        .isEqualTo(
            "{\n\t\"css\" : \"😀\\/\",\n\t\"each\" : true,\n\t\"next\" : {\"xpath\":\"//a\"}\n}");
  }

  @Test
  void givesNothingIfTheEditDoesNotReadBack() {
    JsonNode wanted = Json.object().put("css", "b");

    assertThat(RecipeEditor.edit("css: a", Syntax.YAML, wanted, text -> Optional.of(Json.object())))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void anyChangeReadsBack(Syntax syntax) {
    Random random = new Random(33);
    for (int i = 0; i < 2000; i++) {
      ObjectNode recipe = RecipeTexts.map(random, 3);
      Map<JsonPointer, String> comments = new HashMap<>();
      for (Map.Entry<String, JsonNode> entry : recipe.properties()) {
        JsonPointer at = JsonPointer.empty().appendProperty(entry.getKey());
        comments.put(random.nextBoolean() ? at : at.appendIndex(0), "note");
      }
      String text = RecipeWriter.write(recipe, comments, syntax);
      text = random.nextBoolean() ? text : text.replace("\n", "\r\n");
      JsonNode wanted = vary(recipe, random);

      String edited = SpanEditor.edit(text, syntax, wanted);

      assertThat(RecipeTexts.read(edited, syntax)).as(text + "\n" + edited).isEqualTo(wanted);
      assertThat(SpanEditor.edit(text, syntax, recipe)).isEqualTo(text);
    }
  }

  private static JsonNode vary(JsonNode value, Random random) {
    if (!value.isContainerNode()) {
      return value;
    }
    ObjectNode map = Json.object();
    ArrayNode list = Json.array();
    List<String> keys = value.propertyStream().map(Map.Entry::getKey).toList();
    for (int i = 0; i < value.size(); i++) {
      if (random.nextInt(6) == 0) {
        list.add(RecipeTexts.value(random, 1));
        map.set("new" + i, RecipeTexts.value(random, 1));
      }
      JsonNode old = value.isArray() ? value.get(i) : value.get(keys.get(i));
      JsonNode part = random.nextInt(6) == 0 ? RecipeTexts.value(random, 1) : vary(old, random);
      if (random.nextInt(6) > 0) {
        list.add(part);
        map.set(value.isArray() ? "" : keys.get(i), part);
      }
    }
    return value.isArray() ? list : map;
  }

  private static String yaml(String text, String... changes) {
    return edit(text, Syntax.YAML, changes);
  }

  /** {@code changes} has pointers, each followed by its query in YAML. */
  private static String edit(String text, Syntax syntax, String... changes) {
    Map<JsonPointer, JsonNode> queries = new HashMap<>();
    for (int i = 0; i < changes.length; i += 2) {
      queries.put(JsonPointer.compile(changes[i]), RecipeTexts.read(changes[i + 1], Syntax.YAML));
    }
    JsonNode wanted = RecipeEditor.changed(RecipeTexts.read(text, syntax), queries);
    return RecipeEditor.edit(
            text, syntax, wanted, edited -> Optional.of(RecipeTexts.read(edited, syntax)))
        .orElseThrow();
  }
}
