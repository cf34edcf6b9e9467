package dev.weir.learn.list;

import static dev.weir.learn.list.Pages.json;
import static dev.weir.learn.list.Pages.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ListRecipeTest {
  private static final String TEASERS =
      "<div>"
          + times(4, "<div class=teaser><a href=/{n}><img src={n}.jpg>{thing}</a><b>${n}</b></div>")
          + "</div>";
  private static final String PROSE =
      times(3, "<p>" + "The {thing} is made of oak and brass. ".repeat(5));

  @Test
  void writesARecipeAsAPersonWould() {
    String books =
        times(
            3,
            """
            <li class=col-4><article class=book><a href=b{n}><img src={n}.jpg></a>
            <h3><a href=b{n} title='The {thing} in the Attic'>The {thing} in ...</a></h3>
            <p class=price>£{n}.50<p class=stock>In stock</p><button>Add {thing}</button></article>""");
    assertThat(ListRecipe.of(Samples.html("<ol>" + books), false))
        .isEqualTo(
            json(
                """
            {`css`: `.book`, `each`: true, `fields`: {
              `title`: {`css`: `h3 a`, `attr`: `title`},
              `link`: {`css`: `h3 a`, `as`: `link`},
              `image`: {`css`: `img`, `as`: `link`},
              `price`: {`css`: `.price`, `as`: `number`}}}"""));
  }

  @Test
  void namesAndTypesTheColumnsOfATable() {
    assertThat(
            rows(
                "<html lang=de><table><tr><th>Stadt<th>Größe (km²)<th>ID<th>Gegründet<th>PLZ"
                    + times(3, "<tr><td>{thing}<td>1.23{n},5<td>{n}<td>{n}. März 2020<td>0123{n}")))
        .startsWith(
            "{`stadt`:`Lamp`,`grosse_km2`:1231.5,`item_id`:`1`,`gegrundet`:`2020-03-01`,`plz`:`01231`}");
  }

  @Test
  void givesACellThatSpansRowsToEachOfThem() {
    assertThat(
            rows(
                "<table><tr><th>Year<th>Name<th>Votes"
                    + times(
                        4,
                        n ->
                            "<tr>"
                                + (n % 2 == 1 ? "<td rowspan=2>200{n}" : "")
                                + "<td>{thing}<td>{n}")))
        .endsWith("{`year`:2003,`name`:`Sofa`,`votes`:4}");
  }

  @Test
  void readsADashAmongNumbersAsNothingAndKeepsWordsAsText() {
    assertThat(
            rows(
                "<table><tr><th>Name<th>Stock<th>Cost<tr><td>Bed<td>–<td>ask"
                    + times(3, "<tr><td>{thing}<td>{n}<td>${n}")))
        .startsWith(
            "{`name`:`Bed`,`stock`:null,`cost`:`ask`}", "{`name`:`Lamp`,`stock`:1,`cost`:`$1`}");
  }

  @Test
  void leavesADateAsTextIfDayAndMonthCouldBeSwapped() {
    String table = "<table><tr><th>Name<th>Day" + times(3, "<tr><td>{thing}<td>0{n}/05/2024");
    assertThat(rows(table)).startsWith("{`name`:`Lamp`,`day`:`01/05/2024`}");
    assertThat(rows(table + "<tr><td>Bed<td>25/05/2024"))
        .startsWith("{`name`:`Lamp`,`day`:`2024-05-01`}");
  }

  @Test
  void givesNothingForALabelledValueThatAnItemLacks() {
    assertThat(
            rows(
                times(
                    4,
                    n ->
                        "<div><h2><a href=/{n}>{thing}</a></h2><ul>"
                            + (n == 2 ? "" : "<li>Shelf: <span>A{n}</span>")
                            + "<li>Weight: <span>{n}</span></ul></div>")))
        .contains("{`title`:`Desk`,`link`:`https://example.org/2`,`shelf`:null,`weight`:2}");
  }

  @Test
  void readsTheTextsAfterLabelsWithQuotesInThem() {
    assertThat(
            rows(
                times(
                    3,
                    "<div><a href=/{n}>{thing}</a><p><b>Maker's \"name\":</b> M{thing}<br><b>Town:</b> T{thing}</div>")))
        .startsWith(
            "{`title`:`Lamp`,`link`:`https://example.org/1`,`makers_name`:`MLamp`,`town`:`TLamp`}");
  }

  @Test
  void takesTheNewPriceOfAReducedItem() {
    assertThat(
            rows(
                times(
                    4,
                    n ->
                        "<div class=product><h3><a href=/{n}>{thing}</a></h3><span class=price>"
                            + (n > 2 ? "<del>$9{n}</del> <ins>${n}</ins>" : "$1{n}")
                            + "</span></div>")))
        .startsWith("{`title`:`Lamp`,`link`:`https://example.org/1`,`price`:11,`old_price`:null}")
        .endsWith("{`title`:`Sofa`,`link`:`https://example.org/4`,`price`:4,`old_price`:94}");
  }

  @Test
  void readsLazyPicturesBesideLoadedOnes() {
    assertThat(
            rows(
                times(
                    4,
                    n ->
                        "<a class=tile href=/{n}><img "
                            + (n == 1 ? "src" : "src=blank.gif data-src")
                            + "=/{n}.jpg><h3>{thing}</h3></a>")))
        .startsWith(
            "{`title`:`Lamp`,`link`:`https://example.org/1`,`image`:`https://example.org/1.jpg`}",
            "{`title`:`Desk`,`link`:`https://example.org/2`,`image`:`https://example.org/2.jpg`}");
  }

  @Test
  void readsTagsAsAListAndStarsAsARating() {
    assertThat(
            rows(
                times(
                    4,
                    n ->
                        "<div class=post><h2><a href=/{n}>{thing}</a></h2><i class=stars title='{n} out of 5'></i><p class=tags>"
                            + times(n, "<a class=tag href=/t/{n}>t{n}</a>")
                            + "</div>")))
        .contains("{`title`:`Desk`,`link`:`https://example.org/2`,`rating`:2,`tags`:[`t1`,`t2`]}");
  }

  @Test
  void readsARecordOfTwoRows() {
    assertThat(
            rows(
                "<table>"
                    + times(
                        4,
                        """
                        <tr class=story><td><a href=/{n}>{thing}</a>
                        <tr><td><span class=score>{n}0 points</span> by <b class=author>Ann {thing}</b>
                        <tr class=spacer>""")))
        .hasSize(4)
        .endsWith(
            "{`title`:`Sofa`,`link`:`https://example.org/4`,`points`:40,`author`:`Ann Sofa`}");
  }

  @Test
  void takesThePagesOfACategoryWithoutItsSubcategories() {
    IntFunction<String> group =
        at ->
            "<div class=letter-group><h3>A</h3><ul>"
                + times(3, "<li><a href=/{n}" + at + ">{thing} " + at + "</a>")
                + "</ul></div>";
    assertThat(
            ListRecipe.of(
                Samples.html(
                    "<div id=subcategories>"
                        + group.apply(0)
                        + "</div><div id=pages>"
                        + times(3, group)),
                false))
        .isEqualTo(
            json(
                "{`css`: `#pages li`, `each`: true, `fields`: {`title`: {`css`: `a`}, `link`: {`css`: `a`, `as`: `link`}}}"));
  }

  @Test
  void takesTheFilesOfAServersIndex() {
    assertThat(
            rows(
                "<h1>Index</h1><pre>"
                    + times(4, "<a href=/{thing}.zip>{thing}.zip</a>  05-Mar-2024 10:00  {n}K\n")))
        .startsWith("{`title`:`Lamp.zip`,`link`:`https://example.org/Lamp.zip`}");
  }

  @Test
  void findsNoListInAnArticleOrInTheFactsOfOneThing() {
    assertThat(ListRecipe.of(Samples.html("<h1>Oak</h1>" + PROSE), false)).isNull();
    assertThat(
            ListRecipe.of(
                Samples.html("<h1>Lamp</h1><table>" + times(6, "<tr><th>{thing}<td>{n}")), false))
        .isNull();
  }

  @Test
  void takesRelatedItemsOnlyIfThePageHasANextOne() {
    Sample page = Samples.html("<h1>Lamp</h1>" + PROSE + TEASERS);
    assertThat(ListRecipe.of(page, false)).isNull();
    assertThat(ListRecipe.of(page, true).get("css").asText()).isEqualTo(".teaser");
  }

  @Test
  void takesCardsThatComeBeforeALongerText() {
    String cards =
        times(
            8,
            "<div class=card><a href=/{n}><img src={n}.jpg>{thing} in oak</a><i>{n} kg</i><b>${n}</b></div>");
    assertThat(rows("<h1>Furniture</h1><div>" + cards + "</div>" + PROSE)).hasSize(8);
  }

  private static List<String> rows(String html) {
    return Pages.rows(Samples.html(html));
  }

  @Test
  void aHighlightedWordStaysInItsText() {
    String hits = times(5, "<li><a href=/{n}>Why a <b>lamp</b> suits the {thing}</a>");

    assertThat(rows("<ul>" + hits).get(0)).contains("`Why a lamp suits the Lamp`");
  }

  @Test
  void aRowThatHoldsOtherThingsIsStillARow() {
    String linked =
        times(7, "<tr class=row-{thing}><td><a href=/{n}>{thing}</a><br><small>New</small><td>{n}");

    assertThat(rows("<table>" + linked + "<tr class=sum><td>All others<td>90</table>")).hasSize(8);
  }
}
