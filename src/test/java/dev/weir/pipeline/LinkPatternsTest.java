package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where only and except let a link go. Every host is the same server. */
class LinkPatternsTest extends Scraping {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *.html                      | own.test:PORT/a.html                  | true
          *.html                      | other.test:PORT/a.html                | false
          *                           | other.test:PORT/a                     | false
          http*                       | other.test:PORT/a                     | false
          *other.test*                | other.test:PORT/a                     | false
          *?to=http://*               | other.test:PORT/?to=http://x          | false
          http://*                    | other.test:PORT/a                     | true
          *://*.Docs.test:*/*.html    | a.docs.test:PORT/x/a.html             | true
          http://*.docs.test          | other.test:PORT/a.docs.test           | false
          http://*.docs.test*         | other.test:PORT/?a.docs.test          | false
          http://*.docs.test:*/*      | other.test:PORT/a.docs.test:1/        | false
          http://docs.test*           | docs.test:PORT/a                      | true
          http://docs.test*           | docs.test.other.test:PORT/a           | false
          http://docs.test*           | docs.test@other.test:PORT/a           | false
          http://*/docs/*             | other.test:PORT/x/docs/a              | true
          """)
  void onlyAPatternThatNamesAHostLeavesTheSite(String pattern, String link, boolean loads) {
    page("/start", "<a href='http://" + link.replace("PORT", "" + site.port()) + "'></a>");
    otherwise = peer -> peer.respond(200, "<p>");
    String recipe = "{css: html, each: true, next: {css: a, all: true, only: '%s'}}";
    weir.send(on("own.test", "/start"), Scraper.yaml(recipe.formatted(pattern))).finish();
    assertThat(requested()).hasSize(loads ? 2 : 1);
  }

  private void linksThatRedirect() {
    page("/", "<h1>home</h1><a href=/1></a><a href=/2></a><a href=/3></a>");
    redirect("/1", 302, "/private/a");
    page("/2", "<meta http-equiv=refresh content='0; url=/private/b'>");
    redirect("/3", 302, "/open");
    page("/open", "<h1>open</h1>");
    otherwise = peer -> peer.respond(200, "<h1>private</h1>");
  }

  @Test
  void aCrawlDoesNotFollowARedirectToWhatExceptNames() {
    linksThatRedirect();
    crawl("/", "{css: h1, each: true, next: {css: a, all: true, except: /private/*}}");
    assertThat(weir.values()).containsExactlyInAnyOrder("'home'", "'open'");
    assertThat(weir.failures).isEmpty();
    assertThat(requested()).noneMatch(path -> path.startsWith("/private"));
  }

  @ParameterizedTest
  @CsvSource({"http://*logout*", "http://*.php", "http://*/user/*"})
  void aStarAfterTheSchemeIsAnyTextInExcept(String pattern) {
    page("/", "<h1>home</h1><a href=/shop/user/logout.php></a>");
    crawl("/", "{css: h1, each: true, next: {css: a, all: true, except: '" + pattern + "'}}");
    assertThat(requested()).containsExactly("/");
  }

  @Test
  void aFollowFailsThere() {
    linksThatRedirect();
    crawl("/", "{css: a, each: true, except: /private/*, follow: //h1}");
    assertThat(weir.values()).containsExactly("'open'");
    assertThat(weir.reasons()).isEqualTo(List.of("extract_error", "extract_error"));
    assertThat(requested()).noneMatch(path -> path.startsWith("/private"));
  }
}
