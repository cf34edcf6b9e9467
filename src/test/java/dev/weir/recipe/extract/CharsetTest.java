package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.answer;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.value;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From bytes to text. */
class CharsetTest {
  private static final String JAPANESE = "これは日本語の文章です。今日は良い天気ですね。";

  private static Draft read(String query, String type, String text, String charset) {
    return answer(run(EXTRACTOR, page(query, type), text.getBytes(Charset.forName(charset))))
        .value();
  }

  private static void assertText(Draft found, String text) {
    assertThat(found).isEqualTo(Drafts.text(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      windows-1252 | Café crème — 5 €
      windows-1252 | £5
          windows-1252 | £51.77
          windows-1252 | Acme®
          windows-1252 | 20°
      windows-1251 | Привет, мир. Это русский текст.
      Shift_JIS    | これは日本語の文章です。今日は良い天気ですね。
      ISO-2022-JP  | これは日本語の文章です。今日は良い天気ですね。
      GBK          | 这是一个中文网页的例子
      EUC-KR       | 소유자가 아닌 사람이 변경할 수 있음
      UTF-8        | Größe 😀
      """)
  void aPageThatDeclaresNothingIsReadByItsBytes(String charset, String text) {
    assertText(read("//h1", "text/html", "<h1>" + text + "</h1>", charset), text);
    assertText(read("{parse: text}", "text/plain", text, charset), text);
  }

  @ParameterizedTest
  @CsvSource({
    "ISO-8859-1, ¤¢±æ",
    "EUC-JP, 日本",
    "windows-1251, Цена",
    "EUC-KR, 가격표",
    "Shift_JIS, 100円"
  })
  void aFewBytesAreTooFewToGuessBy(String charset, String text) {
    String html = "<title>Shop</title><h1>" + text + "</h1>";
    assertThat(read("//h1", "text/html", html, charset))
        .isInstanceOfSatisfying(
            Draft.Broken.class, broken -> assertThat(broken.message()).contains("set charset"));
    assertText(read("//title", "text/html", html, charset), "Shop");
  }

  @ParameterizedTest
  @CsvSource({"a\u00A0\u00A0\u00A0b, a b", "»\u00A0Home\u00A0«, » Home «", "a ••• b, a ••• b"})
  void aFewNoBreakSpacesAndSignsAreWestern(String text, String expected) {
    assertText(read("//h1", "text/html", "<h1>" + text + "</h1>", "windows-1252"), expected);
  }

  @Test
  void aLateMetaTagCountsForTheLinksOfAPageInAscii() {
    String html = " ".repeat(9000) + "<meta charset=gbk><a href='/?k=&#20070;'>";
    assertText(
        read("{css: a, as: link}", "text/html", html, "US-ASCII"), "http://shop.test/?k=%CA%E9");
  }

  @Test
  void aMetaTagCountsWhereverItStandsAndAfterABadOne() {
    String styles = "<style>" + "a{b:c}\n".repeat(15_000) + "</style>";
    assertText(
        read("//h1", "text/html", styles + "<meta charset=koi8-r><h1>да</h1>", "KOI8-R"), "да");
    String tags =
        "<!-- <meta charset=gbk> --><meta charset=nonsense><meta http-equiv=content-type content='text/html; charset=koi8-r'>";
    assertText(read("//h1", "text/html; charset=nonsense", tags + "<h1>да</h1>", "KOI8-R"), "да");
  }

  @Test
  void aDeclarationWinsOverBytesThatHappenToBeUtf8() {
    for (int spaces : List.of(0, 1010, 8000, 100_000)) {
      assertText(
          read("//h1", "text/html", " ".repeat(spaces) + "<meta charSet=gbk><h1>模式</h1>", "GBK"),
          "模式");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ISO-8859-1, windows-1252, it’s",
    "gb2312, GBK, 镕",
    "Shift_JIS, windows-31j, ①",
    "cp1251, windows-1251, да",
    "macintosh, x-MacRoman, café",
    "iso-8859-9, windows-1254, 5 €",
    "utf-8, UTF-8, é"
  })
  void aLabelMeansTheSameInAHeaderAndInADeclaration(String label, String charset, String text) {
    String declaration = "<?xml version='1.0' encoding='" + label + "'?>";
    String body = "<html><h1>" + text + "</h1></html>";
    for (String type : List.of(XML, "text/html", "application/xhtml+xml")) {
      assertText(read("//h1", type, declaration + body, charset), text);
      assertText(read("//h1", type + "; charset=" + label, body, charset), text);
    }
  }

  @Test
  void xmlInUtf16NeedsNoMarkAndAFalseClaimOfItIsIgnored() {
    String xml = "<?xml version='1.0' encoding='UTF-16'?><a>é</a>";
    for (String charset : List.of("UTF-16LE", "UTF-16BE", "UTF-16", "UTF-8")) {
      assertText(read("/a", XML, xml, charset), "é");
    }
  }

  @Test
  void theQuerysCharsetOverridesThePage() {
    String html = "<meta charset=utf-8><h1>" + JAPANESE + "</h1>";
    assertText(
        read("{css: h1, charset: euc-jp}", "text/html; charset=utf-8", html, "EUC-JP"), JAPANESE);
    assertFault(
        Reason.INVALID_EVENT,
        "charset: unknown charset",
        () -> query("{css: h1, charset: klingon}"));
    assertFault(
        Reason.INVALID_EVENT, "move it to the top", () -> query("{fields: {a: {charset: gbk}}}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      //h1                       | text/html        | <h1>café</h1>
      //h1                       | text/html        | <b><p></b><h1>café</h1>
      {css: p, as: html}         | text/html        | <p title=café>
      {css: a, as: link}         | text/html        | <a href=café>
      {css: p, as: number}       | text/html        | <p>5é
      {css: script, as: json}    | text/html        | <script>["café"]</script>
      {xpath: /a, as: json}      | application/xml  | <a b="café"/>
      {jsonpath: $}              | application/json | {"café": 1}
      {parse: text}              | text/plain       | café
          {css: p, regex: "[0-9]+"}  | text/html        | <p>1é299
          encode-for-uri(//p)        | text/html        | <p>café
      """)
  void aByteThatCannotBeDecodedIsAProblem(String query, String type, String body) {
    assertThat(read(query, type + "; charset=utf-8", body, "ISO-8859-1"))
        .isInstanceOfSatisfying(
            Draft.Broken.class,
            broken -> assertThat(broken.message()).contains("not UTF-8", "set charset"));
  }

  @Test
  void aPercentEscapeThatSpellsAMarkIsSoundText() {
    assertText(read("//p", "text/html", "<p>%EF%B7%90", "UTF-8"), "%EF%B7%90");
  }

  @Test
  void aRegexThatPassesTheDamageByGivesItsValue() {
    assertText(
        read(
            "{css: p, regex: '[0-9]+'}",
            "text/html; charset=utf-8",
            "<p>café for 12",
            "ISO-8859-1"),
        "12");
  }

  @Test
  void anImageIsNotGuessedToBeText() {
    assertThat(
            read("{parse: text}", "image/png", "\u0089PNG\r\n\u001a\n\0\0\0\rIHDR", "ISO-8859-1"))
        .isInstanceOf(Draft.Broken.class);
  }

  @Test
  void oneBrokenByteCostsOnlyItsOwnValue() {
    String html =
        new String("<h1>Größe \uFFFD é</h1><p>".getBytes(UTF_8), ISO_8859_1) + "\u00ff</p>";
    List<Problem> problems = new ArrayList<>();
    assertThat(
            Drafts.finish(
                read("{fields: {a: //h1, b: //p}}", "text/html", html, "ISO-8859-1"),
                "",
                "",
                problems))
        .isEqualTo(json("{a: 'Größe \uFFFD é', b: null}"));
    assertThat(problems).map(Problem::path).containsExactly(".b");
  }

  @Test
  void everyLineBreakInHtmlIsALineFeed() {
    for (String start : List.of("", "<b><p></b>")) {
      assertThat(value("//i/@title", "text/html", start + "<i title='a\r\nb\rc&#13;'>").asText())
          .isEqualTo("a\nb\nc\r");
      assertThat(
              value("{css: i, as: exact}", "text/html", start + "<i>" + "\r\n".repeat(9000))
                  .asText())
          .isEqualTo("\n".repeat(9000));
    }
  }

  @Test
  void aLinksQueryIsInThePagesCharsetAndItsPathInUtf8() {
    assertText(
        read("{css: a, as: link}", "text/html; charset=gbk", "<a href='/书?k=书&e=%41#书'>", "GBK"),
        "http://shop.test/%E4%B9%A6?k=%CA%E9&e=%41#书");
    assertText(
        read(
            "{css: a, as: link}",
            "text/html; charset=latin1",
            "<a href='/?k=é&#20070;'>",
            "ISO-8859-1"),
        "http://shop.test/?k=%E9%26%2320070%3B");
  }
}
