package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.shown;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An expectation that starts with ! is a part of the message of a problem. */
class SeenNumberTest {
  private static final String PRICES =
      """
      $19<sup>99</sup> ¦ !'$19 99' has digits in several elements
      $<span>19</span><span class=c>99</span> ¦ !several elements
      $<b>19</b>99 ¦ !several elements
      19<span class=dot></span>99 ¦ !several elements
      $19 <sup>99</sup> ¦ !several elements
      19.99<sup>1</sup> ¦ !several elements
      19.<sup>1</sup> ¦ !several elements
      2<sub>10</sub> ¦ !several elements
      $19<sup>.99</sup> ¦ 19.99
      <sup>$</sup>19.<sup>99</sup> ¦ 19.99
      $<strong>1,299</strong><sup>.00</sup> ¦ 1299
      1<!-- -->2<wbr>3 ¦ 123
      $19<span class=sr-only>.</span><sup>99</sup> ¦ 19.99
      <span class=a-offscreen>$19.99</span><span aria-hidden=true><span>$</span><span>19<span>.</span></span><span>99</span></span> ¦ 19.99
      <span class=a-offscreen>$1,019.99</span> <span aria-hidden=true>$<span>1,019</span><span>99</span></span> ¦ 1019.99
      <span class=sr-only>19 dollars and 99 cents</span><span aria-hidden=true>$19.99</span> ¦ 19.99
      <span class=sr-only>$5</span> ¦ 5
      <del>$20</del><ins>$15</ins> ¦ 15
      <s>20</s>15 ¦ 15
      $15 <span style='text-decoration: line-through'>$20</span> ¦ 15
      <span class=was>$20</span> $15<style>.shop .was {text-decoration: line-through}</style> ¦ 15
      <del aria-hidden=true>$20</del><span class=screen-reader-text>Was: $20.</span><ins aria-hidden=true>$15</ins><span class=screen-reader-text>Is: $15.</span> ¦ 15
      <del>$20</del> ¦ 20
      <span style=display:none>0000870</span>870 ¦ 870
      1<span hidden>7</span>2 ¦ 12
      <span class=md:hidden>1.2</span><span class='hidden md:inline'>1,200</span> ¦ 1200
      <span class=x>7</span>5<style>@media print {.x {color: red}} /* } */ #p > .x {display: none}</style> ¦ 5
      <span class=x>5</span><style>@media (max-width: 600px) {.x {display: none}}</style> ¦ 5
      <span class=x>5</span><style>span.x {display: inline} .x {display: none}</style> ¦ 5
      <bdo dir=rtl>321</bdo> ¦ 123
      <input value=7> ¦ 7
      <select><option>1<option selected>2</select> ¦ 2
      <svg><title>2 icons</title></svg>5 ¦ 5
      """;

  private static void check(String query, String html, String expected) {
    String found = shown(query, HTML, html);
    if (expected.startsWith("!")) {
      assertThat(found).as(html).startsWith("null ! ").contains(expected.substring(1));
    } else {
      assertThat(found).as(html).isEqualTo(expected);
    }
  }

  private static String shop(String price) {
    return "<div class=shop><div id=p>" + price + "</div></div>";
  }

