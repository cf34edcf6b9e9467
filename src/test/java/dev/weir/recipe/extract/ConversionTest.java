package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.shown;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values text, integer, boolean, day and timestamp of the key {@code as}. */
class ConversionTest {
  /** An expectation that starts with ! is a part of a problem's message. */
  private static void assertGives(String shown, String expected) {
    if (expected.startsWith("!")) {
      assertThat(shown).startsWith("null ! ").contains(expected.substring(2));
    } else {
      assertThat(shown).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      text ¦ 12 ¦ '12'
      text ¦ 19.90 ¦ '19.90'
      text ¦ 0.0000001 ¦ '0.0000001'
      text ¦ 1e999999999 ¦ '1E+999999999'
      text ¦ false ¦ 'false'
      text ¦ [1, {}] ¦ '[1,{}]'
      text ¦ " a  b" ¦ ' a  b'
      text ¦ null ¦ null
      integer ¦ 12.0 ¦ 12
      integer ¦ -9223372036854775808 ¦ -9223372036854775808
      integer, locale: de ¦ 1e3 ¦ 1000
      integer, locale: de ¦ 1.234 ¦ ! '1.234' is not a whole number; use as: number
      integer, locale: de ¦ "1.234" ¦ 1234
      integer ¦ 9223372036854775808 ¦ ! is past the 64 bits of an integer; use as: number or as: text
      integer ¦ 1e999999999 ¦ ! is past the 64 bits
      integer ¦ 1e-999999999 ¦ ! is not a whole number
      integer ¦ true ¦ ! 'true' is not a number
      integer ¦ null ¦ null
      boolean ¦ true ¦ true
      boolean ¦ 0 ¦ false
      boolean ¦ 1.0 ¦ true
      boolean ¦ " Yes\\n" ¦ true
      boolean ¦ "https://schema.org/False" ¦ false
      boolean ¦ "https://schema.org/InStock" ¦ ! an XPath such as contains(., 'InStock')
      boolean ¦ 2 ¦ ! '2' is not true, false, yes, no, 1 or 0
      boolean ¦ "" ¦ ! '' is not true
      boolean ¦ [true] ¦ ! is not true
      timestamp ¦ 1709632800 ¦ '2024-03-05T10:00:00.000Z'
      timestamp ¦ 1709632800.1239 ¦ '2024-03-05T10:00:00.123Z'
      timestamp, zone: Asia/Tokyo ¦ "1709632800123" ¦ '2024-03-05T10:00:00.123Z'
      timestamp ¦ 0 ¦ ! give a format, such as epochSeconds, epochMillis
      timestamp ¦ 2024030510 ¦ ! may mean several times
      timestamp ¦ 202403051000 ¦ ! may mean several times
      timestamp ¦ 1709632800123456 ¦ ! is not a date
      timestamp, format: epochSeconds ¦ -1.0005 ¦ '1969-12-31T23:59:58.999Z'
      timestamp, format: epochMillis ¦ 86400000 ¦ '1970-01-02T00:00:00.000Z'
      timestamp, format: epochSeconds ¦ 1709632800123 ¦ ! lies outside the years 1 to 9999
      timestamp, format: epochSeconds ¦ "2024-03-05" ¦ ! in the format epochSeconds
      timestamp ¦ "0001-01-01T00:00:00+01:00" ¦ ! lies outside the years 1 to 9999
      timestamp ¦ "9999-12-31T23:59:59.9999999Z" ¦ '9999-12-31T23:59:59.999Z'
      day ¦ 1709679600 ¦ ! whose day depends on the place; set zone
      day, zone: Asia/Tokyo ¦ 1709679600 ¦ '2024-03-06'
      day, format: yyyyMMdd ¦ 20240305 ¦ '2024-03-05'
      date, format: epochSeconds ¦ 1709632800 ¦ '2024-03-05T10:00:00Z'
      date ¦ 1709632800 ¦ ! is not a date
      """)
  void convertsJson(String as, String json, String expected) {
    assertGives(shown("{jsonpath: $.a, as: " + as + "}", JSON, "{\"a\": " + json + "}"), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      integer ¦ <p>$1,299.00 ¦ 1299
      integer, regex: '(\\S+) reviews' ¦ <p>4.5 of 1,024 reviews ¦ 1024
      integer ¦ <style>.x{display:none}</style><p><del>20</del> 15<i class=x>7</i> ¦ 15
      integer ¦ <p>19<sup>99</sup> ¦ ! has digits in several elements
      integer ¦ <p>12.5 ¦ ! '12.5' is not a whole number
      integer ¦ <p>1.000 ¦ ! may mean thousands; set locale
      integer ¦ <p>75¢ ¦ ! is not a whole number
      boolean ¦ <p>NO ¦ false
      boolean, regex: 'Stock: (\\w+)' ¦ <p>Stock: yes, 3 left ¦ true
      boolean ¦ <style>.x{display:none}</style><p><i class=x>No</i>Yes ¦ true
      boolean ¦ <p><s>Yes</s> No ¦ false
      boolean ¦ <p><i class=icon></i><span class=sr-only>Yes</span> ¦ true
      boolean ¦ <p><input type=checkbox checked> ¦ true
      boolean ¦ <p><input type=checkbox> ¦ false
      boolean ¦ <p>not yet ¦ ! 'not yet' is not true
      day ¦ <p>March 5, 2024 ¦ '2024-03-05'
      day, zone: UTC ¦ <p>2024-03-05T23:30:00-08:00 ¦ '2024-03-05'
      day, locale: de ¦ <p>5. März 2024 um 10:00 ¦ '2024-03-05'
      day ¦ <p>March 2024 ¦ ! is a month with no day; use as: date
      day ¦ <p>05/03/2024 ¦ ! give a format
      day ¦ <p>0000-01-01 ¦ ! lies outside the years 1 to 9999
      day ¦ <p datetime=2024-03>5 March 2024 ¦ '2024-03-05'
      timestamp ¦ <p>Tue, 05 Mar 2024 10:00:00 GMT ¦ '2024-03-05T10:00:00.000Z'
      timestamp, zone: Asia/Tokyo ¦ <p>2024-03-05T10:00+01:00 ¦ '2024-03-05T09:00:00.000Z'
      timestamp, zone: Asia/Shanghai ¦ <p>5 March 2024 10:00 CST ¦ '2024-03-05T02:00:00.000Z'
      timestamp, zone: Asia/Manila ¦ <p>2024-03-05 10:00 PST ¦ '2024-03-05T02:00:00.000Z'
      timestamp, zone: Europe/London ¦ <p>5 July 2024 10:00 BST ¦ '2024-07-05T09:00:00.000Z'
      timestamp, zone: America/Chicago ¦ <p>5 July 2024 10:00 CST ¦ '2024-07-05T16:00:00.000Z'
      timestamp, zone: Asia/Shanghai, format: 'dd/MM/yy HH:mm z' ¦ <p>05/03/24 10:00 CST ¦ ! cut it off
      timestamp ¦ <p>2024-03-05 10:00 ¦ ! has no offset; set zone
      timestamp, zone: Europe/Berlin ¦ <p>2024-07-05 10:00 ¦ '2024-07-05T08:00:00.000Z'
      timestamp, zone: '-03:30', format: 'dd/MM/yy HH.mm' ¦ <p>05/03/24 10.00 ¦ '2024-03-05T13:30:00.000Z'
      timestamp, zone: Europe/Berlin ¦ <p>2024-03-31 02:30 ¦ ! that the clocks of Europe/Berlin skip
      timestamp, zone: Europe/Berlin ¦ <p>2024-10-27 02:30 ¦ ! that the clocks of Europe/Berlin show twice
      timestamp, zone: UTC ¦ <p>2024-03-05 ¦ ! has no time of day; use as: day
      timestamp, zone: Europe/Berlin, format: dd/MM/yy ¦ <p datetime=2024-03-05T10:00>today ¦ '2024-03-05T09:00:00.000Z'
      timestamp ¦ <p datetime=2024-03-05T10:00>today ¦ ! '2024-03-05T10:00' has no offset; set zone
      timestamp ¦ <p datetime=2024-03-05>5 March 2024 10:00 CET ¦ '2024-03-05T09:00:00.000Z'
      timestamp ¦ <p datetime=PT5M>soon ¦ ! 'soon' is not a date
      """)
  void convertsWhatAPersonSees(String as, String html, String expected) {
    assertGives(shown("{css: p, as: " + as + "}", HTML, html), expected);
  }

  @Test
  void convertsCellsAndWhatAnXPathComputes() {
    assertThat(
            shown(
                """
                {table: table, fields: {
                  n: {jsonpath: $.N, as: integer}, sold: {jsonpath: $.Sold, as: boolean}}}""",
                HTML,
                "<table><tr><th>N<th>Sold<tr><td><s>3</s> 2<td><input type=checkbox checked>"))
        .isEqualTo("{'n':2,'sold':true}");
    assertThat(
            shown(
                """
                {fields: {a: {xpath: count(//p), as: text}, b: {xpath: count(//p), as: boolean},
                  c: {xpath: //p * 1000000, as: integer}, d: {xpath: //p = 2, as: text}}}""",
                HTML,
                "<p>2.5"))
        .isEqualTo("{'a':'1','b':true,'c':2500000,'d':'false'}");
  }

  @Test
  void onlyAnExplicitTextChangesJson() {
    assertThat(shown("{fields: {a: {}, b: {as: text}}}", JSON, "[1, true]"))
        .isEqualTo("{'a':[1,true],'b':'[1,true]'}");
  }

  @Test
  void falseStaysANoForATestAndForACursor() {
    String query =
        """
        {jsonpath: $.items, each: true, blockedIf: {jsonpath: $.no, as: text},
         next: {param: after, jsonpath: $.no, as: text}}""";
    assertThat(run(page(query, JSON), "{\"items\": [1], \"no\": false}"))
        .singleElement()
        .isInstanceOf(Found.Answer.class);
  }
}
