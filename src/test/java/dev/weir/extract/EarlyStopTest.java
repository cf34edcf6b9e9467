package dev.weir.extract;
import static dev.weir.extract.Pages.HTML;
import static dev.weir.extract.Pages.EXTRACTOR;
import static dev.weir.extract.Pages.WHOLE;
import static dev.weir.extract.Pages.query;
import static dev.weir.extract.Pages.page;
import static dev.weir.extract.Pages.run;
import static dev.weir.extract.Pages.value;

import static dev.weir.extract.StreamingPropertyTest.pick;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.extract.limit.Heap;
import dev.weir.extract.tree.Body;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EarlyStopTest {
  private static final String[] TAGS =
      "p p div div h1 h1 span li ul a a b b i nobr font table table tr td td caption colgroup tbody template form button select option svg math noscript object head body html frameset br img meta link base"
          .split(" ");
  private static final String[] PIECES = {
    "x",
    "y",
    " ",
    "<!--c-->",
    "<title>t</title>",
    "<title></title>",
    "<script>s</script>",
    "<textarea>a</textarea>",
    "<p>x</p>",
    "<h1>y</h1>"
  };
  private static final String[] STEPS = {
    "p",
    "div",
    "h1",
    "a",
    "b",
    "td",
    "table",
    "title",
    "meta",
    "form",
    "span",
    "body",
    "head",
    "*",
    "p[2]",
    "*[1]",
    "div[p]",
    "p[not(b)]",
    "*[@id]",
    "a[@href]",
    "body[@id]",
    "div[contains(., 'y')]",
    "title[text()]",
    "p[last()]",
    "(p|h1)",
    "div[2][not(a)]",
    "p[b][2]",
    "*[text()]"
  };
  private static final String[] SELECTORS = {
    "p",
    "h1",
    "#a",
    ".k",
    "b p",
    "div > p",
    "body > p",
    "#a p",
    "body.k h1",
    "p + p",
    "p ~ div",
    "p:first-child",
    "div:nth-child(2) a",
    "p:last-child",
    "div:has(p)",
    "[id]",
    "td, h1",
    "a",
    "title",
    "*",
    "H1",
    "p:empty",
    ":not(b) > p"
  };
  private static final String[] TAKES = {
    "as: html",
    "as: html",
    "as: exact",
    "as: link",
    "attr: id",
    "fields: {a: {css: 'b p'}, b: {xpath: ./*, all: true}}",
    "fields: {up: 'name(..)', id: ../@id}",
    "fields: {a: {css: '#a p'}}",
    "fields: {n: 'count(following-sibling::*)'}"
  };

  @Test
  void neverChangesAnAnswerOnTagSoup() {
    Random random = new Random(Long.getLong("weir.seed", 8));
    for (int round = 0; round < Integer.getInteger("weir.rounds", 500); round++) {
      String query =
          random.nextInt(8) == 0
              ? "{fields: {a: " + selector(random) + ", b: [" + selector(random) + ", //p]}}"
              : selector(random);
      Page page = page(query, HTML);
      for (int i = 0; i < 30; i++) {
        // Filler puts a late <body> or <base> beyond what the parser has read ahead.
        String filler = i == 0 ? ("<br><!--" + "-".repeat(700) + "-->").repeat(60) : "";
        String html = soup(random) + filler + soup(random);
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

  /** Each soup draws on a few tags, so that they meet often enough to misnest. */
  private static String soup(Random random) {
    String[] tags =
        IntStream.range(0, 3 + random.nextInt(8))
            .mapToObj(i -> pick(random, TAGS))
            .toArray(String[]::new);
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
      //head ¦ <head><title>1</title></head><title>2</title> ¦ 1 2
      //div[b] ¦ <div>1<div><b>2</b></div><br><br><b>3</b></div> ¦ 1 2 3
      """)
  void waitsForWhatErrorRecoveryMayStillMove(String query, String html, String expected) {
    assertThat(value(query, HTML, html).asText()).isEqualTo(expected);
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
            + "<p>filler".repeat(20_000);
    Page page = page(query, HTML);
    try (Heap heap = new Heap()) {
      Body body =
          new Body(
              html.getBytes(UTF_8),
              HTML,
              query(query).shortcut().needs(new Visit(page, heap), true),
              heap);
      assertThat(body.tree().getElementsByTag("p").size()).isLessThan(5000);
    }
  }
}
