package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.shown;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The data that scripts hold. */
class ScriptDataTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "<!-- by a plug-in -->{\"name\": \"a --> b\"}",
        "<!-- it's {old} -->\n<!-- [1] -->\n{\"name\": \"a --> b\"}<!-- end -->",
        "<!-- {\"name\": \"old\"} --> {\"name\": \"a --> b\"}",
        "<!-- one --><!-- {\"name\": \"a --> b\"} -->",
        "<!--\n{\"name\": \"a --> b\"}\n//-->"
      })
  void commentsMayStandAroundJson(String script) {
    assertThat(shown("{css: script, jsonpath: $.name}", HTML, "<script>" + script + "</script>"))
        .isEqualTo("'a --> b'");
  }

  @Test
  void parseReadsMarkupThatIsCarriedAsTextAlsoForPlainText() {
    String html =
        "<script>{\"name\": \"Salt &amp; <b>pepper</b>\"}</script><!--Salt &amp; <b>pepper</b>-->";
    String feed =
        "<rss><d><![CDATA[Salt &amp; <b>pepper</b>]]></d><t>Salt &amp;amp; pepper</t></rss>";
    assertThat(
            new String[] {
              shown("{css: script, jsonpath: $.name, parse: html}", HTML, html),
              shown("{xpath: //script/text(), jsonpath: $.name, parse: html}", HTML, html),
              shown("{xpath: //comment(), parse: html}", HTML, html),
              shown("{xpath: //d, parse: html}", XML, feed),
              shown("{xpath: //t, parse: html}", XML, feed)
            })
        .containsOnly("'Salt & pepper'");
  }

  @Test
  void manyCommentsOrAssignmentsStayWithinTheDeadline() {
    String comments = "<script>" + "<!-- c -->".repeat(200_000) + "{\"a\": 1}</script>";
    assertThat(shown("{css: script, jsonpath: $.a}", HTML, comments)).isEqualTo("1");
    String calls = "<script>" + "if (x) { s = f() }".repeat(200_000) + "</script>";
    assertThat(shown("{variable: s}", HTML, calls)).contains("not a literal: line 1, column 14");
  }

  @Test
  void parseReadsTheMarkupInAnAttributeOrATemplateOfAnHtmlPage() {
    String html =
        """
        <a title='Salt &amp;amp; <b>pepper</b>' href='?a=1&amp;copy=2'></a>
        <script type=text/template>Salt &amp; <b>pepper</b></script>""";
    assertThat(
            new String[] {
              shown("{css: a, attr: title, parse: html}", HTML, html),
              shown("{xpath: //a/@title, parse: html}", HTML, html),
              shown("{css: script, parse: html}", HTML, html)
            })
        .containsOnly("'Salt & pepper'");
    assertThat(shown("{css: script, parse: html, fields: {b: {css: b}}}", HTML, html))
        .isEqualTo("{'b':'pepper'}");
    assertThat(shown("{css: a, attr: href, parse: html}", HTML, html)).isEqualTo("'?a=1&copy=2'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          var s = {}; s = {a: 2}; ¦ {'a':2}
          var s = {a: 1};</script><script>window.s = {a: 2} ¦ {'a':2}
          var s = {a: 1, b: {}, c: 3}; s.a = 2; s.b['k'] = 5; s.c = f(); ¦ {'a':2,'b':{'k':5},'c':null}
          var s = {a: 1}; s = Object.assign(s, t); ¦ null ! the value of s is not a literal
          var s = '[1]'; s = JSON.parse(decodeURIComponent(s)); ¦ '[1]'
          var s = '1,2'; s = s.split(','); ¦ '1,2'
          var s = {a: 1}; show(s); s = null; ¦ {'a':1}
          var s = ''; function check() { s = 'Please enter a name' } ¦ ''
          var s = {a: 1}; if (x) s.a = 2; else s.a = 3; x && (s.a = 4); ¦ {'a':1}
          var s = {a: 1}; if (x) s = {a: 2} ¦ null ! the scripts assign different values
          var s = {a: 1}; (function () { window.s = {a: 2} })() ¦ null ! the scripts assign different values
          if (x) { f() } s = {a: 1}; function reset() { window.s = null; s.a = 0 } ¦ {'a':1}
          function f() { var s = ''; if (x) s = 'Failed' } ¦ null ! the scripts assign different values
          var s = null; onload = function () { s = {a: 2} } ¦ {'a':2}
          var s = []; function load() { s = fetched } ¦ []
          if (x) { s = {a: 1} } else { s = {a: 2} } ¦ null ! the scripts assign different values
          (function () { var s = f() })(); (function () { var s = {a: 1} })() ¦ {'a':1}
          """)
  void aVariableHasTheValueThatTheScriptsLeaveItWith(String script, String expected) {
    assertThat(shown("{variable: s}", HTML, "<p><script>" + script + "</script>"))
        .startsWith(expected);
  }
}
