package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.shown;
import static dev.weir.recipe.extract.Pages.stream;
import static dev.weir.recipe.extract.Pages.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys variable, without, main and parse on a match. */
class SelectingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
    var data = {a: 1, b: ['x',]}; ¦ {'a':1,'b':['x']}
    window.data={a:!0},other=2 ¦ {'a':true}
    window["data"] = JSON.parse('{"a":"\\x3C"}') ¦ {'a':'<'}
    /* data = 1; */ x = "data = 2", y = /['"]/; mydata = 3; o.data = 4; if (data == 5) f(data => 6); let data = 7 ¦ 7
    data = data || {}; data = [1] ¦ [1]
    var data = 1⏎var next = 2 ¦ 1
    var data = 'a' + b; ¦ null ! the value of data is not a literal: line 1, column 16: the expression goes on, and has a value only if the script is run
    var data = [1]⏎.map(f) ¦ null ! the value of data is not a literal: line 2, column 1: the expression goes on, and has a value only if the script is run
    var data = {a: now()} ¦ null ! the value of data is not a literal: line 1, column 16: 'now' has a value only if the script is run
    function f(data = []) { let data = 0 } window.data = 2 ¦ 2
          (function () { var data = 3 })() ¦ 3
          if (a) /["]/.test(b); var data = 4 ¦ 4
          var data = 2 * n; function reset() { data = 0 } ¦ null ! the value of data is not a literal: line 1, column 14: the expression goes on, and has a value only if the script is run
          var other = 1 ¦ null
    """)
  void aVariableIsALiteralOrAProblem(String script, String expected) {
    assertThat(
            shown(
                "{variable: data}",
                HTML,
                "<p>data = 0</p><script>x()</script><script>"
                    + script.replace('⏎', '\n')
                    + "</script>"))
        .isEqualTo(expected);
  }

  @Test
  void aTemplateIsNoCode() {
    assertThat(
            shown(
                "{variable: y}",
                HTML,
                "<script type=text/template><p y=1\na></script><script>t=`${a?`y = 5;`:``}`;var y=2</script>"))
        .isEqualTo("2");
  }

  @Test
  void aVariableComposesWithJsonpathEachAndAScriptFile() {
    String script = "app.state = {items: [{n: 1}, {n: 2}]}; var list = [3, 4];";
    assertThat(
            shown(
                "{variable: window.app.state, jsonpath: $.items, all: true, fields: {n: {jsonpath: $.n}}}",
                "text/javascript",
                script))
        .isEqualTo("[{'n':1},{'n':2}]");
    assertThat(values(run("{variable: list, each: true}", "<script>" + script + "</script>")))
        .isEqualTo(json("[3, 4]"));
  }

  @Test
  void withoutHoldsForTheValueAndItsFieldsAndForNothingElse() {
    String html =
        "<title>T</title><div id=p class=post>a<div class=ad>AD <a href=/ad>x</a></div>b<sup>1</sup>c <a href=/ok>y</a></div>";
    assertThat(
            shown(
                """
     {fields: {
       text: {css: .post, without: '.ad, sup'},
       parts: {css: .post, without: .ad, fields: {links: {css: a, all: true}, all: 'string(.)', up: 'name(..)', title: //title}},
       after: {css: .post}}}""",
                HTML,
                html))
        .isEqualTo(
            "{'text':'a bc y','parts':{'links':['y'],'all':'a b1c y','up':'body','title':'T'},'after':'a AD x b1c y'}");
    assertThat(shown("{without: .ad, fields: {first: {css: a}}}", HTML, html))
        .isEqualTo("{'first':'y'}");
  }

  @Test
  void mainComposesWithWithoutAndItsFieldsStillSeeThePage() {
    String words = "This is the long text of the article, which goes on for a while. ".repeat(6);
    String html =
        "<title>T</title><nav><a href=/>Home</a></nav><article><h1>H</h1><p>"
            + words
            + "<a href=next>more</a></p><p class=x>Drop "
            + words
            + "</p></article>";
    assertThat(
            shown(
                "{main: true, without: .x, fields: {title: //title, links: {css: a, all: true, as: link}, count: 'count(//title | .//p)', text: {as: markdown}}}",
                HTML,
                html))
        .isEqualTo(
            "{'title':'T','links':['http://shop.test/forum/next'],'count':2,'text':'# H\\n\\n"
                + words
                + "[more](http://shop.test/forum/next)'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
    {jsonpath: $.html, parse: html, fields: {b: {css: b}, a: {css: a, as: link}}} ¦ json ¦ {"html": "<b>x</b><a href=/y>"} ¦ {'b':'x','a':'http://shop.test/y'}
    {jsonpath: $.html, parse: html} ¦ json ¦ {"html": "<b>x</b> &amp; y"} ¦ 'x & y'
    {jsonpath: $.list, all: true, fields: {b: {parse: html, css: b}}} ¦ json ¦ {"list": ["<b>&lt;i>1</b>", "<b>2</b>"]} ¦ [{'b':'<i>1'},{'b':'2'}]
    {xpath: //item, fields: {d: {xpath: text, parse: html, fields: {b: //b}}}} ¦ xml ¦ <rss><b>no</b><item><text><![CDATA[<p><b>é</b>]]></text></item></rss> ¦ {'d':{'b':'é'}}
    {xpath: //item, fields: {d: {xpath: text, parse: html, as: markdown}}} ¦ xml ¦ <rss><item><text>&lt;b>x&lt;/b></text></item></rss> ¦ {'d':'**x**'}
    {xpath: //comment(), parse: html, fields: {rows: {table: table, all: true}}} ¦ html ¦ <p><!-- <table><tr><th>A<tr><td>1</table> --> ¦ {'rows':[{'A':'1'}]}
    {css: p, fields: {j: {attr: data-j, parse: json, fields: {n: {jsonpath: $.n}}}}} ¦ html ¦ <p data-j="{n: 1}"> ¦ {'j':{'n':1}}
    {parse: html, css: p, fields: {id: '@id', up: 'name(..)'}} ¦ xml ¦ <p id=a>&lt;b> ¦ {'id':'a','up':'body'}
    {xpath: //text, parse: html, as: markdown} ¦ xml ¦ <rss><text><![CDATA[<p>Hi <b>x</b>]]></text></rss> ¦ 'Hi **x**'
          {parse: html, css: a, attr: href, fields: {l: {as: link}}} ¦ html ¦ <a href="/?a=1&copy=2"> ¦ {'l':'http://shop.test/?a=1&copy=2'}
          {parse: xml, xpath: //i/@id, fields: {n: ../n}} ¦ html ¦ <i id="7"><n>A</n></i> ¦ {'n':'A'}
          {fields: {s: {xpath: string(//p), without: b}, t: {xpath: //p//text(), all: true, without: b}}} ¦ html ¦ <p>a<b>x</b>c<i>d ¦ {'s':'acd','t':['ac','d']}
          {parse: json, jsonpath: $.name} ¦ html ¦ {"name": "Lamp"} ¦ 'Lamp'
    """)
  void parseReadsAMatchsTextAndOnAPageStillThePage(
      String query, String type, String body, String expected) {
    assertThat(shown(query, Map.of("json", JSON, "xml", XML, "html", HTML).get(type), body))
        .isEqualTo(expected);
  }

  @Test
  void aMatchThatDoesNotParseIsAProblemAndAFeedWithParsedItemsStreams() throws IOException {
    assertThat(shown("{jsonpath: $.x, parse: xml, fields: {a: //a}}", JSON, "{\"x\": \"<a>\"}"))
        .startsWith("null ! the match's text cannot be parsed");
    assertThat(
            values(
                stream(
                    page(
                        "{xpath: //item, each: true, fields: {d: {xpath: text, parse: html, fields: {b: //b}}}}",
                        XML),
                    "<rss><item><text>&lt;b>1</text></item><item><text>&lt;b>2</text></item></rss>")))
        .isEqualTo(json("[{d: {b: '1'}}, {d: {b: '2'}}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
    {main: true, css: p} ¦ extract.main: conflicts with the selector beside it
    {variable: 'a[0]'} ¦ extract.variable: must be a name
    {css: img, as: file} ¦ write follow: {as: file}
    {css: p, format: dd} ¦ extract.format: format is for dates
    {css: p, as: date, format: 'dd {'} ¦ extract.format: is not a pattern
    {fields: {a: {accept: [404]}}} ¦ extract.fields.a.accept: accept holds for a whole page
    {accept: [ok]} ¦ takes statuses
    {css: a, only: /a} ¦ extract.only: only chooses among links
    {css: a, follow: ., only: docs/} ¦ takes patterns that start with
    {all: true, next: {css: a, step: 2}} ¦ step belongs beside param
    {all: true, next: {param: p, css: a, step: 2}} ¦ takes no selector
    {all: true, next: [{css: a, depth: 1}, //b]} ¦ depth cannot be one of several choices
    {css: a, each: true, next: {css: b, depth: 1}, follow: {each: true, next: {css: a, depth: 1}}} ¦ keep one depth
          {all: true, next: {css: a, depth: -1}} ¦ 0 or more
    """)
  void aMistakeNamesItsPlaceAndTheRemedy(String text, String message) {
    assertThatThrownBy(() -> query(text)).hasMessageContaining(message);
  }
}