  @ParameterizedTest
  @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = PRICES)
  void aNumberIsWhatAPersonSees(String price, String expected) {
    check("{css: '#p', as: number}", shop(price), expected);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = PRICES)
  void aRegexChangesNothingOfThat(String price, String expected) {
    check("{css: '#p', regex: '[\\d.,]+', as: number}", shop(price), expected);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = PRICES)
  void norDoesATable(String price, String expected) {
    check(
        "{table: table, jsonpath: $.P, as: number}",
        "<table class=shop><tr><th>P<th>Q<tr><td id=p>" + price + "<td></table>",
        expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      Was \\$(\\d+) ¦ Was <s>$20</s> now $15 ¦ 20
      Was \\$(\\d+) ¦ <s>Was $20</s> $15 ¦ 20
      Was.*?(\\d+) ¦ Was <s>$20</s> now $15 ¦ 20
      now \\$(\\d+) ¦ Was <s>$20</s> now $15 ¦ 15
      ([\\d.]+) out ¦ ★★★★<span class=sr-only>4.5 out of 5</span> ¦ 4.5
      (\\d+) reviews ¦ <span>4.5</span><span>120 reviews</span> ¦ !several elements
      (\\d+) reviews ¦ <p>4.5<p>120 reviews ¦ 120
      \\d \\d+ ¦ <p>1<p>299 ¦ !several elements
      [\\d,]+ ¦ 1,299<sup>[2]</sup> ¦ 1299
      """)
  void aRegexPicksAmongWhatIsSeen(String regex, String html, String expected) {
    check("{css: '#p', regex: '" + regex + "', as: number}", shop(html), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      en ¦ 75¢ ¦ 0.75
      en ¦ 3.5 ￠ ¦ 0.035
      en ¦ 5₥ ¦ 0.005
      en ¦ 0.99¢ ¦ !not a number
      en ¦ 12.75¢ ¦ 0.1275
      en ¦ <span class=sr-only>-</span>5 ¦ -5
      en ¦ ¢75 ¦ !not a number
      en ¦ $1.99¢ ¦ !not a number
      en ¦ GH¢75 ¦ 75
      en ¦ 50p ¦ !not a number
      en ¦ 75 cents ¦ !not a number
      en ¦ 5M€ ¦ !not a number
      en ¦ 40 K$ ¦ !not a number
      en ¦ 12 US$ ¦ 12
      en ¦ R149.00 ¦ 149
      en ¦ R 1,299 ¦ 1299
      en ¦ 149R ¦ !not a number
      en ¦ 4,250.00 ر.س. ¦ 4250
      en ¦ &rlm;4,250.00&nbsp;د.إ.&rlm; ¦ 4250
      en ¦ RM12.90 ¦ 12.9
      en ¦ S/. 35.50 ¦ 35.5
      en ¦ 1,280円 ¦ 1280
      en ¦ Rp 15.000 ¦ !not a number
      id ¦ Rp 15.000 ¦ 15000
      en ¦ 5 Ft ¦ !not a number
      fr ¦ <p>1<p>299 ¦ !several elements
      fr ¦ 1 299<sup>,50 €</sup> ¦ 1299.5
      """)
  void currenciesAreKnownAndMinorUnitsCount(String locale, String text, String expected) {
    check("{css: '#p', as: number, locale: " + locale + "}", shop(text), expected);
  }

  @Test
  void aStyleFarBelowTheMatchCountsThoughParsingMayStopEarly() {
    String rest = "<p>Text".repeat(5000) + "<style>.shop .old {display: none}</style>";
    check("{css: '#p', as: number}", shop("<span class=old>20</span> 15") + rest, "15");
  }

  @Test
  void theChosenElementIsReadEvenIfItIsHiddenAndPlainTextStays() {
    String html = shop("<span hidden>19.99</span>$19<sup>99</sup>");
    check("{css: span, as: number}", html, "19.99");
    check("{css: '#p'}", html, "'19.99$1999'");
    check("{xpath: \"concat(//div[@id='p']/text(), '.', //sup)\", as: number}", html, "19.99");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      <span style=display:none>0002024-03-05</span>March 5<sup>th</sup>, 2024 ¦ '2024-03-05'
      <del>March 1, 2024</del> March 5, 2024 ¦ '2024-03-05'
      <span>2024-03-05</span><span>10:00</span> ¦ '2024-03-05T10:00:00'
      March 1<sup>2</sup>, 2024 ¦ !March 1 2, 2024
      """)
  void aDateIsReadInTheSameWay(String html, String expected) {
    check("{css: '#p', as: date}", shop(html), expected);
  }
}
