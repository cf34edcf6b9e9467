package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.answer;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.recipe.value.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries that are copied from a browser, from Scrapy or from a standard. */
class FamiliarQueriesTest {
  private static final String PAGE =
      """
      <DIV NAME=a class="a  b" id=X1><b>999999</b><i>0.0000001</i><p>in stock (3)</p></DIV>
      <div class=ab id=x2><button @click="buy(1)" title=t>Buy</button></div>
      <svg viewBox="0 1"><linearGradient id=g></linearGradient></svg>
      <table><tr><td>cell</table><script>var stock = 3;</script>
      <script type=application/ld+json>// <![CDATA[
      {"sku": "A1", /* old */ "tags": ["x",],}
      // ]]></script>""";

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      concat('/?id=', //b + 1)                          ¦ '/?id=1000000'
      string(//b * 1e15) || ' ' || number(//i)          ¦ '999999000000000000000 0.0000001'
      string-join((1 div 0e0, -0e0, 0e0 div 0), ' ')    ¦ 'Infinity 0 NaN'
      substring(//b + 1, 1.0e0, 3)                      ¦ '100'
      string-length(//b + 1)                            ¦ 7
      //DIV[@NAME='a']/B                                ¦ '999999'
      string(//B/ancestor::DIV/@Id)                     ¦ 'X1'
      //SVG[@viewBox]/linearGradient/@ID                ¦ 'g'
      count(//div[has-class('a')])                      ¦ 1
      //div[has-class('b', 'a')]/@id                    ¦ 'X1'
      //div[re:test(@id, '^x')]/@id                     ¦ 'x2'
      //div[re:test(@id, '^x\\d\\b', 'i')]/@id          ¦ 'X1'
      re:replace(//p, '\\((\\d)\\)', 'g', '$\\1')       ¦ 'in stock $3'
      set:difference(//div, //div[@name])/@id           ¦ 'x2'
      {css: 'script:contains(stock)'}                   ¦ 'var stock = 3;'
      {css: 'p:contains("stock (3")'}                   ¦ 'in stock (3)'
      {css: "div:not(:contains('Buy')) > b"}            ¦ '999999'
      {css: 'body:contains(var stock)'}                 ¦ null
      {css: button, attr: '@click'}                     ¦ 'buy(1)'
      {css: button, attr: '@title'}                     ¦ 't'
      {css: 'script[type]', jsonpath: $}                ¦ {sku: 'A1', tags: ['x']}
      """)
  void givesWhatItsAuthorExpects(String query, String expected) {
    assertThat(value(query, HTML, PAGE)).hasToString(json(expected).toString());
  }

  @Test
  void caseStillMattersInXml() {
    assertThat(value("{xpath: //Item, all: true}", XML, "<r><item>1</item><Item>2</Item></r>"))
        .isEqualTo(json("['2']"));
  }

  @Test
  void jsonpIsReadAsItsJson() {
    assertThat(value("{jsonpath: $.a}", "application/javascript", "cb({\"a\": 1});"))
        .isEqualTo(json("1"));
    assertFault(
        Reason.BAD_DOCUMENT,
        "line 2, column 5: 'b' has a value only",
        () -> value("{jsonpath: $.a}", JSON, "cb({\n a: b});"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      $.items[1:-1]               | [1, 2, 3]
      $.items[0:3:2]              | [0, 2]
      $.items[::-2]               | [4, 2, 0]
      $.items[-2:]                | [3, 4]
      $.items[:]                  | [0, 1, 2, 3, 4]
      $.items[3:1]                | []
      $.items[::0]                | []
      $.items[-1, 0:2]            | [4, 0, 1]
      $.rows[*].v[1:][0:1]        | [8]
      $.rows[:-1].v[0]            | [5]
      $.rows[:].v[?(@ == $.n)]    | [7]
      $..v..[-1:]                 | [6, [8], 8]
      $['[1:2]']                  | ['key']
      """)
  void slicesAreThoseOfRfc9535(String path, String expected) {
    String body =
        "{\"items\": [0,1,2,3,4], \"n\": 7, \"rows\": [{\"v\": [5,6]}, {\"v\": [7,[8]]}], \"[1:2]\": \"key\"}";
    assertThat(value("{all: true, jsonpath: \"" + path + "\"}", JSON, body))
        .isEqualTo(json(expected));
  }

  @Test
  void anySliceIsWhatCountingGives() {
    Random random = new Random(14);
    for (int round = 0; round < 500; round++) {
      int start = random.nextInt(15) - 7;
      int end = random.nextInt(15) - 7;
      int step = random.nextInt(7) - 3;
      List<Integer> expected = new ArrayList<>();
      int first = start < 0 ? start + 5 : start;
      int last = end < 0 ? end + 5 : end;
      for (int i = step > 0 ? Math.max(first, 0) : Math.min(first, 4);
          i >= 0 && i < 5 && Integer.signum(last - i) * step > 0;
          i += step) {
        expected.add(i);
      }
      String path = "$[%d:%d:%d]".formatted(start, end, step);
      assertThat(value("{all: true, jsonpath: '" + path + "'}", JSON, "[0,1,2,3,4]"))
          .as(path)
          .isEqualTo(json(expected.toString()));
    }
    assertFault(Reason.INVALID_EVENT, "no step", () -> query("{jsonpath: '$[?(@.a[::2])]'}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ru    | 2 390,00 руб. | 2390
      ru    | 15 Руб.       | 15
          zh    | RMB 48        | 48
          de    | -,99 €        |
      zh    | 48元          | 48
      ja    | 1,280円       | 1280
      cs    | 1 299,- Kč    | 1299
      de-CH | Fr. 12.–      | 12
      de    | 9,50 Euro     | 9.5
      da    | 1.299 kr.     | 1299
      en    | 5k            |
      en    | 1.2M          |
      zh    | 5万元         |
      ru    | 5 тыс. руб.   |
      en    | 5 kg          |
      """)
  void pricesHaveTheirLanguagesWords(String locale, String text, String number) {
    Draft found = answer(run("{css: p, as: number, locale: " + locale + "}", "<p>" + text)).value();
    assertThat(found instanceof Draft.Known known ? known.value().toString() : null)
        .isEqualTo(number);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      //table/tr                | <table><tr><td>x</table>            | tbody
      {css: table > tr}         | <table><tr><td>x</table>            | tbody > tr
      {css: p, regex: '[0-9]+'} | <p>sold out                         | regex does not match the text 'sold out'
      //creator                 | <rss><dc:creator>A</dc:creator></rss> | write dc:creator
      {css: creator}            | <rss><dc:creator>A</dc:creator></rss> | 'write dc|creator'
      """)
  void aHintNamesTheLikelyCause(String query, String body, String hint) {
    assertThat(EXTRACTOR.explain(page(query, HTML), body.getBytes(UTF_8)))
        .singleElement()
        .asString()
        .contains(hint);
  }
}
