package dev.weir.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Fetcher;
import dev.weir.page.robots.RobotsRules;
import dev.weir.url.Url;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RobotsTest extends Rig {
  private static final Url SITE = Url.parse("https://ann:pw@example.org:8443/a/b?c#d");

  private RobotsRules read(String text, String userAgent) throws IOException {
    return RobotsRules.read(
        RobotsRules.locate(SITE), body(serve(peer -> peer.respond(200, text)).url("/")), userAgent);
  }

  private RobotsRules read(String text) throws IOException {
    return read(text, Fetcher.USER_AGENT);
  }

  @Test
  void livesAtTheRootOfTheOrigin() {
    assertThat(RobotsRules.locate(SITE)).hasToString("https://ann:pw@example.org:8443/robots.txt");
    assertThat(RobotsRules.ALLOW_ALL.allows(SITE)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      '\uFEFFUser-agent: *|Disallow: /',                      /a,          false
      User-agent: *|Disallow: /|User-agent: WEIR|Disallow:,   /a,          true
      User-agent: weird|Disallow: /,                          /a,          true
      User-agent: Weir/0.1|Disallow: /,                       /a,          false
      User-agent: *|Disallow: /a|Allow: /a/b,                 /a/b/c,      true
      User-agent: *|Disallow: /a|Allow: /a,                   /a,          true
      User-agent: *|Disallow: /*.pdf$,                        /a.pdf#top,  false
      User-agent: *|Disallow: /*.pdf$,                        /a.pdf.pdf,  false
      User-agent: *|Disallow: /*.pdf$,                        /a.pdf?v=1,  true
      User-agent: *|Disallow: /*?sort=,                       /a?sort=1,   false
      User-agent: *|Disallow: /café,                          /caf%c3%a9,  false
      User-agent: *|Disallow: /a,                             /a[1]/50% x, false
      User-agent: *|Disallow: /index.html,                    /,           true
      User-agent: *|Disallow: /a%2A,                          /a*,         false
      User-agent: *|Disallow: /a$b,                           /a$b,        false
      User-agent: *|Disallow: /,                              /robots.txt, true
      <html><body>Not found</body></html>,                    /a,          true
      """)
  void followsRfc9309(String lines, String path, boolean allowed) throws IOException {
    assertThat(read(lines.replace('|', '\n')).allows(SITE.resolve(path))).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "MyBot/2.0, false",
    "Mozilla/5.0 (compatible; MyBot/2.0), false",
    "Other, true",
    "'', true"
  })
  void theUserAgentChoosesTheGroup(String userAgent, boolean allowed) throws IOException {
    assertThat(read("User-agent: mybot\nDisallow: /", userAgent).allows(SITE)).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({"600, PT10M", "0.5, PT0.5S", "-3, PT0S", "soon, PT0S", "99999999, PT24H"})
  void aCrawlDelayIsADelayAndNoBan(String value, Duration delay) throws IOException {
    RobotsRules robots = read("User-agent: *\nCrawl-delay: " + value);
    assertThat(robots.crawlDelay()).isEqualTo(delay);
    assertThat(robots.allows(SITE)).isTrue();
  }

  @Test
  void wildcardsMatchAsTheirRegularExpressionDoes() throws IOException {
    Random random = new Random(1);
    String url =
        serve(peer -> peer.respond(200, "User-agent: *\nDisallow: " + peer.request().target()))
            .url("");
    for (int i = 0; i < 200; i++) {
      String rule = word(random, "ab*") + (random.nextBoolean() ? "$" : "");
      RobotsRules robots =
          RobotsRules.read(RobotsRules.locate(SITE), body(url + rule), Fetcher.USER_AGENT);
      for (int j = 0; j < 30; j++) {
        String path = word(random, "ab");
        boolean banned = Pattern.compile(rule.replace("*", ".*")).matcher(path).lookingAt();
        assertThat(robots.allows(SITE.resolve(path))).as(rule + " on " + path).isEqualTo(!banned);
      }
    }
  }

  private static String word(Random random, String letters) {
    return random
        .ints(random.nextInt(6), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining("", "/", ""));
  }

  @Test
  void readsWholeLinesOfTheFirst500KbWhateverMaxBodyIs() throws IOException {
    maxBody = 10;
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    String start = "User-agent: *\n#";
    String end = "\nDisallow: /early\nDisallow: /";
    String padding = "x".repeat(500 * 1024 - start.length() - end.length());
    RobotsRules robots = read(start + padding + end + "late\n" + "# more\n".repeat(500_000));
    assertThat(robots.allows(SITE.resolve("/early"))).isFalse();
    assertThat(robots.allows(SITE.resolve("/late"))).isTrue();
    assertThat(robots.weight()).isBetween(RobotsRules.ALLOW_ALL.weight() + 1, 1000);
  }

  @Test
  void theWorkOfOneMatchHasALimit() throws IOException {
    RobotsRules robots = read("User-agent: *\n" + "Disallow: /*%sb\n".formatted("a".repeat(5000)));
    assertThat(robots.allows(SITE.resolve("/" + "c".repeat(60_000)))).isTrue();
    assertThatThrownBy(() -> robots.allows(SITE.resolve("/" + "a".repeat(60_000))))
        .hasMessageContaining("limit of 10 million steps");
  }
}
