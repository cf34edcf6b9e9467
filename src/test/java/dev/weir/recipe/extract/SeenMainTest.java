package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.value;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PROSE stands for a long sentence, both in the page and in the expectation. */
class SeenMainTest {
  private static final String PROSE =
      "The river rose through the night, and by morning the water stood a full metre above the old"
          + " stone weir that had held it back for three hundred years.";

  private static String main(String as, String html) {
    return value("{main: true, as: " + as + "}", HTML, html.replace("PROSE", PROSE))
        .asText()
        .replace(PROSE, "PROSE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      <main><!--$?--><template id="B:0"></template><p>Loading…</p><!--/$--></main><div hidden id="S:0"><h1>Flood</h1><p>PROSE</div><script>$RC("B:0","S:0")</script> ¦ Flood PROSE
      <main>Loading…</main><div hidden id="S:0"><article><p>PROSE<p>PROSE</article></div> ¦ PROSE PROSE
      <p>Loading…</p><div id=app style=display:none><p>PROSE<p>PROSE</div> ¦ PROSE PROSE
      <div id=app></div><noscript><p>PROSE</noscript> ¦ PROSE
      <main><p>PROSE</p><button role=tab>Mac</button><button role=tab>Linux</button><div role=tabpanel>brew</div><div role=tabpanel hidden>apt</div></main> ¦ PROSE Mac Linux brew apt
      <main><p>PROSE</p><div class=tab-content><div class='tab-pane active'>a</div><div class=tab-pane aria-hidden=true style=display:none>b</div></div></main> ¦ PROSE a b
      <main><p>PROSE</p><button aria-expanded=false aria-controls=a>How high did the river rise?</button><div id=a hidden>A metre.</div></main> ¦ PROSE How high did the river rise? A metre.
      <main><p>PROSE</p><div class=tab>a</div><div class=tab hidden>b</div><div class=shopTabContent hidden>c</div><div id=tab-4 hidden>d</div><div data-tab=e hidden>e</div></main> ¦ PROSE a b c d e
      <main><p>PROSE<span id=more style=display:none> And more.</span></main> ¦ PROSE And more.
      <main><p>PROSE</p><button>Details</button><div hidden>Also: PROSE</div></main> ¦ PROSE Also: PROSE
      <main><p>PROSE <b onclick="show('d')">Details</b></p><div id=d hidden>Also: PROSE</div></main> ¦ PROSE Details Also: PROSE
      <main><div class='step active'>PROSE</div><div class='step hidden'>Then: PROSE</div><div class=other hidden>No: PROSE</div></main> ¦ PROSE Then: PROSE
      <main><p>PROSE</p><ul class='nav nav-tabs' role=tablist><li class=nav-item><button class=nav-link role=tab>npm</button></ul><div role=tabpanel>install</div></main> ¦ PROSE npm install
      <main><p>PROSE<p>Press <button>Save</button> now.</p><button class=accordion>Shipping</button><div hidden>Two days.</div><button>Buy</button></main> ¦ PROSE Press Save now. Shipping Two days.
      <main><div><p>PROSE</div><aside class=box--danger><p>Keep out.</aside></main> ¦ PROSE Keep out.
      <main><h1>Flood</h1><aside class=topic><p>Abstract<p>PROSE</aside><p>PROSE<p>PROSE</main> ¦ Flood Abstract PROSE PROSE PROSE
      <main><section><p>PROSE<p>PROSE</p><aside class=sidebar><p>Aside: PROSE</aside><p>PROSE</section></main> ¦ PROSE PROSE Aside: PROSE PROSE
      <main><p>PROSE<p>PROSE</p><aside><p>Aside: PROSE</aside><p>PROSE</main> ¦ PROSE PROSE Aside: PROSE PROSE
      <main><p>PROSE<p>PROSE</p><aside class=newsletter><p>PROSE</aside><p>PROSE</main> ¦ PROSE PROSE PROSE
      <main><p>PROSE 2<sup>31</sup>, <del>20</del><ins>15</ins>, <math><msqrt><mn>2</mn></msqrt></math></main> ¦ PROSE 2³¹, 20 15, $\\sqrt{2}$
      <style>.x{display:none}</style><main><p>PROSE<p class=x>PROSE<p><span aria-hidden=true>4.5</span></main> ¦ PROSE 4.5
      <!doctype html><style>.top .x{display:none}</style><main class=Top><p>PROSE<p class=x>PROSE</main> ¦ PROSE PROSE
      <style>.top .x{display:none}</style><main class=Top><p>PROSE<p class=x>PROSE</main> ¦ PROSE
      <x-page><template shadowrootmode=open><article><slot></slot><p>PROSE</article></template><h1>Flood</h1></x-page> ¦ Flood PROSE
      """)
  void itHasWhatAPersonReadsOrCanOpen(String html, String expected) {
    assertThat(main("text", html)).isEqualTo(expected);
  }

  @Test
  void productsWithinTheFormOfTheirFiltersAreContent() {
    String product = "<div><img src=/a.jpg><h3>Battery</h3>$5</div>";
    assertThat(
            main(
                "text",
                "<main><h1>Parts</h1><p>PROSE</p><form>" + product.repeat(6) + "</form></main>"))
        .isEqualTo("Parts PROSE" + " Battery $5".repeat(6));
  }

  @Test
  void aLeadAboveTeasersIsNotAllOfThePage() {
    String teaser = "<li><a href=/r>Twenty dinners that you will come back to again</a>";
    String page =
        "<meta property=og:type content=article><main><div><p>PROSE</div><ul>"
            + teaser.repeat(20)
            + "</ul></main>";
    assertThat(main("text", page)).startsWith("PROSE Twenty dinners");
  }

  @Test
  void aLongStyleSelectorOnADeepPageEnds() {
    String style = "<style>nav " + "div ".repeat(20) + "p{display:none}</style>";
    assertThat(main("text", style + "<div>".repeat(60) + "<p>PROSE")).isEqualTo("PROSE");
  }

  @Test
  void itsMarkdownIsReadOnlyOnce() {
    assertThat(
            main(
                "markdown",
                "<main><p>PROSE <q>2<sup>31</sup></q> <bdo dir=rtl>ba</bdo></p>"
                    + "<button aria-controls=c>+</button><p id=c style=display:none>c</main>"))
        .isEqualTo("PROSE “2<sup>31</sup>” ab\n\nc");
  }
}
