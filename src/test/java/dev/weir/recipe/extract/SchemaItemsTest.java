package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.fuzz;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The key {@code item}. */
class SchemaItemsTest {
  private static final String MICRODATA =
      """
      <div itemscope itemtype="https://schema.org/Product" itemref="extra">
        <p itemprop=brand itemscope itemtype="http://schema.org/Brand"><span itemprop=name>Acme</span></p>
        <h1><a itemprop=name href=/lamp>Salt &amp; pepper</a></h1><img itemprop=image src=/a.png><img itemprop=image src=b.png>
        <div itemprop=offers itemscope itemtype="https://schema.org/Offer"><b itemprop=price content=24.50>24,50 €</b></div>
      </div><time id=extra itemprop=releaseDate datetime=2024-03-05>March</time>""";

  private static String script(String json) {
    return "<script type='application/ld+json'>" + json.replace('\'', '"') + "</script>";
  }

  private static String names(String html) {
    return shown("{item: Product, jsonpath: $.name, all: true}", HTML, html);
  }

  @Test
  void microdataReadsAsJsonLdDoes() {
    String json =
        "{'@type':'Product','brand':{'@type':'Brand','name':'Acme'},'name':'Salt & pepper','image':['http://shop.test/a.png','http://shop.test/forum/b.png'],"
            + "'offers':{'@type':'Offer','price':'24.50'},'releaseDate':'2024-03-05'}";

    assertThat(shown("{item: Product}", HTML, MICRODATA)).isEqualTo(json);
    assertThat(shown("{item: Product}", HTML, script(json.replace("&", "&amp;")))).isEqualTo(json);
    assertThat(shown("{item: Product, all: true}", HTML, script(json) + MICRODATA + script(json)))
        .isEqualTo("[" + json + "]");
    assertThat(
            shown(
                "{item: Offer, fields: {price: {jsonpath: $.price, as: number}}}", HTML, MICRODATA))
        .isEqualTo("{'price':24.5}");
  }

  @Test
  void outerItemsComeFirstAndTheirPartsAreNoItems() {
    String list =
        "{'@type':'ItemList','itemListElement':[{'@type':'ListItem','item':{'@type':'schema:Product','name':'Listed'}}]}";
    String own =
        "{'@graph':[{'@type':['Thing','https://schema.org/Product'],'name':'Own','isSimilarTo':{'@type':'Product','name':'Part'}}]}";

    assertThat(names(script(list) + script(own))).isEqualTo("['Own','Listed']");
    assertThat(shown("{item: [Recipe, ItemList], jsonpath: \"$['@type']\"}", HTML, script(list)))
        .isEqualTo("'ItemList'");
  }

  @Test
  void oneItemInSeveralDescriptionsIsOne() {
    String parts =
        script("{'@type':'Product','@id':'#p','name':'Cup, blue','sku':'C1'}")
            + script("{'@type':'Product','@id':'#p','color':'blue'}");
    String microdata =
        "<p itemscope itemtype=https://schema.org/Product><b itemprop=name>Cup</b><i itemprop=sku>C1</i></p>";

    assertThat(shown("{item: Product, all: true}", HTML, parts + microdata))
        .isEqualTo("[{'@type':'Product','@id':'#p','name':'Cup, blue','sku':'C1','color':'blue'}]");
    assertThat(names(parts + script("{'@type':'Product','@id':'#p','name':'Mug'}")))
        .isEqualTo("['Cup, blue','Mug']");
  }

  @Test
  void referencesAreFilledInUnlessTheyLeadBack() {
    String graph =
        "[{'@type':'Article','@id':'#a','author':{'@id':'#p'}},{'@type':'Person','@id':'#p','name':'Ann','subjectOf':{'@id':'#a'}}]";

    assertThat(shown("{item: Article, jsonpath: $.author}", HTML, script(graph)))
        .isEqualTo("{'@type':'Person','@id':'#p','name':'Ann','subjectOf':{'@id':'#a'}}");
  }

  @Test
  void aBrokenBlockIsAProblemOnlyIfItMayHoldTheItem() {
    String good = script("{'@type':'Product','name':'Lamp'}");

    assertThat(names(script("{'@type':'WebSite',,") + good)).isEqualTo("['Lamp']");
    assertThat(names(script("{'@type':'Product',,") + good))
        .startsWith("['Lamp',null] ! the page has JSON-LD");
  }

  @Test
  void referencesThatLoopOrMultiplyFail() {
    String loop =
        "<div itemscope itemtype=Product itemref=a></div><p id=a itemprop=x itemscope itemref=b></p><p id=b itemprop=x itemscope itemref=a></p>";
    String doubling =
        IntStream.range(0, 40)
            .mapToObj(
                i -> "<p id=p%d itemprop='x y' itemscope itemref=p%d></p>".formatted(i, i + 1))
            .collect(Collectors.joining());
    String wide =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    "{'@type':'%s','@id':'%d','x':[%s1]}"
                        .formatted(
                            i == 0 ? "Product" : "T",
                            i,
                            "{'@id':'%d'},".formatted(i + 1).repeat(300)))
            .collect(Collectors.joining(",", "[", "]"));

    assertFault(Reason.BAD_DOCUMENT, "form a loop", () -> names(loop));
    assertFault(
        Reason.TOO_LARGE,
        "expand past",
        () -> names("<div itemscope itemtype=Product itemref=p0></div>" + doubling));
    assertFault(Reason.TOO_LARGE, "expand past", () -> names(script(wide)));
  }

  @Test
  void aQueryThatMissesOrReadsMicrodataByHandGetsAHint() {
    for (String query : List.of("{css: .price}", "{css: '[itemprop=name]'}")) {
      assertThat(Pages.EXTRACTOR.explain(page(query, HTML), MICRODATA.getBytes(UTF_8)))
          .anyMatch(hint -> hint.endsWith("by its type: Product"));
    }
    assertThat(Pages.EXTRACTOR.explain(page("//h1", HTML), MICRODATA.getBytes(UTF_8))).isEmpty();
  }

  @Test
  void damagedPagesNeverCrash() {
    String graph =
        "[{'@type':'Product','@id':'a','x':[{'@id':'b'}],'y':{'@id':'c','z':{'@id':'b'}}},{'@id':'b','y':{'@id':'c'},'w':{'@id':'a'}}]";
    fuzz(
        "{item: Product, all: true}",
        HTML,
        (MICRODATA + script(graph)).getBytes(UTF_8),
        "abc[]{}\",: <>",
        1000);
  }
}
