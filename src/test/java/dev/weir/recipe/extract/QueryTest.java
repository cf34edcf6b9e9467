package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.query;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.recipe.query.Query;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
  /** Mistakes of shape, which the schema must see too. */
  static final String MISSHAPEN =
      """
      {fields: {price: {ccs: p}}} ¦ extract.fields.price.ccs: unknown key; did you mean "css"?
      {css: a, xpath: //a} ¦ extract.css: conflicts with xpath
      {css: a, all: true, each: true} ¦ extract.each: conflicts with all
      {css: a, fields: {a: .}, follow: .} ¦ extract.follow: conflicts with fields
      {css: a, follow: ., as: number} ¦ extract.as: conflicts with follow
      {css: a, as: numbr} ¦ extract.as: unknown value; did you mean "number"?
      {css: a, locale: de} ¦ extract.locale: locale is for numbers
      {as: boolean, locale: de} ¦ extract.locale: locale is for numbers
      {as: integer, format: yyyy} ¦ extract.format: format is for dates
      {as: date, zone: UTC} ¦ extract.zone: zone is for a time with no offset; add as: timestamp
      {as: plain} ¦ extract.as: unknown value
      {css: a, follow: {output: {topic: a}}} ¦ extract.follow.output: belongs at the top of a recipe file
      [{output: {topic: a}}, //a] ¦ extract[0].output: belongs at the top of a recipe file
      {css: a, url: /b} ¦ extract.url: url belongs beside follow
      {css: a, all: yes please} ¦ extract.all: must be true or false
      {css: null} ¦ extract.css: has no value
      {css: a, next: //a} ¦ extract.next: next needs all
      {all: true, next: {follow: .}} ¦ extract.next.follow: unknown key
      {css: a, follow: ., request: {metod: GET}} ¦ extract.request.metod: unknown key
      {fields: {a: {css: a, each: true}}} ¦ extract.fields.a.each: each is not allowed
      {fields: {}} ¦ extract.fields: is empty
      [] ¦ extract: the list is empty
      [//a, 3] ¦ extract[1]: a query is an XPath
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          MISSHAPEN
              + """
      //a[ ¦ extract: '//a[' is not a usable XPath
      {all: true, keep: {a: {css: a, follow: .}}} ¦ extract.keep.a: inside fields, keep, all or fallbacks
      {keep: {a: {css: a, follow: .}}, url: "/{a}", follow: .} ¦ extract.keep.a: comes from another page
      {keep: {a: {css: a, follow: .}}, fields: {b: "$keep?a"}} ¦ extract.keep.a: comes from another page
      {css: a, output: {topic: a}} ¦ extract.output: belongs at the top of a recipe file under the service's --recipes
      {as: timestamp, zone: Berlin} ¦ extract.zone: 'Berlin' is not a time zone
      {as: timestamp, format: epoch} ¦ nor epochSeconds or epochMillis
      div.price span ¦ write {css:
      $.items ¦ write {jsonpath:
      $other ¦ other
      nope() ¦ nope
      //Q{urn:a}b ¦ use its prefix
      {css: a, follow: {fields: {b: {css: "a["}}}} ¦ extract.follow.fields.b.css: 'a[' is not a CSS selector
      {css: "a::text"} ¦ attr takes an attribute
      {css: "a:matches(b)"} ¦ :matches is not CSS
      {regex: "("} ¦ extract.regex: '(' is not a regular expression
      {as: number, locale: klingon} ¦ extract.locale: 'klingon' is not a locale
      {jsonpath: "$.a["} ¦ extract.jsonpath: '$.a[' is not a JSONPath
      {jsonpath: "$[?(@.a =~ /b/)]"} ¦ =~ is not supported
      {css: a, all: true, follow: {each: true}} ¦ extract.follow.each: each is not allowed
      {css: a, fields: {b: {all: true, next: //a}}} ¦ extract.fields.b.next: next needs a whole page
      {all: true, next: {}} ¦ extract.next: selects nothing
      {follow: //a} ¦ extract.follow: there is no link to follow
      {url: "file:///a", follow: //a} ¦ extract.url: must be an http
      [{each: true}, //a] ¦ some choices have each
      """)
  void namesThePlaceAndTheRemedy(String query, String message) {
    assertFault(Reason.INVALID_EVENT, message, () -> query(query));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "doc('a')",
        "fn:unparsed-text('a')",
        "'a' => json-doc()",
        "collection#1",
        "environment-variable('PATH')",
        "function-lookup(xs:QName('fn:doc'), 1)",
        "parse-xml('<a/>')",
        "transform(map{})",
        "Q{http://www.w3.org/2005/xpath-functions}doc('a')",
        "Q{http://saxon.sf.net/}doc('a', map{})",
        "for-each('a', function($a) { doc($a) })"
      })
  void barsEveryWayOutOfThePage(String xpath) {
    assertFault(Reason.INVALID_EVENT, "disabled", () -> query(xpath));
  }

  @Test
  void refusesWhatPassesALimit() {
    assertFault(
        Reason.INVALID_EVENT,
        "limit of 20",
        () -> query("{fields: {a: ".repeat(21) + "b" + "}}".repeat(21)));
    assertFault(
        Reason.INVALID_EVENT,
        "limit of 20",
        () -> Query.compile(Json.read("[".repeat(400) + "]".repeat(400)), ""));
    assertFault(Reason.INVALID_EVENT, "64KB", () -> query("é".repeat(40_000)));
    assertFault(Reason.INVALID_EVENT, "4,096", () -> query("a".repeat(5000)));
    assertFault(Reason.INVALID_EVENT, "1,000 parts", () -> query("[" + "a,".repeat(1000) + "a]"));
    assertFault(
        Reason.INVALID_EVENT,
        "limit of 32",
        () -> query("(".repeat(1000) + "1" + ")".repeat(1000)));
    assertFault(Reason.INVALID_EVENT, "too many steps", () -> query("a/".repeat(2000) + "a"));
  }

  @Test
  @Timeout(20)
  void neverRunsOrLaboursOverAnExpressionWhileCompiling() {
    List<String> heavy = new ArrayList<>(RunawayTest.XPATHS);
    heavy.add("//a[".repeat(30) + "b" + "]".repeat(30));
    heavy.add("//a[b]".repeat(60));
    heavy.add("a[b or ".repeat(30) + "c" + "]/d".repeat(30));
    heavy.add("(a|b)/".repeat(60) + "c");
    heavy.add("a=(".repeat(30) + "b" + ")".repeat(30));
    heavy.add("-".repeat(4000) + "1");
    for (String xpath : heavy) {
      try {
        assertThat(query(xpath).each()).isFalse();
      } catch (Fault e) {
        assertThat(e.reason()).isEqualTo(Reason.INVALID_EVENT);
      }
    }
  }

  @Test
  void describesItsResults() {
    Query chain =
        query(
            "{css: a, keep: {k: .}, follow: {css: b, each: true, keep: {m: .}, fields: {x: ., y: {keep: {no: .}}}}}");
    assertThat(chain.each()).isTrue();
    assertThat(chain.leadsOn()).isTrue();
    assertThat(chain.pagesByLink()).isFalse();
    assertThat(chain.fieldNames()).containsExactly("x", "y");
    assertThat(chain.keepNames()).containsExactly("k", "m");
    assertThat(query("[{fields: {a: .}}, {fields: {b: ., a: .}}]").fieldNames())
        .containsExactly("a", "b");
    assertThat(query("{css: a, all: true, fields: {a: .}}").fieldNames()).isNull();
    assertThat(query("{fields: {a: .}}").leadsOn()).isFalse();
    assertThat(query("{each: true, next: //a}").pagesByLink()).isTrue();
    assertThat(query("{each: true, next: {param: p}}").pagesByLink()).isFalse();
  }
}
