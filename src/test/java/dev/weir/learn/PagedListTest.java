package dev.weir.learn;

import static dev.weir.learn.FromExamplesTest.jsonPage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.learn.next.NextLink;
import dev.weir.learn.page.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagedListTest {
  private static Learned ofItemsAnd(String members) {
    return Learner.fromPage(jsonPage("{`items`: [{`a`: 1}, {`a`: 2}, {`a`: 3}], " + members + "}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          `next_cursor`: `abc` ¦ $.next_cursor
          `meta`: {`hasMore`: true} ¦ $.meta.hasMore
          `total`: 4 ¦ $.total
          """)
  void aListThatGoesOnWithNoLinkIsNotComplete(String members, String sign) {
    Learned learned = ofItemsAnd(members);

    assertThat(learned.complete()).isFalse();
    assertThat(learned.notes().get(0)).startsWith("next is left out: " + sign + " says");
  }

  @Test
  void theLastPageIsComplete() {
    assertThat(ofItemsAnd("`next_cursor`: null, `has_more`: false, `total`: 3").complete())
        .isTrue();
  }

  @Test
  void aLinkThatNextWouldNotFollowIsLeftOut() {
    Learned learned =
        Learner.fromPage(
            Samples.html(
                "<ul>"
                    + "<li><a href=/lamp>Desk lamp</a> <b>$3</b>".repeat(4)
                    + "</ul><a rel=next href=https://other.example/2>Next</a>"));

    assertThat(learned.recipe().has("next")).isFalse();
    assertThat(learned.complete()).isFalse();
    assertThat(learned.notes().get(0)).contains("another host, other.example");
  }

  @Test
  void theNextChapterOfABookIsNoPageOfItsList() {
    String list = "<ul>" + "<li><a href=/lamp>Desk lamp</a> <b>$3</b>".repeat(4) + "</ul>";
    String chapter = "<a href=release-15-2.html title='E.19. Release 15.2'>Next</a>";

    assertThat(NextLink.find(Samples.html(list + chapter))).isNull();
  }
}
