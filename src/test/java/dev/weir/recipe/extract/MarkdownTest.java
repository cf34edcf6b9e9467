package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Entities;
import org.jsoup.nodes.TextNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkdownTest {
  private static final List<String> WORDS =
      List.of(
          "a",
          "snake_case",
          "_",
          "*",
          "**",
          "`",
          "``",
          "[x]",
          "](",
          "<b>",
          "&amp;",
          "&",
          "copy;",
          "#",
          "1.",
          "2)",
          "-",
          "+",
          "---",
          "=",
          ">",
          "|",
          "\\",
          "!",
          "~~~",
          ":-:",
          "\"",
          ".",
          "é",
          "漢字",
          "€",
          "😀",
          "\u3000",
          " ",
          " ",
          " ",
          " ",
          "\n");
  private static final List<String> INLINE =
      List.of(
          "b",
          "i",
          "em",
          "strong",
          "code",
          "span",
          "sup",
          "sub",
          "del",
          "a href='/x(1)?a&amp;copy;'",
          "a href=/y");
  private static final List<String> BLOCKS =
      List.of(
          "<p>%s</p>",
          "<h2>%s</h2>",
          "<div>%s</div>",
          "%s<hr>",
          "<table><tr><th>%s<th>b<tr><td>%1$s<td></table>");
  private static final List<String> NESTS =
      List.of(
          "<blockquote>%s</blockquote>",
          "<ul><li>%s<li>z</ul>",
          "<ol start=9><li>y%s<li>%1$s</ol>",
          "<b>%s</b>",
          "<s>%s</s>",
          "<ol reversed><li>y%s<li>z</ol>",
          "<a href=/z>%s</a>");

  private static String markdown(String html) {
    return value("{css: body, as: markdown}", HTML, html).asText();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
    <h1>A <i>b</i></h1><p>c  <b>d <i>e</i> </b>f<br>g<br><br>h ¦ # A *b*⏎⏎c **d _e_** f  ⏎g⏎⏎h
    <a href=../x>l</a> <img alt=p src=data:, data-src=/i.png> <a href=javascript:f()>j</a> ¦ [l](http://shop.test/x) ![p](http://shop.test/i.png) j
    <ol start=9><li>a<li>b<ul><li>c</ul></ol> ¦ 9. a⏎10. b⏎    - c
    <b>a <a href=/x>b</a> c</b> ¦ **a** [**b**](http://shop.test/x) **c**
          <blockquote><p>a!<p>R&amp;D</blockquote> ¦ > a!⏎>⏎> R&D
    <table><caption>C</caption><tr><th>A<th>B<tr><td colspan=2>x|y</table> ¦ C⏎⏎| A | B |⏎| --- | --- |⏎| x\\|y |  |
    <p>1. snake_case * 2 < 3 & [x]<script>no</script> ¦ 1\\. snake_case \\* 2 < 3 & \\[x\\]
    <p>a<b>"b"</b>c 漢<b>字</b>。 ¦ a"b"c 漢**字**。
    """)
  void itWritesWhatAPersonWould(String html, String expected) {
    assertThat(markdown(html)).isEqualTo(expected.replace('⏎', '\n'));
  }

  @Test
  void codeKeepsItsIndentationAndLanguageEvenInAListOrALayoutTable() {
    assertThat(
            markdown(
                "<ul><li>a<div class=highlight-python><pre><span>if x:</span>\n\tf('```')\n\n  g()\n</pre></div></ul><table><tr><td><pre><code class=language-c> x</code></pre></table>"))
        .isEqualTo(
            "- a\n\n  ````python\n  if x:\n  \tf('```')\n\n    g()\n  ````\n\n```c\n x\n```");
  }

  @Test
  void deepNestingKeepsItsTextAndStopsIndenting() {
    assertThat(markdown("<blockquote>".repeat(500) + "x")).isEqualTo("> ".repeat(32) + "x");
  }

  @Test
  void parsingItBackGivesTheSameTextAndCode() {
    for (int seed = 0; seed < Integer.getInteger("weir.rounds", 1500); seed++) {
      String html = blocks(new Random(seed), 0);
      String markdown = markdown(html);
      var tables = List.of(TablesExtension.create(), StrikethroughExtension.create());
      Document back =
          Jsoup.parse(
              HtmlRenderer.builder()
                  .extensions(tables)
                  .build()
                  .render(
                      org.commonmark.parser.Parser.builder()
                          .extensions(tables)
                          .build()
                          .parse(markdown)));
      Document page = Jsoup.parse(html);

      String description = "seed " + seed + "\n" + html + "\n" + markdown;
      assertThat(text(back)).as(description).isEqualTo(text(page));
      assertThat(within(back, "sup")).as(description).isEqualTo(within(page, "sup"));
      assertThat(within(back, "del")).as(description).isEqualTo(within(page, "del, s"));
      assertThat(code(back)).as(description).isEqualTo(code(page));
    }
  }

  private static String text(Document page) {
    return Nodes.text(page.body(), Deadline.current()).replaceAll("[\\s\\u3000]+", " ").strip();
  }

  /** The characters that stand in such elements, outside blocks of code. */
  private static String within(Document page, String tags) {
    return page.nodeStream(TextNode.class)
        .filter(text -> isIn(text, tags) && !isIn(text, "pre"))
        .map(text -> text.getWholeText().replaceAll("[\\s\\u3000]", ""))
        .collect(Collectors.joining());
  }

  private static boolean isIn(TextNode text, String tags) {
    Element parent = text.parent();
    return parent != null && parent.closest(tags) != null;
  }

  /** Within a list, CommonMark empties a line that has only spaces. */
  private static List<String> code(Document page) {
    return page.select("pre").stream()
        .map(pre -> pre.wholeText().replaceAll("(?m)^ +$", "").stripTrailing())
        .toList();
  }

  private static String blocks(Random random, int depth) {
    StringBuilder html = new StringBuilder();
    for (int i = random.nextInt(3); i >= 0; i--) {
      int kind = random.nextInt(6);
      html.append(
          kind == 0
              ? "<pre>x" + words(random) + "\n  " + words(random) + "y</pre>"
              : kind < 3 && depth < 3
                  ? pick(random, NESTS).formatted(blocks(random, depth + 1))
                  : pick(random, BLOCKS).formatted(inline(random, 0)));
    }
    return html.toString();
  }

  private static String inline(Random random, int depth) {
    StringBuilder html = new StringBuilder();
    for (int i = random.nextInt(4); i >= 0; i--) {
      String tag = pick(random, INLINE);
      int kind = random.nextInt(12);
      html.append(
          kind == 0
              ? "<br>"
              : kind == 1
                  ? "<img src=/i alt='a]'>"
                  : kind < 6 && depth < 3
                      ? "<"
                          + tag
                          + ">"
                          + inline(random, depth + 1)
                          + "</"
                          + tag.split(" ", 2)[0]
                          + ">"
                      : words(random));
    }
    return html.toString();
  }

  private static String words(Random random) {
    return Entities.escape(
        IntStream.range(0, 1 + random.nextInt(3))
            .mapToObj(i -> pick(random, WORDS))
            .collect(Collectors.joining()));
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
