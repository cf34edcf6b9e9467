package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.recipe.query.Query;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How narrow the types are. {@code TypedRowsTest} checks that they hold. */
class QueryTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      @data-sku ¦ text
      //h1 ¦ text
      . ¦ text
      .. ¦ text
      ./a[2]/text() | @id ¦ text
      (//a)[last()] ¦ text
      normalize-space(.) ¦ text
      concat(text(), '.', sup) ¦ text
      substring-after($url, '=') ¦ text
      tokenize(@class)[2] ¦ text
      re:replace(., 'a', 'g', 'b') ¦ text
      (h2, 'none')[1] ¦ text
      if (@id) then @id else 'none' ¦ text
      for $a in //a return string($a/@href) ¦ text
      for $a in //a return $a ¦ text
      let $a := //a return $a[1] ¦ text
      //a ! name() ¦ text
      distinct-values(//a) ¦ text
      reverse(//a) ¦ text
      data(@id) ¦ text
      xs:date(@day) ¦ text
      $url ¦ text
      () ¦ text
      count(//a) ¦ integer
      //ul/count(li) ¦ integer
      string-length(.) ¦ integer
      if (a) then 1 else 0 ¦ integer
      $status ¦ integer
      7 ¦ integer
      xs:integer(@n) ¦ number
      99999999999999999999 ¦ number
      1.5 ¦ number
      number(@n) ¦ double
      @n * 2 ¦ double
      -@n ¦ double
      count(//a) + 1 ¦ double
      sum(//td) ¦ double
      avg(//td) ¦ double
      max(//td) ¦ double
      round(@n * 100) div 100 ¦ double
      round(@n) ¦ double
      floor(@n) ¦ double
      boolean(a) ¦ boolean
      @class = 'new' ¦ boolean
      contains(., 'InStock') ¦ boolean
      not(a) and has-class('b') ¦ boolean
      re:test(., 'a') ¦ boolean
      @a * @b ¦ double
      $status + 1 ¦ double
      encode-for-uri(.) ¦ text
      xs:date(@a) - xs:date(@b) ¦ text
      max(//a/string()) ¦ text
      data([1, "a"]) ¦ json
      sum(//td, "none") ¦ json
      (@id, 0)[1] ¦ json
      [1, 2] ¦ json
      map{'a': 1} ¦ json
      parse-json(.)?a ¦ json
      $keep?unknown ¦ json
      for $url in (1, 'a') return $url ¦ json
      """)
  void anXPathHasTheTypeOfWhatItComputes(String xpath, String type) {
    assertThat(Query.compile(TextNode.valueOf(xpath), "").type().value().toJson().asText())
        .isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      {} ¦ json
      {regex: a} ¦ text
      {as: exact} ¦ text
      {as: text} ¦ text
      {parse: html} ¦ text
      {parse: json} ¦ json
      {fields: {a: {}, b: {parse: text}}} ¦ {a: json, b: text}
      {parse: xml, fields: {a: {}, b: {parse: json}}} ¦ {a: text, b: json}
      {each: true, fields: {a: {as: exact}, b: {parse: html}}} ¦ {a: json, b: json}
      {css: p, each: true, fields: {a: {}, b: {regex: a}, c: {attr: id}}} ¦ {a: text, b: text, c: text}
      {css: p, fields: {a: {all: true}, b: {parse: json}, c: {parse: html}}} ¦ {a: [text], b: json, c: text}
      {css: p, fields: {a: {css: i, parse: json, fields: {b: {}}}}} ¦ {a: {b: json}}
      {css: p, as: json} ¦ json
      {css: p, jsonpath: $.a} ¦ json
      {jsonpath: $.a, each: true, fields: {a: {}, b: {as: text}, c: ., d: {regex: a}}} ¦ {a: json, b: text, c: text, d: text}
      {jsonpath: $.a, as: exact} ¦ json
      {jsonpath: $.a.length()} ¦ integer
      {xpath: count(//a), fields: {a: {}, b: {as: exact}, c: {as: html}}} ¦ {a: integer, b: integer, c: text}
      {main: true} ¦ text
      {header: ETag, all: true} ¦ [text]
      {variable: state} ¦ json
      {response: /api/*} ¦ json
      {table: table, each: true} ¦ json
      {table: table, jsonpath: $.Name, all: true} ¦ [text]
      {table: table, fields: {a: {jsonpath: "$['Unit price']"}, b: {jsonpath: "$['a','b']"}}} ¦ {a: text, b: json}
      {fields: {a: {as: number}, b: {as: integer}, c: {as: boolean}}} ¦ {a: number, b: integer, c: boolean}
      {fields: {a: {as: date}, b: {as: day}, c: {as: timestamp}}} ¦ {a: text, b: day, c: timestamp}
      {css: a, follow: {as: file}} ¦ {path: text, bytes: integer, sha256: text, type: text}
      {css: a, follow: {}} ¦ json
      {css: a, all: true, next: //a, follow: {css: b, all: true, as: day}} ¦ [[day]]
      {css: a, each: true, follow: {css: b, each: true, fields: {c: .}}} ¦ {c: text}
      [//h1, {css: h2}] ¦ text
      [{css: p, as: number}, "0"] ¦ number
      [{css: p, as: integer}, number(//a)] ¦ number
      [{css: p, as: number}, //a] ¦ json
      [{css: p, as: day}, {css: p, as: timestamp}] ¦ text
      [{css: p, all: true}, //a] ¦ json
      [{fields: {a: ., b: count(a)}}, {fields: {c: ., b: "1.5"}}] ¦ {a: text, b: number, c: text}
      {keep: {n: {as: integer}}, css: a, follow: {fields: {n: "$keep?n"}}} ¦ {n: integer}
      {keep: {n: {as: integer}}, fields: {a: {keep: {n: .}, fields: {n: "$keep?n"}}}} ¦ {a: {n: text}}
      """)
  void aValueHasTheTypeOfItsKeys(String query, String type) {
    assertThat(query(query).type().value().toJson()).hasToString(yaml(type).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      {css: a, each: true, keep: {a: ., b: {as: day}}} ¦ {a: text, b: day}
      {css: a, keep: {a: .}, follow: {keep: {b: count(//a)}}} ¦ {a: text, b: integer}
      {css: a, keep: {a: .}, follow: {css: b, keep: {a: count(//a)}}} ¦ {a: json}
      {keep: {a: {css: a, follow: {css: b, as: boolean, keep: {no: .}}}}} ¦ {a: boolean}
      [{css: a, keep: {a: .}}, {css: b, keep: {b: .}}] ¦ {a: text, b: text}
      {css: a, all: true, keep: {no: .}, follow: {keep: {nor: .}}} ¦ {}
      {fields: {a: {css: a, keep: {no: .}, follow: {keep: {nor: .}}}}} ¦ {}
      {css: a, keep: {a: count(b), b: "$keep?a"}} ¦ {a: integer, b: json}
      """)
  void onlyAKeepOnTheWayToTheResultCounts(String query, String types) {
    assertThat(query(query).type().toJson().withObjectProperty("keep"))
        .hasToString(yaml(types).toString());
  }
}
