package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.answer;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Page;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HtmlTest {
  private static final String SHOP =
      """
      <html xmlns="http://www.w3.org/1999/xhtml" xml:lang=en><title> The
        shop </title>
      <table><tr><td>a<td><td>c</table>
      <p>1 <2 apples</p><p class="Big x">b<br>c<script>x()</script><b>d</b></p>
      <ul><li>x</x>y<li><a rel="nofollow next" href=" ?p=2 ">z</a></ul><fb:like id=f></fb:like><!--note-->
      <svg viewBox="0 1"><style>s</style></svg>
      <script type="application/ld+json">{oops</script>
      <script type="application/ld+json">{"id": 9007199254740993, "tags": ["a  b", "c"]}</script>
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      //title ¦ 'The shop'
      /html/body/table/tbody/tr/td ¦ 'a'
      //h9 ¦ null
      //p/text() ¦ '1 <2 apples'
      //p[2] ¦ 'b cd'
      //li/text() ¦ 'xy'
      count(//li[1]/node()) ¦ 1
      //a/@href ¦ ' ?p=2 '
      count(//p) ¦ 2
      10 div 4 ¦ 2.5
      1e20 ¦ 100000000000000000000
      number('x') ¦ null
      1 div 0 ¦ null
      string-join(//li, ',') ¦ 'xy,z'
      contains(//p, 'apples') ¦ true
      contains(//p, 'cd') ¦ false
      //td[.='c']/preceding-sibling::td[2] ¦ 'a'
      //a/ancestor::*[2]/name() ¦ 'ul'
      //b/preceding::td[1] ¦ 'c'
      //table/following::b ¦ 'd'
      (//b | //td)[last()] ¦ 'd'
      name(id('f')) ¦ 'fb:like'
      xs:integer('7') + xs:decimal(substring(//p, 1, 1)) ¦ 8
      //fb:like/@id ¦ 'f'
      /html/@xml:lang ¦ 'en'
      //svg/@viewBox ¦ '0 1'
      //svg ¦ ''
      //comment() ¦ 'note'
      $url ¦ 'http://shop.test/forum/77'
      map{'n': [1, //b]} ¦ {n: [1, 'd']}
      replace(//title, '\\s+', '-') ¦ '-The-shop-'
      sum(for $i in 1 to 4 return $i * $i) ¦ 30
      fold-left(//td, '', function($a, $b) { $b || $a }) ¦ 'ca'
      {xpath: //td, all: true} ¦ ['a', '', 'c']
      {xpath: //h9, all: true} ¦ []
      {xpath: "tokenize('a b', ' ')", all: true} ¦ ['a', 'b']
      {css: "a[rel~=next]", as: link} ¦ 'http://shop.test/forum/77?p=2'
      {css: p, attr: class} ¦ 'Big x'
      {css: "li:has(a)"} ¦ 'z'
      {css: "p:contains(apples)"} ¦ '1 <2 apples'
      {css: ul, fields: {self: {css: ul}, kids: {css: "> li", all: true}}} ¦ {self: null, kids: ['xy', 'z']}
      {css: title, as: exact} ¦ ' The\\n  shop '
      {css: b, as: html} ¦ '<b>d</b>'
      {css: p, regex: "<(\\\\d)", as: number} ¦ 2
      {css: p, regex: "a.+"} ¦ 'apples'
      {css: p, regex: pear} ¦ null
      [//h9, "//td[2]", {css: h9, all: true}, //b] ¦ 'd'
      [//h9, "count(//h9)", //b] ¦ 0
      [{css: p, as: number}, //b] ¦ 'd'
      {css: "script[type]", jsonpath: $.id} ¦ 9007199254740993
      {xpath: "(//script)[last()]", jsonpath: $.tags, all: true} ¦ ['a  b', 'c']
      {css: li, all: true, fields: {t: ., a: .//a, b: //b}} ¦ [{t: 'xy', a: null, b: 'd'}, {t: 'z', a: 'z', b: 'd'}]
      {keep: {k: //b}, fields: {k: "$keep?k"}} ¦ {k: 'd'}
      {parse: text, regex: "lang=(\\\\w+)"} ¦ 'en'
      """)
  void selectsAndTakes(String query, String expected) {
    assertThat(value(query, HTML, SHOP)).isEqualTo(json(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      en ¦ $1,299.00 ¦ 1299
      en ¦ -€ 0.50 ¦ -0.5
      en ¦ US$12 ¦ 12
      en ¦ 12 EUR ¦ 12
      en ¦ .5 ¦ 0.5
      en ¦ 9007199254740993 ¦ 9007199254740993
      de ¦ 1.299,50 € ¦ 1299.5
      fr ¦ 1 299,5 ¦ 1299.5
      pl ¦ 12,50 zł ¦ 12.5
      de-CH ¦ CHF 1’299.50 ¦ 1299.5
      en_IN ¦ ₹1,23,456 ¦ 123456
      en ¦ 1.299,00 ¦
      en ¦ 1,29 ¦
      en ¦ 0,123 ¦
      en ¦ 12 PCS ¦
      en ¦ 5K ¦
      en ¦ 1 2 ¦
      en ¦ $ ¦
      de ¦ 1.5 ¦
      """)
  void readsNumbersStrictly(String locale, String text, String expected) {
    Draft draft = answer(run("{css: p, as: number, locale: " + locale + "}", "<p>" + text)).value();
    if (expected == null) {
      assertThat(((Draft.Broken) draft).message()).contains(text, locale);
    } else {
      assertThat(((Draft.Known) draft).value()).hasToString(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      <a href="my file (1).html"> ¦ http://shop.test/forum/my%20file%20(1).html
      <a href="/%E4&#10;%B8%AD"> ¦ http://shop.test/%E4%B8%AD
      <base href="/"><a href=x> ¦ http://shop.test/x
      <a href=mailto:a@b.test> ¦ mailto:a@b.test
      <a>https://b.test</a> ¦ https://b.test/
      """)
  void resolvesLinks(String html, String expected) {
    assertThat(value("{css: a, as: link}", HTML, html).asText()).isEqualTo(expected);
  }

  @Test
  void usesABaseFarBehindTheLink() {
    String html = "<p><a href=x>a</a></p>" + "<p>filler</p>".repeat(5000) + "<BASE href=/b/>";
    assertThat(value("{css: a, as: link}", HTML, html).asText()).isEqualTo("http://shop.test/b/x");
    assertThat(value("{xpath: string(//a/@href), as: link}", HTML, html).asText())
        .isEqualTo("http://shop.test/b/x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      text/html; charset=windows-1251 ¦ UTF-8 ¦ \uFEFF<p>é ¦ é
      text/html ¦ UTF-16LE ¦ \uFEFF<p>é ¦ é
      text/html; charset=iso-8859-1 ¦ windows-1252 ¦ <p>€ ¦ €
      text/html; charset=bogus ¦ windows-1251 ¦ <meta charset=windows-1251><p>Ж ¦ Ж
      text/html; charset=utf-8 ¦ UTF-8 ¦ <meta charset=windows-1251><p>Ж ¦ Ж
      text/html ¦ Shift_JIS ¦ <meta charset=shift_jis><p>日本 ¦ 日本
      text/html ¦ UTF-8 ¦ <p>😀 ¦ 😀
      text/xml ¦ ISO-8859-1 ¦ <?xml version="1.0" encoding="ISO-8859-1"?><p>é</p> ¦ é
      text/xml; charset=utf-8 ¦ UTF-8 ¦ <?xml version="1.0" encoding="ISO-8859-1"?><p>é</p> ¦ é
      text/xml; charset=koi8-r ¦ UTF-8 ¦ \uFEFF<p>é</p> ¦ é
      text/xml ¦ UTF-16BE ¦ \uFEFF<p>é</p> ¦ é
      application/xhtml+xml ¦ UTF-8 ¦ <script src="a"/><p>é</p> ¦ é
      """)
  void decodesAsABrowserDoes(String type, String charset, String text, String expected) {
    List<Found> found = run(EXTRACTOR, page("//p", type), text.getBytes(Charset.forName(charset)));
    assertThat(value(answer(found)).asText()).isEqualTo(expected);
  }

  @Test
  void searchesThePageOnceForAPathInsideAPredicate() {
    assertThat(value("count(//li[. = //h1])", HTML, "<li>a".repeat(60_000) + "</li><h1>a"))
        .hasToString("60000");
  }

  @Test
  void keepsCharactersWholeAcrossTheParsersReads() {
    String text = "a😀é".repeat(3000);
    assertThat(value("//p", HTML, "<p>" + text).asText()).isEqualTo(text);
    assertThat(value("{jsonpath: $.a}", JSON, "{\"a\":\"" + text + "\"}").asText()).isEqualTo(text);
  }

  @Test
  void explainsWhatMatchedNothingAndWhatIgnoresItsItem() {
    Page page =
        page(
            "{css: li, each: true, fields: {a: .//a, price: {css: .price}, name: [h9, //b]}}",
            HTML);
    assertThat(EXTRACTOR.explain(page, SHOP.getBytes(UTF_8)))
        .satisfiesExactly(
            hint -> assertThat(hint).isEqualTo("fields.price matched nothing: .price"),
            hint -> assertThat(hint).startsWith("fields.name: //b searches the whole page"));
  }
}
