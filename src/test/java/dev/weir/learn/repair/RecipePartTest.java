package dev.weir.learn.repair;

import static dev.weir.learn.repair.Mended.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import dev.weir.recipe.value.MatchText;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A wiki's category and its articles, after a change of skin and of the infobox's template. */
class RecipePartTest {
  private static final String WIKI = "https://example.org/wiki/";
  private static final String RECIPE =
      """
      css: "#pages li a"
      each: true
      follow:
        fields:
          title: {css: "#firstHeading"}
          length: {xpath: "//th[.='Length']/following-sibling::td"}
          mouth: {css: .infobox .mouth}
      output: {topic: rivers}
      """;
  private static final List<String> RIVERS = List.of("Aire", "Avon", "Severn", "Spey", "Tweed");
  private static final String TOOLS =
      "<ul class=tools><li><a href=/wiki/Help>Help</a><li><a href=/wiki/Random>Random</a><li><a href=/wiki/About>About</a></ul>";
  private static final String OLD_CATEGORY =
      TOOLS
          + "<h1 id=firstHeading>Rivers</h1><div id=pages>"
          + links(RIVERS.subList(0, 4))
          + "</div>";
  private static final String CATEGORY =
      TOOLS
          + "<main><h1>Rivers</h1><section class=subcategories>"
          + links(List.of("Category:Canals", "Category:Streams"))
          + "</section><section class=members>"
          + links(RIVERS)
          + "</section></main>";
  private static final String OLD_ARTICLE =
      TOOLS
          + "<h1 id=firstHeading>Severn</h1><table class=infobox><tr><th>Length<td>354 km<tr><th>Mouth<td class=mouth>Bristol Channel</table>";
  private static final String ARTICLE =
      TOOLS
          + """
      <main><h1>Severn</h1><aside class=facts>
      <div data-source=length><h3 class=label>Total length</h3><div class=value>354 km</div></div>
      <div data-source=mouth><h3 class=label>Mouth</h3><div class=value>Bristol Channel</div></div>
      </aside><p>It flows into the <a href=/wiki/Bristol_Channel>Bristol Channel</a>.
      """
          + links(RIVERS);

  private static final Before RESULTS =
      new Before.Results(
          List.of(
              result("Aire", "{title: Aire, length: 148 km, mouth: Ouse}"),
              result("Avon", "{title: Avon, length: 137 km, mouth: Severn}"),
              result("Severn", "{title: Severn, length: 354 km, mouth: Bristol Channel}"),
              result("Spey", "{title: Spey, length: 172 km, mouth: Moray Firth}"),
              result("Severn", "{title: null, length: null, mouth: null}")),
          true);

  private static Before.Result result(String name, String value) {
    return new Before.Result(WIKI + name, json(value));
  }

  /** In a group for each first letter. */
  private static String links(List<String> names) {
    return names.stream()
        .collect(
            Collectors.groupingBy(
                name -> name.charAt(0),
                TreeMap::new,
                Collectors.mapping(
                    name -> "<li><a href=/wiki/" + name + ">" + name + "</a>",
                    Collectors.joining())))
        .entrySet()
        .stream()
        .map(group -> "<div><h3>" + group.getKey() + "</h3><ul>" + group.getValue() + "</ul></div>")
        .collect(Collectors.joining());
  }

  @Test
  void aListPageMendsTheLinksToFollow() {
    Sample page = Samples.html(WIKI + "Category:Rivers", CATEGORY);

    for (Before before : List.of(new Before.Copy(Samples.html(OLD_CATEGORY)), RESULTS)) {
      Mended mended = Mended.of(RECIPE, page, before);

      assertThat(page.whole().matches(Queries.selector(mended.recipe())))
          .map(MatchText::plain)
          .as(mended.repair().notes().toString())
          .isEqualTo(RIVERS);
      assertThat(Queries.withSelector(mended.recipe(), Json.object().put("css", "#pages li a")))
          .isEqualTo(json(RECIPE));
    }
  }

  @Test
  void aFollowedPageMendsTheQueryUnderFollow() {
    for (String url : List.of(WIKI + "Severn", "file:///saved/page.html")) {
      for (Before before : List.of(new Before.Copy(Samples.html(OLD_ARTICLE)), RESULTS)) {
        Mended mended = Mended.of(RECIPE, Samples.html(url, ARTICLE), before);

        assertThat(mended.repair().changes().keySet())
            .map(Object::toString)
            .as(mended.repair().notes().toString())
            .containsExactly(
                "/follow/fields/title", "/follow/fields/length", "/follow/fields/mouth");
        assertThat(mended.recipe().at("/follow/fields"))
            .isEqualTo(
                json(
                    "{title: {css: h1}, length: {css: '[data-source=length] .value'}, mouth: {css: '[data-source=mouth] .value'}}"));
      }
    }
  }

  @Test
  void theResultsOfOtherPagesShowWhatAFieldLooksLike() {
    Sample page =
        Samples.html(
            WIKI + "Tweed",
            ARTICLE
                .replace("<h1>Severn", "<h1>Tweed")
                .replace("354", "156")
                .replace("Bristol Channel", "North Sea"));

    Mended mended = Mended.of(RECIPE, page, RESULTS);

    assertThat(page.results(mended.recipe().get("follow")))
        .as(mended.repair().notes().toString())
        .containsExactly(json("{title: Tweed, length: 156 km, mouth: North Sea}"));
  }

  @Test
  void cellsOfACsvFileStandForNumbersAndLists() {
    Before cells =
        new Before.Results(
            List.of(
                new Before.Result(null, json("{price: '24.5', tags: '[\"brass\",\"office\"]'}"))),
            false);
    String recipe = "fields: {price: {css: .%s, as: number}, tags: {css: .%s, all: true}}";
    Sample page =
        Samples.html("<b class=cost>$24.50</b><p><i class=chip>brass</i><i class=chip>office</i>");

    Mended.of(recipe.formatted("price", "tag"), page, cells)
        .hasRecipe(recipe.formatted("cost", "chip"));
  }

  @Test
  void mendsTheLinkOfAFieldThatFollowsAndAKeptValue() {
    String recipe =
        "{css: .%s, each: true, keep: {shelf: {css: .%s}}, fields: {bio: {css: .%s, follow: //p}}}";
    String item =
        "<div class=book><b class=%1$s>Poetry %3$d</b><a href=/shop>Shop</a><a class=%2$s href=/people/%3$d>Ada</a></div>";
    Mended.fromCopy(
            recipe.formatted("book", "shelf", "author"),
            item.formatted("shelf", "author", 1) + item.formatted("shelf", "author", 2),
            item.formatted("genre", "writer", 1) + item.formatted("genre", "writer", 2))
        .hasRecipe(recipe.formatted("book", "genre", "writer"));
  }
}
