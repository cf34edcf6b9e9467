package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which cookies a failure record calls a session, without which its page is not tried again. */
class FailedSessionTest extends Scraping {
  @ParameterizedTest
  @CsvSource({"GET, false", "POST, true"})
  void cookiesAreASessionOnceTheCrawlMayHaveLoggedIn(String method, boolean session) {
    route("/", peer -> peer.respond(200, "<a href=/gone></a>", "Set-Cookie: member=1"));
    weir.send(
            "{url: '%s', request: {method: %s}, extract: {css: a, each: true, follow: //h1}}"
                .formatted(site.url("/"), method))
        .finish();
    assertThat(weir.failures.get(0).get("omitted"))
        .hasToString(session ? "[\"cookies\",\"session\"]" : "[\"cookies\"]");
  }
}
