package dev.weir.learn.pick;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

class PickerTest {
  private static final String CARDS = cards("card", "Lamp", "Desk", "Chair", "Sofa");

  private Sample page;
  private List<Sample> earlier = List.of();
  private FieldLayout layout = FieldLayout.of(MissingNode.getInstance());
  private String active;

  private static String cards(String name, String... things) {
    return Stream.of(things)
        .map(
            thing ->
                "<div class=%s><h2><a href=/%2$s>%2$s</a></h2><p class=price>$%3$s</div>"
                    .formatted(name, thing, thing.length()))
        .collect(Collectors.joining("", "<div>", "</div>"));
  }

  private void open(String html, String recipe) {
    page = Samples.html(html);
    if (!recipe.isEmpty()) {
      layout = FieldLayout.of(Uncheck.get(() -> new YAMLMapper().readTree(recipe)));
    }
  }

  private Picker picker() {
    return new Picker(page, earlier, layout);
  }

  private Element element(String text) {
    return page.tree().getElementsContainingOwnText(text).first();
  }

  private void click(String text) {
    keep(picker().value(element(text), active));
  }

  private void keep(Picked picked) {
    layout = picked.layout();
    active = picked.field();
  }

  /** The engine's own results, with backticks for quotes. */
  private List<String> rows(Sample on) {
    return on.results(layout.query()).stream()
        .map(row -> row.toString().replace('"', '`'))
        .toList();
  }

  @Test
  void aClickInTheMainListGivesARowForEachItemAndOneOutsideTheSameValueInEach() {
    open("<h1>Shop</h1>" + CARDS, "");
    click("Desk");
    click("$5");
    click("Shop");
    click("Sofa");

    assertThat(rows(page)).hasSize(4).startsWith("{`title`:`Lamp`,`price`:4,`headline`:`Shop`}");
    assertThat(active).isEqualTo("title");
  }

  @Test
  void aLinkIsKnownByItsLabelRatherThanByLeavingTheSite() {
    open("<h1>json</h1><p><b>Source:</b> <a class=external href=/j>json.py</a>", "");
    click("json.py");

    assertThat(rows(Samples.html("<h1>zlib</h1><p>See <a class=external href=/z>zlib.net</a>")))
        .noneMatch(row -> row.contains("zlib.net"));
    assertThat(rows(page)).containsExactly("{`source`:`json.py`}");
  }

  @Test
  void theRowsOfATableOfFactsAreFieldsOfTheirOwn() {
    open("<table><tr><th>Weight<td>4<tr><th>Height<td>70<tr><th>Maker<td>Acme</table>", "");
    click("4");
    click("70");

    assertThat(rows(page)).containsExactly("{`weight`:4,`height`:70}");
  }

  @Test
  void aClickInATableWithAHeaderGivesItsRowsAndNoOthers() {
    String table =
        "<table id=%s><tr><th>Product<th>Version<tr><td>PHP<td>8.2.%s<tr><td>ICU<td>72.1</table>";
    open(table.formatted("software", "37") + table.formatted("other", "0") + CARDS, "");
    click("8.2.37");

    assertThat(rows(page)).containsExactly("{`version`:`8.2.37`}", "{`version`:`72.1`}");
  }

  @Test
  void aSecondLikeValueMakesRowsOrElseAList() {
    String tags = "<h1>Lamp</h1><ul class=tags><li>red<li>tall<li>oak</ul>";
    open(tags, "fields: {tag: {css: li}}");
    active = "tag";
    click("oak");
    assertThat(rows(page)).containsExactly("{`tag`:`red`}", "{`tag`:`tall`}", "{`tag`:`oak`}");

    open(tags, "fields: {name: //h1, tag: {css: li}}");
    click("oak");
    assertThat(rows(page)).containsExactly("{`name`:`Lamp`,`tag`:[`red`,`tall`,`oak`]}");
  }

  @Test
  void anExampleOutsideTheItemsWidensTheList() {
    open(
        CARDS + cards("card new", "Rug", "Vase"),
        "{css: '.card:not(.new)', each: true, fields: {name: {css: h2}}}");
    keep(picker().refine("name", element("Vase")));

    assertThat(rows(page)).hasSize(6);
  }

  @Test
  void aRefinedFieldKeepsItsConversionAndStaysRightOnEarlierPages() {
    earlier = List.of(Samples.html("<h1>Lamp</h1><p class=price>$4</p>"));
    open("<h1>Desk</h1><p class=sale>$9</p>", "fields: {price: {css: .price, as: integer}}");
    keep(picker().refine("price", element("$9")));

    assertThat(rows(page)).containsExactly("{`price`:9}");
    assertThat(rows(earlier.get(0))).containsExactly("{`price`:4}");
  }

  @Test
  void aClickBesideASchemaItemKeepsTheItemsFields() {
    String data =
        "<script type=application/ld+json>{\"@type\": \"Product\", \"sku\": \"A1\"}</script>";
    open(data + "<h1>Lamp</h1>", "{item: Product, fields: {sku: {jsonpath: $.sku}}}");
    click("Lamp");

    assertThat(rows(page)).containsExactly("{`sku`:`A1`,`title`:`Lamp`}");
  }

  @Test
  void aFollowKeepsTheFieldsAndLeavesOutTheItemsWithNoLink() {
    open(
        CARDS + "<div class=card><h2>Sold out</h2></div>",
        "{css: .card, each: true, fields: {name: {css: h2}}}");
    keep(picker().follow(element("Desk")));
    layout = layout.renamed("link", "page");
    Preview preview = Preview.of(page, layout.query());

    assertThat(layout.query().get("url").asText()).isEqualTo("{page}");
    assertThat(preview.filled()).isEqualTo(Map.of("name", 4, "page", 4));
    assertThat(preview.total()).isEqualTo(4);
    assertThat(preview.followed()).isEqualTo("https://example.org/Lamp");
    assertThatThrownBy(() -> layout.withoutField("page")).hasMessageContaining("stop following");
  }

  @Test
  void thePreviewLeavesOutTheLinksThatTheEngineDoes() {
    open(CARDS, "{css: a, each: true, except: '*Lamp', follow: //h1}");
    Preview preview = Preview.of(page, layout.query());

    assertThat(preview.total()).isEqualTo(3);
    assertThat(preview.followed()).isEqualTo("https://example.org/Desk");
  }

  @Test
  void onlyAListTakesANextLink() {
    open(CARDS + "<a href=/b>Further things</a>", "css: h2");
    assertThatThrownBy(() -> picker().next(element("Further"))).hasMessageContaining("only a list");

    open(CARDS + "<a href=/b>Further things</a>", "{css: h2, each: true}");
    assertThat(Preview.of(page, picker().next(element("Further")).query()).next())
        .containsExactly(element("Further"));
  }
}
