package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.WHOLE;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.shown;
import static dev.weir.recipe.extract.Pages.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Fault;
import dev.weir.recipe.value.Page;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Leaving nodes out of a page's tree must never change an answer. */
class ProjectionTest {
  /** Mostly tidy, so that the direct parser takes most pages. */
  private static final String[] FAMILIES = {
    "div p span",
    "ul li a",
    "table tr td",
    "b i p",
    "form div span",
    "head meta title",
    "svg g a",
    "template noscript p",
    "body h1 div"
  };

  private static final String[] PIECES = {
    "x",
    "y",
    " ",
    "&amp;",
    "<!--c-->",
    "<br>",
    "<title>t</title>",
    "<script>s</script>",
    "<base href=/b/>",
    "<g/>"
  };
  private static final String[] ATTRIBUTES = {
    "",
    "",
    "",
    " id=a",
    " ID=A",
    " class=k",
    " class='j\tK'",
    " class=&#107;",
    " class",
    " class=j class=k",
    " href=/h id=b",
    " lang=en",
    " rel=k href=/r",
    " viewbox=1",
    " é=1"
  };
  private static final String[] AXES = {
    "",
    "",
    "",
    "",
    "/",
    "/",
    "/",
    "descendant::",
    "descendant-or-self::",
    "self::",
    "parent::",
    "ancestor::",
    "following-sibling::",
    "preceding-sibling::",
    "following::",
    "preceding::"
  };

  /** Each ? stands for one of the round's tags. */
  private static final String[] NODES = {
    "?", "?", "?", "?", "?", "?", "?", "?", "*", "*", "node()", "text()", "comment()", "*:?", "DIV"
  };

  private static final String[] PREDICATES = {
    "[2]",
    "[last()]",
    "[position() > 1]",
    "[position() = last()]",
    "[@id]",
    "[not(@id)]",
    "[@id='a']",
    "[@id!='a']",
    "[@class='']",
    "[@class='k'][2]",
    "[2][@class='k']",
    "[contains(@class, 'k')]",
    "[contains(@class, '')]",
    "[has-class('k')]",
    "[@id and @href]",
    "[@id or @class]",
    "[? and @id]",
    "[@*]",
    "[@viewBox]",
    "[@é]",
    "[?]",
    "[not(*)]",
    "[text()]",
    "[.='x']",
    "[contains(., 'y')]",
    "[normalize-space()]",
    "[name()='p']",
    "[lang('en')]",
    "[../@id]",
    "[count(?) > 1]",
    "[?/@id = //?/@id]"
  };
  private static final String[] SHAPES = {
    "%",
    "%",
    "%",
    "%",
    "%",
    "%",
    "(%)[2]",
    "%/@id",
    "%/@*",
    "%/..",
    "%//@id",
    "% | //h1",
    "% except //?[@id]",
    "count(%)",
    "string(%)",
    "name(%)",
    "reverse(%)",
    "% ! name()",
    "% ! string()",
    "for $n in % return $n/../@id",
    "(%, //h1)[1]",
    "outermost(%)",
    "% ! path()",
    "for-each(%, function($n) { count($n/../node()) })",
    "[%]"
  };
  private static final String[] COMPOUNDS = {
    "?",
    "?",
    "?",
    "*",
    ".k",
    "?.k",
    "#a",
    "?#a.k",
    "[id]",
    "?[class~=k]",
    "[class='']",
    "[ID=a]",
    "[class!=k]",
    "?:first-child",
    "?:last-of-type",
    ":nth-child(2n + 1)",
    "?:empty",
    "?:not(.k)",
    "?:contains(y)",
    "?:has(?)",
    "[abs:href]",
    "?:nth-child(odd)",
    "?[href=/h]",
    "[ id = A i ]",
    "?[^cl]",
    "*|?",
    ".\\\\00006b"
  };
  private static final String[] TAKES = {
    "as: html",
    "as: html",
    "as: text",
    "as: link",
    "as: json",
    "as: markdown",
    "attr: id",
    "attr: '@class'",
    "follow: //h1",
    "without: ?",
    "as: link, only: '/h*'",
    "next: {param: page}",
    "next: {rel: k}",
    "next: {css: '?'}",
    "fields: {a: {main: true}, b: {table: true}}",
    "blockedIf: {css: '#b'}",
    "fields: {a: {parse: html, css: '?'}}"
  };

  private final Random random = new Random(Long.getLong("weir.seed", 8));

