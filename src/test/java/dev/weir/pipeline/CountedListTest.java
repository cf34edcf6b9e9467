package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Sites such as DokuWiki give their first page when they are asked for one past their last. */
class CountedListTest extends Scraping {
  private void crawlWithSecondPage(String second) {
    otherwise = peer -> peer.respond(200, "<li>a<li>b", "Content-Type: text/html");
    page("/?page=2", second);
    crawl("/", "{css: li, each: true, next: {param: page}}");
    assertThat(weir.values()).containsExactly("'a'", "'b'", "'c'");
  }

  @Test
  void theFirstPageAgainEndsTheList() {
    crawlWithSecondPage("<li>c");
    assertThat(weir.failures).isEmpty();
  }

  @Test
  void itIsAFailureBeforeAPageThatTheListLinksTo() {
    crawlWithSecondPage("<li>c</li><a href=?page=9></a>");
    assertThat(weir.reasons()).containsExactly("check_failed");
  }
}
