package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.stream;
import static dev.weir.recipe.extract.Pages.value;
import static dev.weir.recipe.extract.Pages.values;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Reason;
import dev.weir.recipe.value.Draft;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** XML as sites publish it. */
class FeedTest {
  private static final String TITLES = "{xpath: //item/title, each: true}";

  private static String feed(String title, String after) {
    return "<?xml version='1.0' encoding='utf-8'?><rss><item><title>a</title></item><item><title>%s</title></item><item><title>c</title></item></rss>%s"
        .formatted(title, after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Q&A                      | Q&A
      a & b &amp; c&           | a & b & c&
      ?x=1&y=2&#3x &#x41;      | ?x=1&y=2&#3x A
      1 < 2 <= 3 ]]>           | 1 < 2 <= 3 ]]>
      <![CDATA[Q&A < &#1; ]]]> | Q&A < &#1; ]
      a<!-- & ' --><?p & "?>b  | ab
      """)
  void whatCanMeanOnlyOneThingIsRead(String written, String text) throws IOException {
    assertThat(values(run(page(TITLES, XML), feed(written, ""))))
        .map(JsonNode::asText)
        .containsExactly("a", text, "c");
    assertThat(values(stream(page(TITLES, XML), feed(written, ""))))
        .map(JsonNode::asText)
        .containsExactly("a", text, "c");
  }

  @Test
  void anAttributeIsMendedToo() {
    assertThat(value("/a/@b", XML, "<a b='?x=1&y=<2>' c=\"'\"/>").asText()).isEqualTo("?x=1&y=<2>");
  }

  @ParameterizedTest
  @CsvSource({
    "x\013y, XML forbids",
    "x&#11;y, XML forbids",
    "<![CDATA[x\001y]]>, XML forbids",
    "x\u00e9y, not UTF-8",
    "&nosuch;, does not declare"
  })
  void onlyTheValueThatWasTouchedHasAProblem(String written, String cause) {
    List<Found> found = run(EXTRACTOR, page(TITLES, XML), feed(written, "").getBytes(ISO_8859_1));
    assertThat(found).hasSize(3);
    assertThat(values(List.of(found.get(0), found.get(2)))).isEqualTo(json("['a', 'c']"));
    assertThat(((Draft.Broken) ((Found.Answer) found.get(1)).value()).message()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<script>if (a < b && c) {}</script>",
        "\n<!-- cached -->\n<br />\n<b>Warning</b>: x",
        "\0\0\0",
        "0.2 seconds",
        "<noscript><img src=x></noscript>",
        "<b>Warning</b>"
      })
  void whatAServerAppendsIsDropped(String after) {
    assertThat(values(run(page(TITLES, XML), feed("b", after)))).isEqualTo(json("['a', 'b', 'c']"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<item><title>d</title></item>",
        "<rss/>",
        "<br /><item>b</item>",
        "<b/>",
        "<br><rss><item/></rss>",
        "<?xml version='1.0'?><feed/>",
        "<p>x</p></rss>"
      })
  void dataAfterTheEndIsNeverDropped(String after) {
    assertFault(
        Reason.BAD_DOCUMENT, "not well-formed", () -> run(page(TITLES, XML), feed("b", after)));
  }

  @Test
  void aWarningBeforeTheDeclarationIsDropped() {
    String xml = "<br />\n<b>Notice</b>: x<!-- c -->\n" + feed("é", "").replace("utf-8", "latin1");
    assertThat(values(run(EXTRACTOR, page(TITLES, XML), xml.getBytes(ISO_8859_1))))
        .isEqualTo(json("['a', 'é', 'c']"));
  }

  @Test
  void aFeedThatIsCutAnywhereFails() {
    String whole = feed("Q&A <![CDATA[<]]>", "");
    for (int cut = 0; cut < whole.length(); cut++) {
      String part = whole.substring(0, cut);
      assertFault(Reason.BAD_DOCUMENT, "not well-formed", () -> run(page(TITLES, XML), part));
    }
  }
}
