package dev.weir.document.content;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.document.reading.VisualReader;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Fault;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

/** In these pages, PROSE stands for a long sentence, both in the page and in the expectation. */
class MainContentTest {
  private static final String PROSE =
      "The river rose through the night, and by morning the water stood a full metre above the old"
          + " stone weir that had held it back for three hundred years.";
  private static final String STORY = "<meta property=og:type content=article>";
  private static final String LINKS =
      "<ul><li><a href=/a>First link</a><li><a href=/b>Second link</a><li><a href=/c>Third link</a></ul>";

  private static Element content(String html) {
    return requireNonNull(mainContent(Jsoup.parse(html.replace("PROSE", PROSE))));
  }

  private static String text(String html) {
    return Nodes.text(content(html), Deadline.current()).replace(PROSE, "PROSE");
  }

  @Test
  void dropsWhatSurroundsAnArticle() {
    assertThat(
            text(
                """
        <header><h1>The Daily</h1><nav>Home</nav></header><div class=cookieNotice>PROSE</div>
        <main><ol class=breadcrumb><li>News</ol><article><h2>Flood</h2><p>PROSE<p>PROSE
        <div class=share-bar>Share this</div></article><aside>PROSE</aside></main><footer>PROSE</footer>
        """))
        .isEqualTo("Flood PROSE PROSE");
  }

  @Test
  void findsTheTextWithoutLandmarksOrClasses() {
    assertThat(
            text("<table><tr><td>" + LINKS + "<td>PROSE<br>PROSE<br>PROSE<tr><td>Imprint</table>"))
        .isEqualTo("PROSE PROSE PROSE");
  }

  @Test
  void putsTheHeadlineAboveTheBodyAndLeavesOutTheByline() {
    assertThat(
            text(
                STORY
                    + """
        <h1><a href=/>The Daily</a></h1><article><div class=banner><h1>Flood</h1></div>
        <p class=byline>By Ann</p><div itemprop=articleBody><p>PROSE<p>PROSE</div></article>
        """))
        .isEqualTo("Flood PROSE PROSE");
  }

  @Test
  void doesNotTakeTheSitesNameForTheHeadline() {
    assertThat(text("<h1><a href=https://a.example/>Blog</a></h1><div><p>PROSE<p>PROSE</div>"))
        .isEqualTo("PROSE PROSE");
  }

  @Test
  void dropsCommentsThatAreLongerThanThePost() {
    assertThat(
            text(
                "<div class=post><h1>Flood</h1><p>PROSE</div><div id=comments>"
                    + "<div class=comment><p>Reader: PROSE<p>PROSE<p>PROSE</div>".repeat(20)
                    + "</div>"))
        .isEqualTo("Flood PROSE");
  }

  @Test
  void joinsAStoryThatAdvertisementsCutUp() {
    assertThat(
            text(
                STORY
                    + """
        <div><div class=part><p>PROSE<p>PROSE<p>PROSE</div><div class=ad>Buy now</div>
        <div class=part><p>PROSE<p><a href=/x>Read this too</a></p></div></div>
        """))
        .isEqualTo("PROSE PROSE PROSE PROSE");
  }

  @Test
  void keepsEveryPostOfAThread() {
    assertThat(
            text(
                """
        <div class=navbar>Forums</div><h1>Leak</h1><form><div id=posts>
        <div class='post odd'><b class=author>Ann</b><div class=text>PROSE PROSE PROSE</div></div>
        <div class='post even'><b class=author>Bo</b><div class=text>Try tape.</div></div>
        <div class='post odd'><b class=author>Ann</b><div class=text>Thanks!</div>
        <ul class=post-buttons><li>Quote</ul></div></div></form>
        """))
        .isEqualTo("Leak Ann PROSE PROSE PROSE Bo Try tape. Ann Thanks!");
  }

  @Test
  void keepsCommentsThatAreAllThereIs() {
    assertThat(
            text(
                """
        <h1>Leak</h1><div class=comments><div class=comment><p>PROSE<p>PROSE</div>
        <div class=comment><p>Try tape.</div><form class=comment-form>Your reply</form></div>
        """))
        .isEqualTo("Leak PROSE PROSE Try tape.");
  }

  @Test
  void keepsTheRepliesOfADeclaredDiscussion() {
    assertThat(
            text(
                """
        <div itemscope itemtype=https://schema.org/DiscussionForumPosting><h1>Leak</h1>
        <div itemprop=articleBody><p>PROSE<p>PROSE</div>
        <div class=comments><div itemprop=comment><p>Try tape.</div></div></div><p>Imprint
        """))
        .isEqualTo("Leak PROSE PROSE Try tape.");
  }

  @Test
  void keepsAThreadThatIsLaidOutInTables() {
    assertThat(
            text(
                "<div>"
                    + LINKS
                    + """
        </div><div><table class=post><tr><td>Ann<td><div>PROSE PROSE</div></table>
        <table class=post><tr><td>Bo<td><div>Try tape.</div></table></div>
        """))
        .isEqualTo("Ann PROSE PROSE Bo Try tape.");
  }

  @Test
  void readsALanguageWithoutSpaces() {
    String sentence = "夜のあいだに川の水かさが増し、朝には古い石の堰を一メートルも越えていた。";
    assertThat(
            text(
                "<div>"
                    + LINKS
                    + "</div><div>"
                    + ("<p>" + sentence).repeat(3)
                    + "</div><div>All rights reserved by the publisher of this site</div>"))
        .isEqualTo(sentence + " " + sentence + " " + sentence);
  }

