package dev.weir.recipe;

import static dev.weir.pipeline.Scraper.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Fault;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecipeTest {
  private static final String ITEMS = "css: li, each: true, fields: {sku: ., tags: {all: true}}";
  private static final String STOCK = "{css: tr, each: true, fields: {n: {as: integer}}}";

  private static Recipe recipe(String source, String stock) {
    return Recipe.compile(
        "shop", yaml(source), Map.of("stock", yaml(stock), "title", yaml("//title"))::get);
  }

  private static Recipe withOutput(String output) {
    return recipe("{" + ITEMS + ", output: " + output + "}", STOCK);
  }

  @Test
  void theOutputIsNoPartOfTheQuery() {
    Recipe recipe = withOutput("{topic: shop.items, key: sku, format: avro, join: {left: stock}}");
    assertThat(recipe.query()).isEqualTo(recipe("{" + ITEMS + "}", STOCK).query());
    assertThat(recipe.output().topic()).isEqualTo("shop.items");
    assertThat(recipe.output().format()).isEqualTo(OutputSpec.Format.AVRO);
    assertThat(recipe.type().value().toJson())
        .isEqualTo(yaml("{sku: text, tags: [text], left: [{n: integer}]}"));
  }

  @Test
  void theVersionFollowsAllButCommentsAndLayout() {
    assertThat(recipe("# Titles\noutput:\n  topic: a\ncss:   'h1'\n", STOCK).version())
        .isEqualTo(recipe("{css: h1, output: {topic: a}}", STOCK).version())
        .matches("[0-9a-f]{12}");

    String joining = "{" + ITEMS + ", output: {topic: a, join: {left: stock}}}";
    assertThat(
            List.of(
                recipe("{" + ITEMS + "}", STOCK),
                withOutput("{topic: a}"),
                withOutput("{topic: b}"),
                recipe(joining, STOCK),
                recipe(joining, STOCK.replace("integer", "number"))))
        .extracting(Recipe::version)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      null ¦ output: must be an object
      shop.items ¦ output: must be an object
      {key: sku} ¦ output.topic: is missing
      {topic: a b} ¦ output.topic: a topic's name has up to 249
      {topic: __consumer_offsets} ¦ does not start with __
      {topic: ..} ¦ output.topic: a topic's name
      {topic: a, kye: sku} ¦ output.kye: unknown key
      {topic: a, format: avr} ¦ output.format: did you mean "avro"?
      {topic: a, key: } ¦ output.key: has no value
      {topic: a, key: skus} ¦ output.key: the rows have no such column; did you mean "sku"?
      {topic: a, key: tags} ¦ output.key: is a list or an object
      {topic: a, key: id} ¦ output.key: with each, many results have the same id
      {topic: a, key: url} ¦ output.key: with each, many results have the same url
      {topic: a, join: {tags: stock}} ¦ output.join.tags: the recipe has a field of this name
      {topic: a, join: {left: 1}} ¦ output.join.left: must be the name of a recipe
      {topic: a, join: {left: other}} ¦ output.join.left: no recipe beside it is named 'other'
      {topic: a, join: {left: title}} ¦ output.join.left: a join matches items
      """)
  void namesTheMistakeInAnOutput(String output, String message) {
    assertThatThrownBy(() -> withOutput(output))
        .isInstanceOf(Fault.class)
        .hasMessageContaining(message);
  }

  @Test
  void theUrlIsAKeyWhereEachResultHasAPageOfItsOwn() {
    assertThat(
            recipe("{css: a, each: true, follow: //h1, output: {topic: a, key: url}}", STOCK)
                .output()
                .key())
        .isEqualTo("url");
  }
}