  @Test
  void neverChangesAnAnswer() {
    int rounds = 4 * Integer.getInteger("weir.rounds", 500);
    int compiled = 0;
    for (int round = 0; round < rounds; round++) {
      String[] tags = (pick(FAMILIES) + " " + pick("div", "p", "a")).split(" ", -1);
      String query = Pattern.compile("\\?").matcher(node("//", 2)).replaceAll(mark -> pick(tags));
      Page page;
      try {
        page = page(query, HTML);
      } catch (Fault conflictingKeys) {
        continue;
      }
      compiled++;
      for (int i = 0; i < 10; i++) {
        String html = markup(tags, 4) + markup(tags, 3);
        assertThat(outcome(EXTRACTOR, page, html))
            .as("%s on %s", query, html)
            .isEqualTo(outcome(WHOLE, page, html));
      }
    }
    assertThat(compiled).isGreaterThan(rounds / 2);
  }

  private static Object outcome(Extractor extractor, Page page, String html) {
    try {
      return run(extractor, page, html.getBytes(UTF_8));
    } catch (Fault fault) {
      return String.valueOf(fault.getMessage());
    }
  }

  private String node(String start, int depth) {
    String take =
        depth > 0 && random.nextBoolean()
            ? "fields: {a: " + node(pick("./", ".//", "//"), depth - 1) + "}"
            : pick(TAKES);
    return "{"
        + (random.nextInt(3) == 0 ? css() : xpath(start))
        + pick(", all: true, ", ", all: true, ", ", ")
        + take
        + "}";
  }

  private String css() {
    return "css: \""
        + pick(COMPOUNDS)
        + (random.nextBoolean() ? "" : pick(" ", " ", " > ", "+", " ~ ", ", ") + pick(COMPOUNDS))
        + "\"";
  }

  private String xpath(String start) {
    String path = start + step("") + (random.nextBoolean() ? "" : "/" + step(pick(AXES)));
    return "xpath: \""
        + pick(SHAPES).replace("%", start.equals("./") ? start + step(pick(AXES)) : path)
        + "\"";
  }

  private String step(String axis) {
    return axis
        + pick(NODES)
        + pick(
            "",
            "",
            pick(PREDICATES),
            (pick(PREDICATES) + pick(PREDICATES)).replace("][", pick(" and ", " and ", " or ")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      //li[@class='k' and position() > 1] ¦ ['2','3']
      //li[position() = last() and has-class('k')] ¦ []
      //li[@class and last() = 4] ¦ ['2','3']
      """)
  void keepsTheElementsThatAPredicateCounts(String xpath, String expected) {
    assertThat(
            shown(
                "{xpath: \"" + xpath + "\", all: true}",
                HTML,
                "<ul><li>1<li class=k>2<li class=k>3<li>4</ul>"))
        .isEqualTo(expected);
  }

  private String markup(String[] tags, int depth) {
    StringBuilder html = new StringBuilder();
    for (int i = depth == 0 ? 0 : random.nextInt(5); i > 0; i--) {
      String tag = pick(tags);
      html.append(
          random.nextInt(3) == 0
              ? pick(PIECES)
              : "<"
                  + tag
                  + pick(ATTRIBUTES)
                  + ">"
                  + markup(tags, depth - 1)
                  + (random.nextInt(8) == 0 ? "" : "</" + tag + ">"));
    }
    return html.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      count(//p) ¦ <html><body><div><p></p><p></p></div></body></html>
      {xpath: //a/@href, all: true} ¦ <html><body><div><p><a href="/a"></a></p></div></body></html>
      {css: .k, all: true} ¦ <html><body><div><p class="k" id="i">2<b>3</b></p></div></body></html>
      {xpath: "//*[@id='i']", each: true, fields: {b: b}} ¦ <html><body><div><p id="i"><b>3</b></p></div></body></html>
      {xpath: "//h1[contains(@class, 'j')]/text()", all: true} ¦ <html><body><h1 class="j">h</h1></body></html>
      {fields: {t: //title, none: //h2}} ¦ <html><head><title>t</title></head></html>
      """)
  void buildsOnlyWhatTheQueryCanSee(String query, String expected) {
    String html =
        "<title>t</title><h1 class=j>h</h1><div id=d>0<p>1<a href=/a rel=r>a</a><p class=k id=i>2<b>3</b></div><!--c-->";
    assertThat(tree(query, html).outerHtml()).isEqualTo(expected);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
