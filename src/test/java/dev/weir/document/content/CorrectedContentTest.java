package dev.weir.document.content;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

/** Pages with enough lines for the model to correct the rules. */
class CorrectedContentTest {
  private static final String PROSE =
      "The river rose through the night, and by morning the water stood a full metre above the old"
          + " stone weir that had held it back for three hundred years.";
  private static final String PRODUCT =
      "<title>Oak paddle</title><meta property=og:type content=product>";

  /** A model that takes every line with fewer than three digits in ten characters. */
  private static final LineModel FEW_DIGITS = new LineModel("line.digits < 0.3\n 5\n -5");

  /** The HTML this many times, with its number in place of each #. */
  private static String times(int count, String html) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> html.replace("#", "" + n))
        .collect(joining());
  }

  private static Document page(String head, String body) {
    String menu = "<nav><ul>" + times(30, "<li><a href=/m#>Menu #</a>") + "</ul></nav>";
    String footer = "<footer>" + times(8, "<p><a href=/f#>Footer #</a>") + "</footer>";
    return Jsoup.parse((head + menu + body + footer).replace("PROSE", PROSE));
  }

  private static Element content(String head, String body) {
    return requireNonNull(MainContentTest.mainContent(page(head, body)));
  }

  private static Element corrected(String html, LineModel model) {
    Document page = Jsoup.parse(html.replace("PROSE", PROSE));
    ContentDraft draft = new ContentDraft(new PageBoxes(page.body()), new Declarations(page));
    draft.correct(model);
    return BoxCopier.of(draft.content, draft.page);
  }

  @Test
  void keepsAProductWithoutItsReviewsOrOtherProducts() {
    String body =
        "<main><div class=product><h1>Oak paddle</h1><div class=price>$49.00</div>"
            + "<div class=product-description><p>Carved from one plank. PROSE<p>Oiled twice. PROSE</div>"
            + "<table class=specs><tr><th>Length<td>150 cm<tr><th>Weight<td>700 g</table></div>"
            + "<section><h2>You may also like</h2>"
            + times(
                4,
                "<div class=card><a href=/p#><img src=#.png><h3>Other paddle #</h3></a><p>$3#.00</div>")
            + "</section><section class=reviews><h2>Reviews</h2>"
            + times(
                6,
                "<div class=review><div>Buyer #</div><div>5 stars</div><p>I love mine, day #. It is light and it has not split yet.</div>")
            + "</section></main>";
    assertThat(content(PRODUCT, body).text())
        .contains(
            "Oak paddle", "$49.00", "Carved from", "Oiled twice", "Length 150 cm Weight 700 g")
        .doesNotContain("Menu", "Footer", "Other paddle", "I love mine");
  }

  @Test
  void keepsEveryPostOfALongThreadWithItsAuthor() {
    String post =
        "<div class=post><div class=username><a href=/u#>User #</a></div><div class=post-body><p>Post #: PROSE</div></div>";
    String last = post.replace("Post #: PROSE", "Thanks!").replace("#", "last");
    String text =
        content(
                "",
                "<main itemtype=https://schema.org/DiscussionForumPosting><h1>Leak</h1>"
                    + times(60, post)
                    + last
                    + "</main>")
            .text();
    assertThat(text).startsWith("Leak User 1 Post 1:").endsWith("User last Thanks!");
    IntStream.rangeClosed(1, 60)
        .forEach(n -> assertThat(text).contains("User " + n + " Post " + n + ":"));
  }

  @Test
  void keepsEveryItemOfACollectionWithItsPicture() {
    String card =
        "<li class=product-card><a href=/p#><img src=#.png></a><h3><a href=/p#>Oak paddle number #</a></h3><div class=price>$#.00</div>";
    Element content =
        content(
            "<title>Paddles</title>",
            "<main><h1>Paddles</h1><p>PROSE<ul class=grid>" + times(24, card) + "</ul></main>");
    assertThat(content.select("img")).hasSize(24);
    assertThat(content.text())
        .contains("number 1 $1.00", "number 24 $24.00")
        .doesNotContain("Menu", "Footer");
  }

  @Test
  void widensTheContentToTheLinesThatTheModelChooses() {
    String html = "<div><p>PROSE<p>PROSE</div><div>12345</div><aside><p>Rain today</aside>";
    assertThat(corrected(html, FEW_DIGITS).text()).endsWith("years. Rain today");
  }

  @Test
  void takesNoLineOutOfATableOrAQuotation() {
    String html =
        "<div><p>PROSE<table><tr><th>Year of the flood<tr><td>1824</table><blockquote><p>PROSE<div>1825</div></blockquote><div>1826</div></div>";
    assertThat(corrected(html, FEW_DIGITS).text()).contains("1824", "1825").doesNotContain("1826");
  }

  @Test
  void keepsAPictureWhoseCaptionGoes() {
    String html =
        "<div><p>PROSE</p><figure><img src=a.png><figcaption>1824</figcaption></figure><p>PROSE</div>";
    Element content = corrected(html, FEW_DIGITS);
    assertThat(content.select("img")).hasSize(1);
    assertThat(content.text()).doesNotContain("1824");
  }

  @Test
  void addsNoCommentsOrLinksToAStory() {
    String html =
        "<meta property=og:type content=article><article><p>PROSE<p><a href=/x>Read this</a><p>PROSE</article><div class=comments><p>Well said</div>";
    assertThat(corrected(html, FEW_DIGITS).text()).isEqualTo(PROSE + " " + PROSE);
  }

  @Test
  void leavesTheDraftWhereTheModelChoosesNothing() {
    String html = PRODUCT + "<div><p>PROSE<nav>Menu</nav></div>";
    assertThat(corrected(html, new LineModel("-9")).text()).isEqualTo(PROSE);
  }

  @Test
  void dropsALayerThatCoversTheWindow() {
    String html =
        "<div><p>Open. PROSE</div><div class='fixed inset-0'><p>Terms. PROSE<p>PROSE</div>";
    Element content = MainContentTest.mainContent(Jsoup.parse(html.replace("PROSE", PROSE)));
    assertThat(requireNonNull(content).text()).isEqualTo("Open. " + PROSE);
  }

  @Test
  void readsWhatIsHiddenBehindAnEmptyFrame() {
    String html =
        "<h1>The river forum</h1><p>Share and learn with us</p><noscript>"
            + times(10, "<p>Post #: " + PROSE + "</p>")
            + "</noscript>";
    Element content = MainContentTest.mainContent(Jsoup.parse(html));
    assertThat(requireNonNull(content).text()).contains("Post 1:", "Post 10:");
  }

  @Test
  void takesLinearStepsOnManyNestedLines() {
    Element top = new Element("div");
    Element at = top;
    for (int i = 0; i < 5_000; i++) {
      Element inner = new Element("div");
      at.appendChild(new Element("p").text(PROSE)).appendChild(inner);
      at = inner;
    }
    Deadline deadline = Deadline.afterTicks(2_000_000);
    try (deadline) {
      assertThat(Nodes.text(requireNonNull(MainContentTest.mainContent(top)), deadline))
          .contains(PROSE);
    }
  }

  @Test
  void refusesAModelForOtherFeatures() {
    assertThatThrownBy(() -> new LineModel("line.colour < 1\n 1\n -1"))
        .hasMessageContaining("line.colour");
  }
}
