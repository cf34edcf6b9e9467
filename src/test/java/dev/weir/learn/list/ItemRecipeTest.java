package dev.weir.learn.list;

import static dev.weir.learn.list.Pages.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import org.junit.jupiter.api.Test;

class ItemRecipeTest {
  private static final String ARTICLE =
      "<article><h1>Oak</h1><p>" + "Oak is a hard wood that lasts. ".repeat(10) + "</article>";

  @Test
  void takesTheProductAndNotTheSitesOwnItems() {
    Sample page =
        page(
            """
        [{`@type`: `Organization`, `name`: `Shop`, `logo`: `/l.png`}, {`@type`: `BreadcrumbList`},
         {`@type`: `Product`, `sku`: `012`, `name`: `Lamp`, `brand`: {`name`: `B`},
          `offers`: [{`price`: `24.50`, `availability`: `https://schema.org/InStock`}]}]""",
            "");
    assertThat(page.results(ItemRecipe.of(page)))
        .extracting(Pages::text)
        .containsExactly(
            "{`name`:`Lamp`,`price`:24.5,`availability`:`InStock`,`sku`:`012`,`brand`:`B`}");
  }

  @Test
  void takesTheArticleAndNotItsAuthor() {
    Sample page =
        page(
            """
        [{`@type`: `Person`, `name`: `Ann`, `jobTitle`: `Editor`},
         {`@type`: `NewsArticle`, `author`: {`name`: `Ann`}, `datePublished`: `2024-03-05`}]""",
            ARTICLE);
    assertThat(ItemRecipe.of(page))
        .isEqualTo(
            json(
                """
        {`fields`: {
          `title`: {`css`: `h1`},
          `author`: {`item`: `NewsArticle`, `jsonpath`: `$.author.name`, `as`: `text`},
          `date`: {`item`: `NewsArticle`, `jsonpath`: `$.datePublished`, `as`: `date`},
          `text`: {`main`: true, `as`: `markdown`}}}"""));
  }

  @Test
  void leavesOutWhatAnArticleLacks() {
    assertThat(ItemRecipe.of(Samples.html(ARTICLE)).get("fields").fieldNames())
        .toIterable()
        .containsExactly("title", "text");
  }

  @Test
  void givesNothingForAPageThatWaitsForItsScript() {
    assertThat(ItemRecipe.of(Samples.html("<div id=app>Loading…</div>"))).isNull();
  }

  private static Sample page(String items, String body) {
    return Samples.html(
        "<script type=application/ld+json>" + items.replace('`', '"') + "</script>" + body);
  }
}
