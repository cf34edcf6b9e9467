package dev.weir.learn;

import static dev.weir.learn.page.Samples.html;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.Wanted;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import java.util.List;
import org.jsoup.nodes.Entities;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Learning one record from examples. JSON is written with backticks for its quotes. */
class FromExamplesTest {
  static JsonNode json(String text) {
    return Json.read(text.replace('`', '"'));
  }

  /** As {@code --example} gives it. */
  static Example typedIn(Sample page, String value) {
    return new Example(page.whole(), new Wanted(json(value), false), "the page");
  }

  static Example line(String origin, Sample page, String value) {
    return new Example(page.whole(), new Wanted(json(value), true), origin);
  }

  static Learned learn(Example... examples) {
    return Learner.fromExamples(List.of(examples), Learner.Shape.GUESS);
  }

  static Sample jsonPage(String text) {
    return Samples.of("https://example.org/api", "application/json", Json.bytes(json(text)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
          <title>Lamp | Shop</title><h1>Lamp</h1><p>Lamp ¦ Lamp ¦ {`css`:`h1`}
          <p class='col-6 css-1x2y3z maker'>Acme<p>x ¦ Acme ¦ {`css`:`.maker`}
          <p class='Card_maker__a1B2c'>Acme<p>x ¦ Acme ¦ {`css`:`[class*=Card_maker_]`}
          <p id=ctl00_Main_lblMaker>Acme<p>x ¦ Acme ¦ {`css`:`[id$=_lblMaker]`}
          <div class='maker acme'>Acme</div><p>x ¦ Acme ¦ {`css`:`.maker`}
          <meta property='og:brand' content=Acme> ¦ Acme ¦ {`css`:`meta[property='og:brand']`,`attr`:`content`}
          <p class=price>24,50 €</p> ¦ 24.50 ¦ {`css`:`.price`,`as`:`number`,`locale`:`de`}
          <p class=price>$1,299.00</p> ¦ 1299 ¦ {`css`:`.price`,`as`:`number`}
          <html lang=fr><p class=price>12 €</p> ¦ 12 ¦ {`css`:`.price`,`as`:`number`,`locale`:`fr`}
          <html lang=de><meta itemprop=price content=12> ¦ 12 ¦ {`css`:`meta[itemprop=price]`,`attr`:`content`,`as`:`number`}
          <p class=stock>In stock (22 available) ¦ 22 ¦ {`css`:`.stock`,`regex`:`\\\\((.+?) available`,`as`:`number`}
          <p class=zip>02886 ¦ 02886 ¦ {`css`:`.zip`}
          <p class=byline>By Ann Lee ¦ Ann Lee ¦ {`css`:`.byline`,`regex`:`By (.+)`}
          <title>Lamp - Acme Shop</title> ¦ Lamp ¦ {`css`:`title`,`regex`:`^(.+) - `}
          <p class='star-rating Three'><i></i> ¦ Three ¦ {`css`:`.star-rating`,`attr`:`class`,`regex`:`star-rating (.+)`}
          <p class=size>2 m<sup class=note>[1]</sup> ¦ 2 m ¦ {`css`:`.size`,`without`:`.note`}
          <html lang=de><p class=day>5. April 2024 ¦ 2024-04-05 ¦ {`css`:`.day`,`as`:`day`,`locale`:`de`}
          <p class=day>5 mars 2024 ¦ 2024-03-05 ¦ {`css`:`.day`,`as`:`day`,`locale`:`fr`}
          <p class=day>05/03/2024 ¦ 2024-03-05 ¦ {`css`:`.day`,`as`:`day`,`format`:`d/M/yyyy`}
          <time datetime=2024-03-05T10:00:00Z>today</time> ¦ 2024-03-05 ¦ {`css`:`time`,`as`:`day`}
          <p class=sold>Yes ¦ true ¦ {`css`:`.sold`,`as`:`boolean`}
          <a class=maker href=../acme>x</a> ¦ https://example.org/acme ¦ {`css`:`.maker`,`as`:`link`}
          <table><tr><th>Colour<td>red<tr><th>Maker<td>Acme<tr><th>Fit<td>E27</table> ¦ Acme ¦ {`xpath`:`//th[normalize-space()='Maker']/following-sibling::td[1]`}
          <dl><dt>Colour<dd>red<dt>Maker<dd>Acme<dt>Fit<dd>E27</dl> ¦ Acme ¦ {`xpath`:`//dt[normalize-space()='Maker']/following-sibling::dd[1]`}
          <ul><li>Colour: red<li>Maker: Acme<li>Fit: E27</ul> ¦ Acme ¦ {`xpath`:`//li[starts-with(normalize-space(), 'Maker:')]`,`regex`:`Maker: (.+)`}
          <p><b>Colour:</b> red<br><b>Maker:</b> Acme ¦ Acme ¦ {`xpath`:`//b[normalize-space()='Maker:']/following-sibling::text()[normalize-space()][1]`}
          <table id=t><tr><th>Colour<th>Maker<tr><td>red<td>Acme</table> ¦ Acme ¦ {`table`:`#t`,`jsonpath`:`$.Maker`}
          <script type=application/ld+json>{"@context":"https://schema.org","@type":"Product","brand":{"name":"Acme"}}</script> ¦ Acme ¦ {`item`:`Product`,`jsonpath`:`$.brand.name`,`as`:`text`}
          <script>window.state = {lamp: {maker: 'Acme'}}</script> ¦ Acme ¦ {`variable`:`state`,`jsonpath`:`$.lamp.maker`,`as`:`text`}
          <script id=__NEXT_DATA__ type=application/json>{"props":{"pageProps":{"maker":"Acme"}}}</script> ¦ Acme ¦ {`appData`:true,`jsonpath`:`$.props.pageProps.maker`,`as`:`text`}
          <div id=app data-props='{"maker":"Acme"}'></div> ¦ Acme ¦ {`css`:`#app`,`attr`:`data-props`,`jsonpath`:`$.maker`,`as`:`text`}
          """)
  void findsAValue(String page, String value, String query) {
    Learned learned = learn(typedIn(html(page), "{`it`:`" + value + "`}"));

    assertThat(learned.recipe()).hasToString("{\"fields\":{\"it\":" + json(query) + "}}");
    assertThat(learned.complete()).isTrue();
  }

  @Test
  void findsValuesInJsonByTheirNamesAndNotTheirPlaces() {
    Sample page =
        jsonPage("{`id`:7,`specs`:[{`name`:`Fit`,`value`:`E27`},{`name`:`Maker`,`value`:`Acme`}]}");

    assertThat(learn(typedIn(page, "{`id`:`7`,`maker`:`Acme`}")).recipe())
        .isEqualTo(
            json(
                "{`fields`:{`id`:{`jsonpath`:`$.id`,`as`:`text`},`maker`:{`jsonpath`:`$.specs[?(@.name=='Maker')].value`,`as`:`text`}}}"));
  }

  @Test
  void aTypedTextStaysText() {
    assertThat(learn(line("a", html("<p class=year>1999"), "{`year`:`1999`}")).recipe())
        .isEqualTo(json("{`fields`:{`year`:{`css`:`.year`}}}"));
  }

  @Test
  void aSecondExampleNarrowsTheChoice() {
    String page = "<h1>%s</h1><p class=maker>%s";

    Learned learned =
        learn(
            line("a", html(page.formatted("Acme", "Acme")), "{`by`:`Acme`}"),
            line("b", html(page.formatted("Lamp", "Lux")), "{`by`:`Lux`}"));

    assertThat(learned.recipe()).isEqualTo(json("{`fields`:{`by`:{`css`:`.maker`}}}"));
  }

  @Test
  void aNullSaysThatThePageHasNoSuchValue() {
    Learned learned =
        learn(
            line("a", html("<div class=sale><p class=price>5</div>"), "{`offer`:5}"),
            line("b", html("<p class=price>7"), "{`offer`:null}"));

    assertThat(html("<p class=price>9").results(learned.recipe()))
        .containsExactly(json("{`offer`:null}"));
  }

  @Test
  void twoTemplatesGiveFallbacks() {
    Learned learned =
        learn(
            line("a", html("<p class=price>5<p>x"), "{`price`:5}"),
            line("b", html("<b class=deal>7</b>"), "{`price`:7}"));

    assertThat(learned.recipe().at("/fields/price"))
        .isEqualTo(json("[{`css`:`.price`,`as`:`number`},{`css`:`.deal`,`as`:`number`}]"));
  }

  @Test
  void aListAsksForAllItsMembersWhereverTheyStand() {
    Sample page =
        html(
            "<a>Home</a><p class=tags><a>red</a> <a>tall</a></p><b class=street>High St</b><i class=town>Bath</i>");

    assertThat(
            learn(line("a", page, "{`tags`:[`red`,`tall`],`address`:[`High St`,`Bath`]}")).recipe())
        .isEqualTo(
            json(
                "{`fields`:{`tags`:{`css`:`.tags a`,`all`:true},`address`:{`css`:`.town, .street`,`all`:true}}}"));
  }

  @Test
  void nestedValuesGiveNestedQueries() {
    String review = "<div class=review><b class=by>%s</b><i class=stars>%d</i></div>";
    Sample page =
        html(
            "<h1>Lamp</h1>"
                + review.formatted("Ann", 4)
                + review.formatted("Bob", 2)
                + review.formatted("Cy", 5));

    Learned learned =
        learn(line("a", page, "{`item`:{`name`:`Lamp`},`reviews`:[{`by`:`Ann`,`stars`:4}]}"));

    assertThat(page.results(learned.recipe()).get(0))
        .hasToString(
            json("{`item`:{`name`:`Lamp`},`reviews`:[{`by`:`Ann`,`stars`:4},{`by`:`Bob`,`stars`:2},{`by`:`Cy`,`stars`:5}]}")
                .toString());
  }

  @Test
  void aRetypedTextIsFoundAndNamed() {
    Learned learned = learn(typedIn(html("<h1>Ann’s  Lamp</h1>"), "{`name`:`ann's lamp`}"));

    assertThat(learned.complete()).isTrue();
    assertThat(learned.notes())
        .contains("name: the page has \"Ann’s Lamp\" for your \"ann's lamp\"");
  }

  @Test
  void aValueThatIsNotThereIsLeftOutWithTheNearestTexts() {
    Learned learned =
        learn(
            typedIn(
                html("<h1>Desk lamp</h1><p class=price>$19.99<p id=by>Acme"),
                "{`name`:`Desk lmap`,`price`:`24.50`,`by`:`Acme`}"));

    assertThat(learned.recipe()).isEqualTo(json("{`fields`:{`by`:{`css`:`#by`}}}"));
    assertThat(learned.complete()).isFalse();
    assertThat(learned.notes())
        .contains(
            "name is left out: \"Desk lmap\" is not in the page; the nearest texts are \"Desk lamp\"",
            "price is left out: \"24.50\" is not in the page; the nearest texts are \"$19.99\"");
  }

  @Test
  void aPartOfAWordOrOfANumberIsNotTheValue() {
    Learned learned =
        learn(
            typedIn(
                html("<h1>Lampshade</h1><p>124.50<p>24.505"), "{`name`:`Lamp`,`price`:`24.50`}"));

    assertThat(learned.recipe()).isNull();
  }

  @Test
  void anEmptyAppSuggestsRendering() {
    Learned learned =
        learn(typedIn(html("<div id=app></div><script src=app.js></script>"), "{`name`:`Lamp`}"));

    assertThat(learned.notes()).singleElement().asString().endsWith("so try --render");
  }

  @Test
  void examplesThatContradictEachOtherAreNamed() {
    String page = "<h1>%s</h1><p class=maker>%s";

    Learned learned =
        learn(
            line("line 1", html(page.formatted("Lamp", "Acme")), "{`name`:`Lamp`}"),
            line("line 2", html(page.formatted("Desk", "Lux")), "{`name`:`Lux`}"),
            line("line 3", html(page.formatted("Sofa", "Ikon")), "{`name`:`Sofa`}"));

    assertThat(learned.recipe()).isNull();
    assertThat(learned.notes())
        .containsExactly(
            "name is left out: its examples contradict each other. {\"css\":\"h1\"} gives \"Lamp\" in line 1,"
                + " but line 2 has \"Desk\" there, and not \"Lux\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "It's \"so\"",
        "a'] | //*['",
        "C:\\dir (x)* [y]",
        "{name} $1",
        "two\u00a0words",
        "Größe 寸法"
      })
  void aLabelStaysTextInEverySelectorLanguage(String label) {
    String text = Entities.escape(label);
    for (String page :
        List.of(
            "<dl><dt>Other<dd>no<dt>" + text + "<dd>%s</dl>",
            "<p>Other: no<p>" + text + ": %s",
            "<table><tr><th>Other<th>" + text + "<tr><td>no<td>%s</table>")) {
      Learned learned = learn(typedIn(html(page.formatted("Acme")), "{`it`:`Acme`}"));

      assertThat(html(page.formatted("Lux")).results(learned.recipe()))
          .containsExactly(json("{`it`:`Lux`}"));
    }
  }

  @Test
  void thePagesOwnNameIsNoPartOfTheQuery() {
    String page = "<title>%1$s</title><div class=name><h2>%1$s</h2><p>%1$s — %2$s</div><p>Notes";
    Sample abort = Samples.html(page.formatted("ABORT", "abort the transaction"));
    Sample begin = Samples.html(page.formatted("BEGIN", "start a block"));

    assertThat(begin.results(learn(typedIn(abort, "{`aim`: `abort the transaction`}")).recipe()))
        .containsExactly(json("{`aim`: `start a block`}"));
  }
}