  @Test
  void keepsCodeAsItIsWritten() {
    Element content =
        content(
            """
        <main><p>PROSE<pre><code class=language-py>if a:
        \tb()  <span class=comment># why</span>
        </code></pre></main>
        """);
    assertThat(content.expectFirst("pre > code.language-py").wholeText())
        .isEqualTo("if a:\n\tb()  # why\n");
  }

  @Test
  void keepsSectionsNamedLikeFurnitureButNotTheirPermalinks() {
    assertThat(
            text(
                """
        <div role=main><h1>Syntax<a href=#syntax>¶</a></h1><section id=names><p>PROSE<p>PROSE</section>
        <section id=comments><h2>Comments<a href=#comments>¶</a></h2><p>Use #.</section>
        <aside class=footnote>Since 2.0.</aside></div>
        """))
        .isEqualTo("Syntax PROSE PROSE Comments Use #. Since 2.0.");
  }

  @Test
  void keepsTheListOfAnIndexPage() {
    assertThat(
            text(
                "<nav>Home</nav><main><h1>Index</h1>"
                    + LINKS
                    + "</main><div class=footer>PROSE</div>"))
        .isEqualTo("Index First link Second link Third link");
  }

  @Test
  void keepsLinksThatTheTextIntroducesAndDropsOthers() {
    assertThat(
            text(
                "<main>"
                    + LINKS
                    + "<p>PROSE<p>PROSE<h2>Downloads</h2>"
                    + LINKS
                    + "<div><h3>You may like</h3>"
                    + LINKS
                    + "</div></main>"))
        .isEqualTo("PROSE PROSE Downloads First link Second link Third link");
  }

  @Test
  void tearsNoHolesInSentencesOrTables() {
    assertThat(
            text(
                STORY
                    + """
        <article><p>PROSE On <span class=date>Monday</span> it fell.<p>PROSE
        <table><tr><th>Day<th>Share<tr><td class=date>1 May<td class=share>4%</table></article>
        """))
        .isEqualTo("PROSE On Monday it fell. PROSE Day Share 1 May 4%");
  }

  @Test
  void keepsImagesAndLinksWithTheirAttributes() {
    Element content =
        content(
            STORY
                + """
        <article><p>PROSE <a href=/map>Map</a><div class=wp-caption><img src=a.png alt=Weir></div><p>PROSE
        """);
    assertThat(content.select("img").attr("alt")).isEqualTo("Weir");
    assertThat(content.select("a").attr("href")).isEqualTo("/map");
  }

  @Test
  void keepsTeasersThatAreAllThereIs() {
    assertThat(text("<main>" + "<div class=teaser>PROSE</div>".repeat(4) + "</main>"))
        .isEqualTo("PROSE PROSE PROSE PROSE");
  }

  @Test
  void dropsWhatIsHidden() {
    assertThat(
            text(
                """
        <main><p>PROSE<p hidden>a<p style='display: none'>b<p aria-hidden=true>c<p class=sr-only>d</p>
        <script>e()</script><button>f</button><p class='hidden md:block'>Wide</main>
        """))
        .isEqualTo("PROSE c Wide");
  }

  @Test
  void distrustsTheClassesOfAWrapper() {
    assertThat(
            text(
                "<div class=sidebar-layout><div><p>PROSE<p>PROSE</div><div class=sidebar>PROSE</div></div>"))
        .isEqualTo("PROSE PROSE");
  }

  @Test
  void givesNullOnlyWithoutText() {
    assertThat(mainContent(Jsoup.parse("<title>A</title><p> <script>a()</script>"))).isNull();
    assertThat(mainContent(new Document(""))).isNull();
    assertThat(text("Hi")).isEqualTo("Hi");
    assertThat(text("<nav><a href=/>Home</a></nav>")).isEqualTo("Home");
    assertThat(text("<div hidden><p>PROSE</div>")).isEqualTo("PROSE");
  }

  @Test
  void searchesOnlyWithinAnElementAndLeavesThePageAlone() {
    Document page = Jsoup.parse("<p>" + PROSE + "<div id=a><p class=b>Short<nav>Menu</nav></div>");
    String before = page.outerHtml();
    Element content = requireNonNull(mainContent(page.expectFirst("#a")));
    content.select("p").attr("class", "changed");
    assertThat(content.text()).isEqualTo("Short");
    assertThat(content.parent()).isNull();
    assertThat(page.outerHtml()).isEqualTo(before);
  }

  @Test
  void takesLinearStepsOnADeepAndWidePage() {
    Element top = new Element("div");
    Element at = top;
    for (int i = 0; i < 5_000; i++) {
      Element inner = new Element("div");
      at.appendChild(inner).appendChild(new Element("nav").text("Menu"));
      at = inner;
    }
    at.text(PROSE);
    Deadline deadline = Deadline.afterTicks(1_000_000);
    try (deadline) {
      assertThat(Nodes.text(requireNonNull(mainContent(top)), deadline)).isEqualTo(PROSE);
    }
  }

  @Test
  void stopsAtTheDeadline() {
    Document page = Jsoup.parse("<p>a".repeat(1_000));
    Deadline deadline = Deadline.afterTicks(100);
    try (deadline) {
      assertThatThrownBy(() -> mainContent(page)).isInstanceOf(Fault.class);
    }
  }

  static Element mainContent(Element root) {
    return MainContent.of(root, new VisualReader(new HeapShare()));
  }
}
