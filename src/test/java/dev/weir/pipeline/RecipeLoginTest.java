package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.page.cache.CacheSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins that are recipes: tokens, and forms in several steps. */
class RecipeLoginTest extends Scraping {
  private static final String BY_TOKEN =
      "request: {json: {user: ann, password: '${PASSWORD}'}}, extract: {fields: {token: {jsonpath: $.token}}}, headers: {Authorization: 'Bearer {token}'}";

  private final TokenSite api = new TokenSite();

  private void given(String path, String login, String password) {
    otherwise = api;
    weir.environment = Map.of("PASSWORD", password);
    weir.sites(
        "shop.test: {allowHttp: true, login: {url: '%s', %s}}"
            .formatted(on("shop.test", path), login));
  }

  private List<String> sendPages(String start, int count) {
    IntStream.range(0, count)
        .forEach(i -> weir.send(on("shop.test", start + i), Scraper.yaml("{jsonpath: $}")));
    return IntStream.range(0, count).mapToObj(i -> "['" + start + i + "']").toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", loggedIn: {jsonpath: '$[0]'}"})
  void aTokenServesAllPagesAndIsRenewedAfterA401(String test) {
    given("/session", BY_TOKEN + test, TokenSite.PASSWORD);
    api.answersPerToken = 40;

    List<String> values = sendPages("/p", 100);

    assertThat(weir.finish().values()).containsExactlyInAnyOrderElementsOf(values);
    assertThat(api.tries).hasValue(3);
    TokenSite.assertNothingSecretLeft(weir);
  }

  @Test
  void aTokenIsRenewedByItsOwnExpiryWhereAStrangerGetsA200() {
    given("/session", BY_TOKEN, TokenSite.PASSWORD);
    api.seconds = 3;
    sendPages("/a", 1);
    weir.finish();
    await().until(() -> !api.hasValidToken());

    sendPages("/b", 1);

    assertThat(weir.finish().values()).containsExactly("['/a0']", "['/b0']");
  }

  @Test
  void aPageThatNoTokenOpensFailsAloneAndLaterLapsesAreStillMended() {
    given("/session", BY_TOKEN, TokenSite.PASSWORD);
    sendPages("/forbidden", 1);
    assertThat(weir.finish().reasons()).containsExactly("http_status");

    api.tokens.clear();
    sendPages("/p", 1);
    assertThat(weir.finish().values()).containsExactly("['/p0']");

    int tries = api.tries.get();
    sendPages("/forbidden-too", 20);
    assertThat(weir.finish().reasons()).hasSize(21).containsOnly("http_status");
    assertThat(api.tries).hasValue(tries);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWrongPasswordIsTriedTwice(boolean byStatus) {
    given("/session", BY_TOKEN, "s3cret but wrong");
    if (!byStatus) {
      route(
          "/session",
          peer ->
              peer.respond(
                  200, "{\"error\": \"s3cret but wrong\"}", "Content-Type: application/json"));
    }

    sendPages("/p", 20);

    assertThat(weir.finish().reasons()).hasSize(20).containsOnly("login_failed");
    assertThat(requested()).containsExactly("/session", "/session");
    assertThat(weir.failures.get(19).get("message").asText()).contains("check the password");
    TokenSite.assertNothingSecretLeft(weir);
  }

  @Test
  void aTokenGoesToNoOtherHostAndIntoNoLinkOrCache() throws IOException {
    weir.cache =
        new CacheSettings(
            folder.resolve("cache"), 1 << 30, Duration.ZERO, false, folder.resolve("key"));
    given("/session", BY_TOKEN, TokenSite.PASSWORD);
    route(
        "/list",
        peer ->
            peer.respond(
                200,
                "[\"/p?t=%s\", \"%s\"]"
                    .formatted(api.tokens.iterator().next(), on("cdn.test", "/open")),
                "Content-Type: application/json"));
    route("/open", peer -> peer.respond(200, "[1]", "Content-Type: application/json"));

    weir.send(
            on("shop.test", "/list"),
            Scraper.yaml("{jsonpath: '$[*]', each: true, follow: {jsonpath: '$.length()'}}"))
        .finish();

    assertThat(weir.values()).containsExactly("1", "1");
    assertThat(requested()).contains("/p?t=member-token-1");
    assertThat(request("/open").header("Authorization")).isNull();
    TokenSite.assertNothingSecretLeft(weir);
    try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
      assertThat(files.filter(file -> file.toString().contains("warc"))).hasSize(1);
    }
  }

  @Test
  void noMessageQuotesAnAnswerThatCannotBeRead() {
    given("/session", BY_TOKEN, "s3cret");
    route("/session", peer -> peer.respond(200, "membertoken12345", "Content-Type: text/plain"));

    sendPages("/p", 1);

    assertThat(weir.finish().failures.get(0).toString())
        .contains("does not suit its answer, which is text")
        .doesNotContain("membertoken");
  }

  @Test
  void a403CostsNoLogin() {
    given("/session", BY_TOKEN, TokenSite.PASSWORD);
    route("/p0", peer -> peer.respond(403, "{}", "Content-Type: application/json"));

    sendPages("/p", 2);

    assertThat(weir.finish().reasons()).containsExactly("http_status");
    assertThat(api.tries).hasValue(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "/check => request: {form: {pw: '${PASSWORD}'}} => <input type=password>",
        "/check => request: {form: {pw: '${PASSWORD}'}} => Try again",
        "/check?pw=${PASSWORD} => extract: {css: a.home, follow: //title} => Try again",
        "/in => extract: {css: form, submit: {pw: '${PASSWORD}'}, follow: //title} => Try again",
        "/in => extract: {css: form, submit: {pw: '${PASSWORD}'}, follow: //title} => BACK"
      })
  void withNoTestAWrongPasswordIsStillTriedOnlyTwice(String path, String login, String answer) {
    given(path, login, "s3cret");
    otherwise = peer -> peer.respond(302, "", "Location: /in");
    page(
        "/in",
        "<form method=post action=/check><input name=pw"
            + (path.equals("/in") ? "" : " type=password")
            + "></form>");
    for (String check : List.of("/check", "/check?pw=s3cret")) {
      route(
          check,
          peer ->
              peer.respond(
                  answer.equals("BACK") ? 303 : 200,
                  answer,
                  "Content-Type: text/html",
                  "Location: /in"));
    }

    for (int i = 0; i < 8; i++) {
      weir.send(on("shop.test", "/private" + i)).finish();
    }

    assertThat(weir.reasons()).hasSize(8).containsOnly("login_failed");
    assertThat(requested()).filteredOn(asked -> asked.startsWith("/check")).hasSize(2);
  }

  private void twoStepForm(String action) {
    String html = "Content-Type: text/html";
    String second =
        "<form method=post action='%s'><input type=hidden name=ticket value=t1><input type=password name=pw></form>"
            .formatted(action);
    page("/in", "<form method=post action=/who><input name=user></form>");
    route(
        "/who",
        peer ->
            peer.respond(200, peer.request().body().equals("user=ann") ? second : "Unknown", html));
    route(
        "/check",
        peer -> {
          if (peer.request().body().equals("ticket=t1&pw=s3cret")) {
            peer.respond(
                200, "Welcome", html, "Set-Cookie: id=member-token-" + api.tries.incrementAndGet());
            api.tokens.add("id=member-token-" + api.tries);
          } else {
            peer.respond(200, second, html);
          }
        });
    route(
        "/p",
        peer ->
            peer.respond(
                200,
                api.tokens.contains("" + peer.request().header("Cookie"))
                    ? "<title>Mine</title>"
                    : second,
                html));
  }

  private static String steps(String user) {
    return "extract: {css: form, submit: {user: %s}, follow: {css: form, submit: {pw: '${PASSWORD}'}, follow: //title}}"
        .formatted(user);
  }

  @Test
  void aFormMayHaveSeveralStepsAndItsReturnEndsTheSession() {
    given("/in", steps("ann"), "s3cret");
    twoStepForm("/check");

    weir.send(on("shop.test", "/p")).finish();
    api.tokens.clear();
    weir.send(on("shop.test", "/p")).finish();

    assertThat(weir.values()).containsExactly("'Mine'", "'Mine'");
    assertThat(api.tries).hasValue(2);
  }

  @ParameterizedTest
  @CsvSource({
    "ann,wrong,/check,still asks for a password,2",
    "bob,s3cret,/check,step 2 has nothing,0",
    "ann,s3cret,http://other.test/check,leads to other.test,0"
  })
  void aStepThatFailsIsNamedAndTriedTwice(
      String user, String password, String action, String message, int sent) {
    given("/in", steps(user), password);
    twoStepForm(action);

    weir.send(on("shop.test", "/p")).finish();

    assertThat(weir.failures.get(0).get("message").asText()).contains(message);
    assertThat(requested()).filteredOn("/who"::equals).hasSize(2);
    assertThat(requested()).filteredOn("/check"::equals).hasSize(sent);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "extract: {css: '${PASSWORD}'} => takes no ${...}",
        "extract: {css: a, each: true} => to one answer",
        "extract: {fields: {a: {css: a, follow: //p}}} => to one answer",
        "extract: //p, submit: {a: b} => short form",
        "extract: {fields: {token: //p}}, headers: {X-Key: '{tokn}'} => {tokn} must be a field"
      })
  void mistakesAreNamedBeforeAnyRequest(String login, String message) {
    assertThatThrownBy(() -> given("/in", login, "s3cret"))
        .hasMessageContaining(message)
        .hasMessageNotContaining("s3cret");
  }
}
