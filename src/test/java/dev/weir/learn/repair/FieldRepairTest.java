package dev.weir.learn.repair;

import static dev.weir.learn.repair.Mended.bothWays;
import static dev.weir.learn.repair.Mended.fromCopy;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FieldRepairTest {
  private static final String SHOP = "fields: {name: {css: h1}, price: {css: .price, as: number}}";
  private static final String LAMP =
      "<h1>Desk lamp</h1><p class=price>$24.50</p><p class=stock>In stock";

  @Test
  void mendsOnlyTheBrokenSelectorAndSaysSo() {
    String recipe = "fields: {name: //h1, price: {css: .price, as: number, required: true}}";
    for (Mended mended : bothWays(recipe, LAMP, "<h1>Desk lamp</h1><b class=cost>$24.50</b>")) {
      mended.hasRecipe("fields: {name: //h1, price: {css: .cost, as: number, required: true}}");
      assertThat(mended.repair().notes())
          .containsExactly(
              "name: gives \"Desk lamp\", as before",
              "price: gave 24.5, and now gives 24.5. Mended from {css: .price, as: number} to"
                  + " {css: .cost, as: number}");
    }
  }

  @Test
  void aChangedValueIsNotBroken() {
    String sale =
        "<h1>Desk lamp</h1><del>$24.50</del><p class=price>$19.00</p><p>List price: <b>$24.50</b>";
    for (Mended mended : bothWays(SHOP, LAMP, sale)) {
      mended.isUnchanged(true);
      assertThat(mended.repair().notes())
          .contains(
              "price: gave 24.5, and now gives 19",
              "Nothing is broken on this page, so nothing is changed.");
    }
  }

  @Test
  void passesOverTheOldValueWhereItIsStruckOutOrInARelatedList() {
    String now =
        """
        <h1>Desk lamp</h1><s class=amount-before>$24.50</s><p class=amount>$19.00</p>
        <ul class=related><li>Shade <i class=amount>$24.50</i><li>Bulb <i class=amount>$3.00</i></ul>
        """;
    bothWays(SHOP, LAMP, now).forEach(mended -> mended.gives("{name: Desk lamp, price: 19}"));
  }

  @Test
  void aDiscountThatEndedIsNotMendedOntoThePrice() {
    String page =
        "<meta itemprop=price content=%s><h1>Desk lamp</h1><div class=buy>%s</div><p class=stock>In stock";
    String before =
        page.formatted("15.00", "<del class=was>$20.00</del><b class=sale-price>$15.00</b>");
    String now = page.formatted("20.00", "<b class=price>$20.00</b>");
    String recipe = "fields: {name: {css: h1}, was: {css: .was}, sale_price: {css: .sale-price}}";
    bothWays(recipe, before, now).forEach(mended -> mended.isUnchanged(false));
  }

  @Test
  void aMissingRowIsNotMendedOntoItsNeighbour() {
    String row = "<tr><th>%s<td class=data>%s";
    String before =
        "<h1>Ada</h1><table>"
            + row.formatted("Born", "1 May 1815")
            + row.formatted("Died", "2 June 1852");
    String now =
        "<h1>Tim</h1><table>"
            + row.formatted("Born", "8 June 1955")
            + row.formatted("Wed", "3 July 1990");
    bothWays("fields: {name: //h1, died: \"//th[.='Died']/../td\"}", before, now)
        .forEach(mended -> mended.isUnchanged(false));
  }

  @Test
  void aFieldThatWasEmptyBeforeIsNotBroken() {
    bothWays("fields: {name: {css: h1}, note: {css: .note}}", LAMP, LAMP + "<p class=remark>New")
        .forEach(mended -> mended.isUnchanged(true));
  }

  @Test
  void saysSoIfTheRecipeGaveNothingOnTheCopy() {
    Mended mended = fromCopy(SHOP, "<p>Moved", LAMP);

    mended.isUnchanged(false);
    assertThat(mended.repair().notes()).last().asString().contains("gives nothing on the old copy");
  }

  @Test
  void aMetaTagTellsTheNewValueWhenTheContentHasChangedToo() {
    String meta = "<meta name=author content='%s'>";
    String before = meta.formatted("Ada Byron") + "<h1>Engines</h1><p class=c7>Ada Byron";
    String now =
        meta.formatted("Tim Lee") + "<main><b class=k1>Sue Park</b><p class=k2>Tim Lee</main>";

    fromCopy("fields: {who: {css: .c7}}", before, now).gives("who: Tim Lee");
  }

  @Test
  void aLabelFindsAChangedValueInNewMarkup() {
    String before = "<table><tr><th>Weight<td class=w>2 kg<tr><th>Height<td class=h>40 cm</table>";
    String now = "<dl><dt>Height<dd>55 cm<dt>Weight<dd>3 kg</dl>";

    bothWays("fields: {weight: {css: .w}, height: {css: .h}}", before, now)
        .forEach(mended -> mended.gives("{weight: 3 kg, height: 55 cm}"));
  }

  @Test
  void aShortenedLabelFindsAChangedValueInTheOneBoxThatWasRebuilt() {
    String rest =
        "<nav class='menu top site main links'>Home</nav><footer class='end terms legal'>Terms</footer>";
    String before =
        rest + "<table><tr><th>Listed height<td>206 cm<tr><th>Listed weight<td>131 kg</table>";
    String now = rest + "<aside><dl><dt>Weight<dd>109 kg<dt>Height<dd>213 cm</dl></aside>";

    fromCopy("fields: {height: //td}", before, now).gives("height: 213 cm");
  }

  @Test
  void theOldValuesAreFoundUnderRenamedLabels() {
    String before =
        """
        <table><tr><th>County<td><a href='/?title=Mercia&redlink=1'>Mercia</a>
        <tr><th>Population<td>1,571</table>
        """;
    String now =
        """
        <a rel=discussion href='/?title=Talk&redlink=1'>Discussion</a>
        <p><span class=fact-label>Inhabitants</span> <span class=fact-value>1,571</span>
        <p><span class=fact-label>Lies in</span> <span class=fact-value>Mercia</span>
        """;
    String recipe =
        """
        fields:
          county: "//th[.='County']/../td"
          people: {xpath: "//th[.='Population']/../td", as: number}
        """;
    for (Mended mended : bothWays(recipe, before, now)) {
      mended.gives("{county: Mercia, people: 1571}");
      assertThat(mended.repair().notes().get(1)).contains("='Inhabitants']");
    }
  }

  @Test
  void leavesAFieldAloneIfTwoPlacesAreEquallyLikely() {
    Mended mended =
        fromCopy(
            SHOP,
            LAMP,
            "<h1>Desk lamp</h1>By Lux<div><p class=net-price>$20.00<p class=gross-price>$23.80</div>");

    mended.isUnchanged(false);
    assertThat(mended.repair().notes().get(1)).contains("equally likely");
  }

  @Test
  void mendsASelectorThatNowHitsAnotherElement() {
    bothWays(
            "fields: {title: {css: h3}}",
            "<h3>A history of lamps</h3>",
            "<h1>A history of lamps</h1><aside><h3>Follow us</h3></aside>")
        .forEach(mended -> mended.hasRecipe("fields: {title: {css: h1}}"));
  }

  @Test
  void mendsASelectorWhoseElementHasGainedOtherText() {
    fromCopy(
            "fields: {author: {css: .by}}",
            "<p class=by>Ada Byron",
            "<p class=by><i>edit</i> <a rel=author>Ada Byron</a>")
        .gives("author: Ada Byron");
  }

  @Test
  void namesASelectorThatARedesignLeftOnAnUnlikeElement() {
    fromCopy(
            "fields: {price: {css: b}}",
            "<p class=buy><b>$24.50</b>",
            "<footer class=end><b>Follow us</b></footer>")
        .isUnchanged(false);
  }

  @Test
  void mendsAConversionThatNowFails() {
    bothWays(SHOP, LAMP, "<html lang=de><h1>Desk lamp</h1><p class=price>1.019,90 €")
        .forEach(
            mended ->
                mended.hasRecipe(
                    "fields: {name: {css: h1}, price: {css: .price, as: number, locale: de}}"));
    bothWays(SHOP, LAMP, "<h1>Desk lamp</h1><p class=price>Now only $22.00!")
        .forEach(mended -> mended.gives("{name: Desk lamp, price: 22}"));
  }

  @Test
  void aPriceOnRequestIsLeftAlone() {
    String shipping = "<p class=shipping>$4.90";
    bothWays(
            SHOP,
            LAMP + shipping,
            "<h1>Desk lamp</h1><p class=price>On request</p><p class=stock>In stock" + shipping)
        .forEach(mended -> mended.isUnchanged(false));
  }

  @Test
  void findsADateInAnotherFormatAndKeepsItsType() {
    bothWays(
            "fields: {day: {css: .posted, as: day}}",
            "<p class=posted>25 March 2024",
            "<p class=a>Hello<p class=when>25/03/2024")
        .forEach(mended -> mended.gives("day: '2024-03-25'"));
  }

  @Test
  void findsAValueThatMovedIntoEmbeddedDataAndKeepsItText() {
    String now =
        "<script type=application/ld+json>{\"@type\": \"Product\", \"sku\": 4711083}</script>";

    bothWays("fields: {sku: {css: .sku}}", "<p class=sku>4711083", now)
        .forEach(
            mended ->
                mended.hasRecipe("fields: {sku: {item: Product, jsonpath: $.sku, as: text}}"));
  }

  @Test
  void followsKeysThatMovedInJson() {
    String recipe = "fields: {name: {jsonpath: $.name}, price: {jsonpath: $.price}}";
    String now = "{data: {title: Desk lamp, weight: 1.5, offer: {amount: 19.5}}}";

    bothWays(recipe, "{name: Desk lamp, weight: 1.5, price: 24.5}", now)
        .forEach(mended -> mended.gives("{name: Desk lamp, price: 19.5}"));
  }

  @Test
  void mendsAnArticleWhoseTextWasEdited() {
    String text =
        "<p>Lamps have lit our desks for more than a century, and few things changed less.<p>%s";
    String before =
        "<div class=story>" + text.formatted("The first were made of brass.") + "</div>";
    String now =
        "<nav>Home</nav><div class=prose>"
            + text.formatted("The first were made of iron.")
            + "</div><p>Imprint and terms";

    bothWays("fields: {body: {css: .story, as: markdown}}", before, now)
        .forEach(mended -> mended.hasRecipe("fields: {body: {css: .prose, as: markdown}}"));
  }

  @Test
  void mendsTheChoiceOfFallbacksThatGaveTheValue() {
    String recipe = "fields: {price: [{css: .offer}, {css: .price}]}";

    fromCopy(recipe, LAMP, "<p class=cost>$24.50")
        .hasRecipe("fields: {price: [{css: .offer}, {css: .cost}]}");
    bothWays(recipe, "<p class=offer>$15.00<p class=price>$24.50", "<p class=price>$24.50")
        .forEach(mended -> mended.isUnchanged(true));
  }

  @Test
  void mendsTheBoxAroundNestedFields() {
    String recipe = "fields: {seller: {css: .%s, fields: {name: {css: b}, town: {css: i}}}}";
    String page = "<p><b>Sale</b> <i>today</i><div class=%s><b>Lux Ltd</b> <i>Leeds</i></div>";

    bothWays(recipe.formatted("seller"), page.formatted("seller"), page.formatted("vendor"))
        .forEach(mended -> mended.hasRecipe(recipe.formatted("vendor")));
  }

  @Test
  void readsTheMarkupWhenASchemaItemIsGone() {
    String recipe =
        "{item: Product, fields: {name: {jsonpath: $.name}, price: {jsonpath: $.price, as: number}}}";
    String before =
        "<script type=application/ld+json>{\"@type\": \"Product\", \"name\": \"Desk lamp\", \"price\": 24.5}</script>";

    bothWays(recipe, before, LAMP)
        .forEach(mended -> mended.gives("{name: Desk lamp, price: 24.5}"));
  }

  @Test
  void aPagesTextCannotBreakALineOfTheNotes() {
    Mended mended = fromCopy("{css: p, attr: title}", "<p title=a>", "<p title='b\n\u001b[2J'>");

    assertThat(mended.repair().notes().get(0)).endsWith("now gives \"b  [2J\"");
  }

  @Test
  void aCategoryThatIsGoneIsNotMendedOntoTheLogoOfTheSameName() {
    String before = "<h1>Alby</h1><div id=catlinks><ul><li><a href=/towns>Towns</a></ul></div>";
    String now = "<div class=branding-box><a href=/>Towns</a></div><h1 class=heading>Alby</h1>";

    fromCopy("fields: {cats: {css: '#catlinks a', all: true}}", before, now).isUnchanged(false);
  }

  @Test
  void aFieldThatWasEmptyBeforeTooIsNotCalledSound() {
    String page = "<h1>Desk lamp</h1><b class=cost>$24.50</b>";

    assertThat(fromCopy(SHOP, page, page).repair().notes())
        .last()
        .asString()
        .startsWith("Nothing is changed. If price should have a value here");
  }
}
