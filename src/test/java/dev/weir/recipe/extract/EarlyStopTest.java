package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.WHOLE;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.tree;
import static dev.weir.recipe.extract.Pages.value;
import static dev.weir.recipe.extract.StreamingPropertyTest.pick;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.recipe.value.Page;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EarlyStopTest {
  /** Tags that provoke one kind of error recovery. A round draws on one family and a few strays. */
  private static final String[] FAMILIES = {
    "table tr td p",
    "table td div b",
    "b div p",
    "a i div p",
    "frameset div p",
    "body html base p a",
    "head meta template title",
    "form div p",
    "div p span"
  };

  private static final String[] STRAYS =
      "h1 li ul nobr font caption colgroup tbody template form button select option svg math noscript object head body html frameset br img link"
          .split(" ");
  private static final String[] PIECES = {
    "x", "y", " ", "<!--c-->", "<br>", "<br>", "<title>t</title>", "<script>s</script>"
  };

  /** In steps and selectors, each ? stands for one of the round's tags. */
  private static final String[] STEPS = {
    "?",
    "?",
    "?",
    "?",
    "?",
    "*",
    "?[2]",
    "*[1]",
    "?[?]",
    "?[not(?)]",
    "*[@id]",
    "?[@id]",
    "?[contains(., 'y')]",
    "?[text()]",
    "?[last()]",
    "(?|?)",
    "?[2][not(?)]",
    "?[?][2]"
  };

  private static final String[] SELECTORS = {
    "?",
    "#a",
    ".k",
    "? ?",
    "? > ?",
    "#a ?",
    "?.k ?",
    "? + ?",
    "? ~ ?",
    "?:first-child",
    "?:nth-child(2) ?",
    "?:last-child",
    "?:has(?)",
    "?, ?",
    "*",
    "P",
    "?:empty",
    ":not(?) > ?"
  };
  private static final String[] TAKES = {
    "as: html",
    "as: html",
    "as: html",
    "as: html",
    "as: exact",
    "as: link",
    "attr: id",
    "fields: {a: {css: 'b p'}, b: {xpath: ./*, all: true}}",
    "fields: {up: 'name(..)', id: ../@id}",
    "fields: {a: {css: '#a p'}}",
    "fields: {ids: {xpath: ancestor::*/@id, all: true}, root: /html/@class}",
    "fields: {a: {css: 'p + *'}, b: {without: b}}",
    "fields: {n: 'count(following-sibling::*)'}"
  };

  @Test
  void neverChangesAnAnswerOnTagSoup() {
    Random random = new Random(Long.getLong("weir.seed", 8));
    for (int round = 0; round < Integer.getInteger("weir.rounds", 500); round++) {
      String[] tags =
          (pick(random, FAMILIES) + " " + pick(random, STRAYS) + " " + pick(random, STRAYS))
              .split(" ");
      String shape =
          random.nextInt(8) == 0
              ? "{fields: {a: " + selector(random) + ", b: [" + selector(random) + ", //p]}}"
              : selector(random);
      String query = Pattern.compile("\\?").matcher(shape).replaceAll(mark -> pick(random, tags));
      Page page = page(query, HTML);
      for (int i = 0; i < 40; i++) {
        // Filler puts a late <body> or <base> beyond what the parser has read ahead.
        String filler =
            i == 0 && round % 2 == 0 ? ("<br><!--" + "-".repeat(700) + "-->").repeat(60) : "";
        String html = soup(random, tags) + filler + soup(random, tags);
        byte[] body = html.getBytes(UTF_8);
        assertThat(run(EXTRACTOR, page, body))
            .as("%s on %s", query, html)
            .isEqualTo(run(WHOLE, page, body));
      }
    }
  }

  private static String selector(Random random) {
    if (random.nextInt(3) == 0) {
      return "{css: \"" + pick(random, SELECTORS) + "\", " + pick(random, TAKES) + "}";
    }
    String path =
        pick(random, "//", "//", "//", "/html/body/", "/*/*/")
            + pick(random, STEPS)
            + (random.nextInt(3) > 0 ? "" : pick(random, "/", "//") + pick(random, STEPS));
    String xpath =
        pick(
                random,
                "%",
                "%",
                "%",
                "%",
                "(%)[2]",
                "%/@id",
                "%/text()",
                "%//text()",
                "%//@id",
                "% | //h1",
                "string(%)",
                "boolean(%)",
                "count(%)")
            .replace("%", path);
    return "{xpath: \"" + xpath + "\", " + pick(random, TAKES) + "}";
  }

  private static String soup(Random random, String[] tags) {
    StringBuilder html = new StringBuilder();
    for (int i = random.nextInt(30); i > 0; i--) {
      html.append(
          switch (random.nextInt(4)) {
            case 0 -> pick(random, PIECES);
            case 1 -> "</" + pick(random, tags) + ">";
            default ->
                "<"
                    + pick(random, tags)
                    + pick(random, "", "", " id=a", " class=k", " href=/" + i + "/")
                    + ">";
          });
    }
    return html.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      //p ¦ <table><tr><td><p>1</p><br><br></td></tr><p>2</p></table> ¦ 2
      //b/div/p ¦ x<b><div><p>1</p><br><br></b></div><b><div><p>2 ¦ 2
      //p ¦ <p></p><div></div><div></div><frameset> ¦ null
      {css: .k} ¦ <p class=k>1</p><p>2</p><p><body class=k> ¦ 1 2
      //div ¦ x<table><div>1<div>2</div><br><br><br><br><br><br>3</div></table> ¦ 1 2 3
      {css: 'a[abs:href^=http]'} ¦ <a href=x>1</a><a href=http://b.test>2</a><br><br><br><base href=http://a.test> ¦ 1
      //head ¦ <head><title>1</title></head><title>2</title> ¦ 1 2
      //div[b] ¦ <div>1<div><b>2</b></div><br><br><b>3</b></div> ¦ 1 2 3
      """)
  void waitsForWhatErrorRecoveryMayStillMove(String query, String html, String expected) {
    assertThat(value(query, HTML, html).asText()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      {table: table} ¦ {'A':'1'}
      {css: script, parse: json, fields: {h: //h1}} ¦ {'h':'late'}
      """)
  void waitsForWhatAFieldReadsBeyondItsMatch(String field, String expected) {
    String html =
        "<div><script>{}</script><table><tr><th>A<tr><td>1<span class=h>9</span></table></div>"
            + "<p>filler".repeat(1000)
            + "<h1>late</h1><style>.h {display: none}</style>";
    assertThat(Pages.shown("{css: div, fields: {f: " + field + "}}", HTML, html))
        .isEqualTo("{'f':" + expected + "}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../@id", "ancestor::*/@id", "ancestor::body/@*"})
  void waitsForASecondBodyTagIfAFieldReadsItsAttributes(String field) {
    String html = "<p>filler".repeat(100) + "<body id=late>";
    assertThat(Pages.shown("{css: p, fields: {f: '" + field + "'}}", HTML, html))
        .isEqualTo("{'f':'late'}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<table>stray</table>"})
  void waitsForATagThatChangesHowAnEarlierOneIsWritten(String start) {
    String html = start + "<p>x<svg><g></g></svg></p>" + "<br>".repeat(50) + "<svg><g/></svg>";
    assertThat(value("{css: p, as: html}", HTML, html).asText()).contains("<svg><g /></svg>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<table>stray</table>"})
  void readsOnPastTheNonCharacterThatJsoupTakesForTheEnd(String start) {
    assertThat(value("//h1", HTML, start + "<p>\uFFFF<h1>\uFFFFa</h1>").asText())
        .isEqualTo("\uFFFDa");
    assertThat(value("count(//h1)", HTML, start + "<p>\uFFFF<h1>a</h1>").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "//title",
        "//title[text()]",
        "normalize-space(//h1)",
        "(//p)[2]",
        "//meta[@name='a']/@content",
        "{css: .k}",
        "{css: 'div > a', as: link}",
        "{fields: {t: //title, u: $url, d: {css: div, fields: {all: {css: p, all: true}}}}}"
      })
  void leavesTheRestOfThePageUnparsed(String query) {
    String html =
        "<html><title>t</title><meta name=a content=b><body><h1>h</h1><div><p class=k>1<p>2</p><a href=x>a</a></div>"
            + "<p class=k>filler".repeat(20_000)
            + "<meta http-equiv=refresh>";
    // Every query can see such a tag, so it is missing only if the parser has stopped before it.
    assertThat(tree(query, html).select("meta[http-equiv]")).isEmpty();
  }
}
