package dev.weir.learn.repair;

import static dev.weir.learn.repair.Mended.bothWays;
import static dev.weir.learn.repair.Mended.fromCopy;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListRepairTest {
  private static final String RECIPE =
      "{css: .product, each: true, fields: {name: {css: .name}, price: {css: .price, as: number}}}";
  private static final String MENU =
      "<nav><ul><li><a href=/>Home</a><li><a href=/help>Help</a><li><a href=/jobs>Jobs</a></ul></nav>";
  private static final String OLD_ITEM =
      "<div class=product><h2 class=name>%s</h2><p class=price>$%s</p></div>";
  private static final String CARD =
      "<li class=card><h3 class=title>%s</h3><b class=amount>$%s</b><i>Ships today</i></li>";
  private static final String OLD =
      MENU + items(OLD_ITEM, "Desk lamp|24.50", "Oak chair|80.00", "Wool rug|120.00");
  private static final String CARDS =
      "{css: .card, each: true, fields: {name: {css: .title}, price: {css: .amount, as: number}}}";

  private static String items(String template, String... rows) {
    return Stream.of(rows)
        .map(row -> template.formatted((Object[]) row.split("\\|")))
        .collect(Collectors.joining());
  }

  @Test
  void mendsTheItemsAndTheirFieldsByTheRowsThatSurvive() {
    String now =
        MENU
            + "<ul>"
            + items(
                CARD, "Glass vase|9.00", "Wool rug|99.00", "Desk lamp|24.50", "Oak chair|80.00");

    for (Mended mended : bothWays(RECIPE, OLD, now)) {
      mended.hasRecipe(CARDS);
      assertThat(mended.repair().changes().keySet())
          .map(Object::toString)
          .containsExactly("", "/fields/name", "/fields/price");
      assertThat(mended.repair().notes().get(0))
          .isEqualTo(
              "the list: gave 3 matches, and now gives 4 matches. Mended from {css: .product} to {css: .card}");
    }
  }

  @Test
  void mendsAListOfWhichNoRowSurvives() {
    String now =
        MENU + "<ul>" + items(CARD, "Glass vase|9.00", "Pine shelf|35.00", "Wall clock|18.00");

    bothWays(RECIPE, OLD, now).forEach(mended -> mended.hasRecipe(CARDS));
  }

  @Test
  void newRowsOnTheSameTemplateAreNotBroken() {
    String seen =
        "<aside><ul>" + items(CARD, "Desk lamp|24.50", "Oak chair|80.00", "Wool rug|120.00");
    String now = MENU + items(OLD_ITEM, "Glass vase|9.00", "Pine shelf|35.00") + seen;

    bothWays(RECIPE, OLD, now).forEach(mended -> mended.isUnchanged(true));
  }

  @Test
  void anEmptyListIsNotMendedOntoTheMenu() {
    bothWays(RECIPE, OLD, MENU + "<p>Nothing was found.")
        .forEach(mended -> mended.isUnchanged(false));
    bothWays("{css: .name, all: true}", OLD, MENU + "<p>Nothing was found.")
        .forEach(mended -> mended.isUnchanged(false));
  }

  @Test
  void aColumnThatFewRowsHadIsNotMendedOntoAFullOne() {
    String recipe = "{css: .product, each: true, fields: {name: {css: .name}, bulk: {css: .bulk}}}";
    String before = OLD.replace("$80.00</p>", "$80.00</p><p class=bulk>$70.00</p>");

    bothWays(recipe, before, OLD).forEach(mended -> mended.isUnchanged(false));
  }

  @Test
  void mendsColumnsThatHaveChangedPlaces() {
    String recipe = "{css: tbody tr, each: true, fields: {city: 'td[1]', land: 'td[2]'}}";
    String[] rows = {"Leeds|England", "Porto|Portugal", "Graz|Austria"};

    bothWays(
            recipe,
            "<table>" + items("<tr><td>%s<td>%s", rows),
            "<table>" + items("<tr><td>%2$s<td>%1$s", rows))
        .forEach(
            mended ->
                mended.gives(
                    "{city: Leeds, land: England}",
                    "{city: Porto, land: Portugal}",
                    "{city: Graz, land: Austria}"));
  }

  @Test
  void mendsAListOfValuesWithItsNewMembers() {
    String recipe = "fields: {tags: {css: .tag, all: true}}";
    String before = MENU + items("<a class=tag>%s</a>", "brass", "vintage");
    String now = MENU + "<ul class=topics>" + items("<li>%s", "brass", "office", "vintage");

    bothWays(recipe, before, now).forEach(mended -> mended.gives("tags: [brass, office, vintage]"));
  }

  @Test
  void mendsAListWithinEachItem() {
    String recipe =
        "{css: article, each: true, fields: {name: {css: h2}, tags: {css: .%s, all: true}}}";
    String page =
        items(
            "<article><h2>%s</h2><p><i class=KIND>%s</i> <i class=KIND>%s</i></article>",
            "Desk lamp|brass|office", "Wool rug|soft|grey");

    bothWays(recipe.formatted("tag"), page.replace("KIND", "tag"), page.replace("KIND", "chip"))
        .forEach(mended -> mended.hasRecipe(recipe.formatted("chip")));
  }

  @Test
  void mendsATableAndARenamedColumn() {
    String recipe =
        "{table: '#%s', each: true, fields: {name: {jsonpath: $.Name}, price: {jsonpath: $.%s}}}";
    String page =
        "<table><tr><th>Day<th>Open<tr><td>Monday<td>9</table><table id=%s><tr><th>Name<th>%s"
            + items("<tr><td>%s<td>%s", "Desk lamp|24.50", "Oak chair|80.00");

    bothWays(
            recipe.formatted("goods", "Price"),
            page.formatted("goods", "Price"),
            page.formatted("range", "Euros"))
        .forEach(mended -> mended.hasRecipe(recipe.formatted("range", "Euros")));
  }

  @Test
  void leavesTheHeadersOutOfMendedRows() {
    String recipe = "{css: '.goods tr:has(td)', each: true, fields: {name: {css: a}}}";
    String rows =
        "<tr><th><a>Name</a><th>Price"
            + items("<tr><td><a>%s</a><td>%s", "Desk lamp|24.50", "Oak chair|80.00");

    bothWays(recipe, "<table class=goods>" + rows, "<table class=range>" + rows)
        .forEach(mended -> mended.gives("name: Desk lamp", "name: Oak chair"));
  }

  @Test
  void mendsATableThatBecameCards() {
    String recipe =
        "{table: table, each: true, fields: {name: {jsonpath: $.Name}, price: {jsonpath: $.Price, as: number}}}";
    String[] rows = {"Desk lamp|24.50", "Oak chair|80.00", "Wool rug|120.00"};

    bothWays(
            recipe,
            "<table><tr><th>Name<th>Price" + items("<tr><td>%s<td>$%s", rows),
            "<ul>" + items(CARD, rows))
        .forEach(mended -> mended.hasRecipe(CARDS));
  }

  @Test
  void mendsAJsonListAndItsCursor() {
    String recipe =
        "{jsonpath: $.items, each: true, fields: {name: {jsonpath: $.name}}, next: {param: after, jsonpath: $.cursor}}";
    String before = "{items: [{name: Desk lamp}, {name: Oak chair}], cursor: abc123}";
    String now =
        "{facets: [{name: Red}], data: {rows: [{title: Oak chair}, {title: Wool rug}]}, page: {cursor: xyz789}}";

    fromCopy(recipe, before, now)
        .hasRecipe(
            "{jsonpath: '$.data.rows[*]', each: true, fields: {name: {jsonpath: $.title}}, next: {param: after, jsonpath: $.page.cursor}}");
  }

  @Test
  void mendsTheNextLinkAndKeepsItsLimits() {
    String recipe = "{css: .name, each: true, next: {css: %s, depth: 3}}";

    bothWays(
            recipe.formatted("a.more"),
            OLD + "<a class=more href=?page=2>Next</a>",
            OLD + "<a rel=next href=?page=2>Next</a>")
        .forEach(mended -> mended.hasRecipe(recipe.formatted("'a[rel=next]'")));
  }

  @Test
  void theLastPagesLinkBackIsNotTakenForNext() {
    String recipe = "{css: .name, each: true, next: {css: .next a}}";
    String pager = "<p class=%s><a class=page-link href=?page=%d>%s</a>";

    fromCopy(
            recipe,
            OLD + pager.formatted("next", 2, "Next"),
            OLD + pager.formatted("back", 1, "Previous"))
        .isUnchanged(false);
  }

  @Test
  void copesWithAHugeListAndADeepPage() {
    String[] rows =
        IntStream.range(0, 3000)
            .mapToObj(i -> "Lamp " + i + "|" + i + ".50")
            .toArray(String[]::new);

    fromCopy(RECIPE, items(OLD_ITEM, rows), "<div>".repeat(490) + "<ul>" + items(CARD, rows))
        .hasRecipe(CARDS);
  }

  @Test
  void figuresThatStandUnderAnotherHeaderAreFollowedOrNamed() {
    String recipe =
        "{css: 'tr:has(> td)', each: true, fields: {item: {css: td}, stock: {css: 'td:nth-child(2)', as: number}}}";
    String before =
        "<table><tr><th>Item<th>Stock<tr><td>Lamp<td>31<tr><td>Desk<td>12<tr><td>Chair<td>47</table>";
    String now =
        "<table><tr><th>Item<th>Weight<th>In store<tr><td>Lamp<td>25<td>31<tr><td>Desk<td>30<td>12<tr><td>Chair<td>18<td>46</table>";

    Mended.fromCopy(recipe, before, now)
        .gives("{item: Lamp, stock: 31}", "{item: Desk, stock: 12}", "{item: Chair, stock: 46}");
  }
}
