package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.value;
import static org.assertj.core.api.Assertions.assertThat;

import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In pages and expectations, ⏎ is a line feed, and @ is the page's origin. */
class SeenMarkdownTest {
  private static String markdown(String html) {
    return value("{css: body, as: markdown}", HTML, "<body>" + html.replace('⏎', '\n')).asText();
  }

  private static void check(String html, String expected) {
    assertThat(markdown(html).replace('\n', '⏎').replace("http://shop.test", "@"))
        .isEqualTo(expected);
  }

  private static Document rendered(String markdown) {
    return Jsoup.parse(
        HtmlRenderer.builder().build().render(Parser.builder().build().parse(markdown)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      2<sup>31</sup> and H<sub>2</sub>O ¦ 2<sup>31</sup> and H<sub>2</sub>O
      2<sup>2<sup><i>n</i></sup></sup> ¦ 2<sup>2<sup>*n*</sup></sup>
      <code>2<sup>31</sup></code> ¦ `2`<sup>`31`</sup>
      a<sup><a href=/n>1</a></sup> <a href=/m>m<sup>2</sup></a> ¦ a<sup>[1](@/n)</sup> [m<sup>2</sup>](@/m)
      2<span style='vertical-align: super'>8</span> $19<span class=cents>99</span> ¦ 2<sup>8</sup> $19<sup>99</sup>
      <del>20</del><ins>15</ins> ¦ ~~20~~15
      10<span class=superscript>3</span> 10<span style=position:relative;top:-.5em>6</span> ¦ 10<sup>3</sup> 10<sup>6</sup>
      <style>.no-js .lazy{display:none}</style><p class=no-js><img class=lazy data-src=/a.jpg> ¦ ![](@/a.jpg)
      <img data-src=/a_{width}x.jpg src=/a_300x.jpg><img src=/spinner.gif file=/b.jpg> ¦ ![](@/a_300x.jpg)![](@/b.jpg)
      <div style=visibility:hidden;animation-name:none><p>Fades in</div> ¦ Fades in
      a<span style=position:absolute;left:-999px>b</span> ¦ a
      <a href=/s><i class=icon-x></i></a>a ¦ a
      <label>Python</label><label>Java</label>: ¦ Python Java:
      1<span class=sr-only>+</span><span>1</span>⁄<span>2</span> and <span>3</span><span class=sr-only>/</span><span>4</span> ¦ 1+1⁄2 and 3/4
      <div style=display:flex><span>Bags</span><span>61</span><span>$5</span></div> ¦ Bags 61 $5
      <style>.r{display:grid}</style><p class=r><span>10</span><span>20</span> ¦ 10 20
      <p class=flex><span>$</span><span>19</span><span>.99</span><sup>1</sup> ¦ $19.99<sup>1</sup>
      <pre><span class=line>a</span><br><span class=line></span><br><span class=line>b</span></pre> ¦ ```⏎a⏎⏎b⏎```
      <pre><span class=lineno>1 | </span>a⏎<span class=lineno>2.</span>b</pre> ¦ ```⏎a⏎b⏎```
      <button>Buy</button><div hidden>Added to your basket</div> ¦ Buy
      <p class=note>In stock<p class=note hidden>Sold out ¦ In stock
      <s>a b</s> <strike>c</strike> d <span class=line-through>e</span> ¦ ~~a b c~~ d ~~e~~
      <del>20€</del>15€ ¦ <del>20€</del>15€
      <q>a</q> <ruby>漢<rp>[</rp><rt>kan</rt><rp>]</rp></ruby> <bdo dir=rtl>321</bdo> a<wbr>b ¦ “a” 漢(kan) 123 ab
      <data value=7>seven</data> <abbr title=x>y</abbr> <progress value=1>half</progress> ¦ seven y half
      Size<select><option>S<option selected>M</select><input value=2><input type=hidden value=9> ¦ Size M 2
      <span class=stars>4.5</span><span class=count>120</span> <mark>20</mark>24 ¦ 4.5 120 2024
      <div style=white-space:pre>Buy now</div> ¦ Buy now
      <button>1</button><button>2</button> ¦ 1 2
      <code>a</code> <code>b c</code> ¦ `a` `b c`
      <span style=display:block>1</span><span style=display:block>2</span> ¦ 1⏎⏎2
      <p style='white-space: pre-line'>a⏎b ¦ a  ⏎b
      <a href=/t><svg><title>Share</title></svg></a> <svg><title>Dot</title></svg><a href=#a aria-label=Link></a> ¦ [Share](@/t)
      <video>No video</video><noscript>No script</noscript><template>t</template><dialog>d</dialog><dialog open>o</dialog> ¦ o
      """)
  void inlineElementsKeepTheirMeaning(String html, String expected) {
    check(html, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      In stock<span style="display:none">Sold out</span> ¦ In stock
      a<b hidden>x</b><b class=d-none>x</b><b class=sr-only>x</b><b style='DISPLAY : None !important'>x</b> ¦ a
      a<b style='position:absolute;left:-9999px'>x</b><b style=font-size:0>x</b><b style=visibility:hidden>x</b> ¦ a
      a<span style=opacity:0>x</span><p style=height:0;overflow:hidden>x<p style=position:fixed;top:-9999px>x<p style='opacity:0;transform:scale(2)'>b ¦ a⏎⏎b
      <x-a><style>p{display:none}</style><p>x</p></x-a><p>a ¦ a
      <span aria-hidden=true>a</span><i class=material-icons>home</i> ¦ a
      <style>.x,#y{display:none} .v{position:absolute;clip:rect(0,0,0,0)}</style>a<b class=x>x</b><b id=y>x</b><b class=v>x</b> ¦ a
      <style>.x{display:none} @media screen and (min-width:40em){.x{display:inline}}</style><span class=x>a</span> ¦ a
      <style media=print>p{display:none}</style><noscript><style>p{display:none}</style></noscript><p>a ¦ a
      <style>a::after{content:"} p{display:none}"} p:empty{display:none} .m p{display:none}</style><p>a ¦ a
      <p class='d-none d-md-block'>a<p class=d-lg-none>x<p class='hidden dark:block'>x ¦ a
      <details><summary>a</summary>b</details><p hidden=until-found>c<p role=tabpanel hidden>d ¦ a⏎⏎b⏎⏎c⏎⏎d
      <button aria-controls=b>a</button><div id=b hidden>b</div><div class='accordion-body' style=display:none>c</div> ¦ a⏎⏎b⏎⏎c
      <style>.t{display:none} .t.active{display:block}</style><p class='t active'>a<p class=t>b ¦ a⏎⏎b
      <p>a<!--$?--><template id=B:0></template>Wait<!--/$-->c</p><div hidden id=S:1>b<template id=P:2></template></div><div hidden id=S:2>B</div><script>$RS("S:2","P:2");$RC("B:0","S:1")</script> ¦ abBc
      <p><!--$?--><template id=B:0></template>Wait<!--/$--> ¦ Wait
      <div hidden id=S:0>a<template id=B:0></template></div> ¦ a
      <x-a><template shadowrootmode=open><h2><slot name=t>No</slot></h2><slot></slot> <slot name=u>c</slot></template>b<i slot=t>a</i><b slot=v>x</b></x-a> ¦ ## *a*⏎⏎b c
      """)
  void whatIsHiddenIsLeftOutUnlessAClickOpensIt(String html, String expected) {
    check(html, expected);
  }

  @Test
  void aPageThatWaitsForItsScriptIsRead() {
    String text = "Some words. ".repeat(50).strip();
    check("<p>Menu<div style=display:none><h1>A</h1><p>" + text, "Menu⏎⏎# A⏎⏎" + text);
    check("<h1>A</h1><p>" + text + "<div hidden><p>" + text, "# A⏎⏎" + text);
  }

  @Test
  void aStyleThatTheQueryLeavesOutStillCounts() {
    String html = "<div><style>b {display: none}</style>a<b>x</b></div>";
    assertThat(value("{css: div, without: style, as: markdown}", HTML, html).asText())
        .isEqualTo("a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      <math><mfrac><mn>3</mn><mn>4</mn></mfrac></math> ¦ $\\frac{3}{4}$
      <math><msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup><mo>+</mo><mroot><mn>8</mn><mn>3</mn></mroot></math> ¦ $x_{1}^{2}+\\sqrt[3]{8}$
      <math><mfenced><mn>1</mn><mn>2</mn></mfenced><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable></math> ¦ $(1,2)\\begin{matrix}1 & 2\\end{matrix}$
      a<math display=block><msqrt><mn>2</mn></msqrt></math>b ¦ a⏎⏎$$\\sqrt{2}$$⏎⏎b
      $5 or <math><mi>x</mi></math> ¦ \\$5 or $x$
      <span class=katex><span class=katex-mathml><math><semantics><mn>1</mn><annotation encoding=application/x-tex>2^3</annotation></semantics></math></span><span class=katex-html aria-hidden=true>23</span></span> ¦ $2^3$
      <span class=katex><span class=katex-html><span class=mfrac><span class=vlist><span>4</span><span class=frac-line></span><span>3</span></span></span></span></span> ¦ $\\frac{3}{4}$
      <span class=MathJax_Preview>23</span><span class=MathJax>23</span><script type=math/tex>2^3</script> ¦ $2^3$
      <script type='math/tex; mode=display'>a % why⏎+b</script> ¦ $$a +b$$
      <mjx-container class=MathJax><mjx-math></mjx-math><mjx-assistive-mml><math><msup><mn>2</mn><mn>3</mn></msup></math></mjx-assistive-mml></mjx-container> ¦ $2^{3}$
      <mjx-container><mjx-math><mjx-msup><mjx-mn><mjx-c class=mjx-c32></mjx-c></mjx-mn><mjx-script><mjx-mn><mjx-c class=mjx-c33></mjx-c></mjx-mn></mjx-script></mjx-msup></mjx-math></mjx-container> ¦ $2^{3}$
      <mjx-container><svg><g data-mml-node=msubsup><g data-mml-node=mi><use data-c=1D465 /></g><g data-mml-node=mn transform='translate(6,41)'><use data-c=32 /></g><g data-mml-node=mn transform='translate(6,-24)'><use data-c=31 /></g></g></svg></mjx-container> ¦ $x_{1}^{2}$
      <span class=mwe-math-element><span style=display:none><math><semantics><mn>2</mn><annotation encoding=application/x-tex>{\\displaystyle 2^{3}}</annotation></semantics></math></span><img src=/f.svg alt=x></span> ¦ $2^{3}$
      <span class='math notranslate'>\\(a_1 * b\\)</span> <img class=math src=/f.png alt=2^3> ¦ $a_1 * b$ $2^3$
      <div class=math><span class=eqno>(1)</span>\\[a_1\\]</div> ¦ (1)⏎⏎$$a_1$$
      <script type=math/tex><img src=x> [a](b)</script> ¦ $< img src=x> [a] (b)$
      """)
  void aFormulaIsWrittenOnceAsTex(String html, String expected) {
    check(html, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      <pre><span class=linenos>1</span>x = 5⏎<span class=linenos>2</span>y</pre>
      <table class=highlighttable><tr><td class=linenos><div class=linenodiv><pre>1⏎2</pre></div><td class=code><pre>x = 5⏎y</pre></table>
      <pre class=line-numbers><code>x = 5⏎y<span class=line-numbers-rows><span></span><span></span></span></code></pre>
      <pre><code><table class=rouge-table><tr><td class='rouge-gutter gl'><pre class=lineno>1⏎2⏎</pre><td class=rouge-code><pre>x = 5⏎y⏎</pre></table></code></pre>
      <table class=lntable><tr><td class=lntd><pre><span class=lnt>1⏎</span><span class=lnt>2⏎</span></pre><td class=lntd><pre><span class=line>x = 5⏎</span><span class=line>y⏎</span></pre></table>
      <pre><span style=display:flex><span style=user-select:none>1</span><span>x = 5⏎</span></span><span style=display:flex><span style=user-select:none>2</span>y</span></pre>
      <pre><code><table class=hljs-ln><tr><td class='hljs-ln-line hljs-ln-numbers'>1<td class=hljs-ln-code>x = 5<tr><td class=hljs-ln-numbers>2<td>y</table></code></pre>
      <table>⏎ <tr>⏎ <td class=blob-num data-line-number=1></td>⏎ <td class=blob-code>x = 5</td>⏎ <tr><td class=blob-num></td><td class=blob-code>y</td></table>
      <pre><code><span class=line>x = 5</span><span class=line>y</span></code></pre>
      <pre><span class=token-line>x = 5<br></span><span class=token-line>y<br></span><button>Copy</button></pre>
      <pre><span></span><span style='padding-right: 5px'>1</span>x = 5⏎<a href=#L2>2</a>y</pre>
      <code><div>x = 5</div><div>y</div></code>
      <table><tr><td><pre>1⏎2</pre><td><pre>x = 5⏎y</pre></table>
      """)
  void codeHasItsLinesAndNotTheirNumbers(String html) {
    check(html, "```⏎x = 5⏎y⏎```");
    assertThat(value("{main: true}", HTML, html.replace('⏎', '\n')).asText()).isEqualTo("x = 5 y");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
      <pre>2<sup>31</sup> <span class=mi>1</span></pre> ¦ ```⏎2³¹ 1⏎```
      <pre><del>20</del><ins>15</ins></pre> ¦ ```⏎20 15⏎```
      <pre><div>a</div><div></div><div>b</div></pre> ¦ ```⏎a⏎⏎b⏎```
      <table><tr><th>N<th>A<tr><td class=lineno>1<td>Lamp</table> ¦ | N | A |⏎| --- | --- |⏎| 1 | Lamp |
      <table><tr><th>A<tr><td><p><code>a</code><p><code>b</code></table> ¦ | A |⏎| --- |⏎| `a` `b` |
      <table><tr><th>A<tr><td><ol start=3><li>a<li>b</ol><tr><td><i class=tick aria-label=Yes></i></table> ¦ | A |⏎| --- |⏎| 3. a 4. b |⏎| Yes |
      <table><tr><td colspan=2>T<tr><th>A<th>B<tr hidden><td>x<td>y<tr><td>1<td>2</table> ¦ T⏎⏎| A | B |⏎| --- | --- |⏎| 1 | 2 |
      <ol type=a start=2><li>x<li>y</ol><p>z<ol style=list-style-type:upper-roman start=4><li>x</ol> ¦ - b. x⏎- c. y⏎⏎z⏎⏎- IV. x
      <ol start=-1><li>a<li>b<li hidden>x<li>c</ol> ¦ - -1. a⏎⏎0. b⏎1. c
      <ul><li><input type=checkbox checked> a<li><input type=checkbox>b</ul> ¦ - [x] a⏎- [ ] b
      <img data-original=/f.jpg><img src=/blank.gif data-lazy-src=/g.jpg> ¦ ![](@/f.jpg)![](@/g.jpg)
      <img src=data:, srcset='/s.jpg 100w, /l,1.jpg 900w'><img src=/dot.gif width=1 height=1> ¦ ![](@/l,1.jpg)
      <picture><source data-srcset=/f.webp><img alt=a></picture> ¦ ![a](@/f.webp)
      <img src=data:,><noscript><img src=/f.jpg></noscript><p><img data-src=/g.jpg><noscript><img src=/g.jpg></noscript> ¦ ![](@/f.jpg)⏎⏎![](@/g.jpg)
      """)
  void blocksAndImagesAreAsOnThePage(String html, String expected) {
    check(html, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      <ol reversed><li>a<li>b<li>c</ol> ¦ 3 a, 2 b, 1 c
      <ol reversed start=10><li>a<li>b</ol> ¦ 10 a, 9 b
      <ol><li>a<li value=7>b<li>c</ol> ¦ 1 a, 7 b, 8 c
      <ol><li>a<li><li>c</ol> ¦ 1 a, 3 c
      <ol><li>a<li>b</ol><div><ol><li>c</ol></div> ¦ 1 a, 2 b, 1 c
      <ul><li>x<ol><li>a</ol><ol><li>b</ol></ul> ¦ 1 a, 1 b
      """)
  void aRendererShowsThePagesNumbers(String html, String expected) {
    assertThat(rendered(markdown(html)).select("ol > li"))
        .map(
            item -> {
              String start = item.parents().attr("start");
              return (start.isEmpty() ? 1 : Integer.parseInt(start))
                  + item.elementSiblingIndex()
                  + " "
                  + item.text();
            })
        .containsExactly(expected.split(", "));
  }

  @Test
  void twoListsInARowStayTwo() {
    assertThat(rendered(markdown("<ul><li>a</ul><ul><li>b</ul>")).select("ul")).hasSize(2);
  }

  @Test
  void aLinkNeverBecomesADefinition() {
    assertThat(rendered(markdown("<a href=/u><code>k]: v</code></a>")).select("a > code").text())
        .isEqualTo("k]: v");
  }

  @Test
  void plainTextKeepsItsLines() {
    assertThat(value("{as: markdown}", "text/plain", "a *\r\n# b\n\nc\n").asText())
        .isEqualTo("a \\*  \n\\# b\n\nc");
    assertThat(value("{main: true, as: markdown}", "text/plain", "a\nb").asText())
        .isEqualTo("a  \nb");
    assertThat(value("{as: markdown}", "text/plain", "if a:\n  b\n").asText())
        .isEqualTo("```\nif a:\n  b\n```");
    assertThat(value("{jsonpath: $.a, as: markdown}", JSON, "{\"a\": \"b\\n\\nc\"}").asText())
        .isEqualTo("b\n\nc");
  }
}
