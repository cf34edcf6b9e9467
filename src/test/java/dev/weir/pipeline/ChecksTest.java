package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** required, blockedIf and the counts of missing fields. */
class ChecksTest extends Scraping {
  private static final String CAPTCHA = "<div class=g-recaptcha></div>";

  private String message() {
    assertThat(weir.failures).hasSize(1);
    return weir.failures.get(0).get("message").asText();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {css: h2, required: true}                                          | the value on
      {css: h2, all: true, required: true}                               | 'h2' gives nothing
      {css: h2, each: true, required: true}                              | 'h2' matches nothing
      {fields: {a: //h1, price: {css: i, required: true}}}               | price on
      {fields: {price: {css: h1, as: number, required: true}}}           | is not a number
      {fields: {price: [{css: h1, as: number}, {css: h2, required: true}]}} | price on
      {fields: {l: {css: a, all: true, fields: {n: {css: b, required: true}}}}} | l[0].n on
      {keep: {k: {css: h2, required: true}}, css: h1}                    | keep.k on
      {keep: {k: {css: h2, required: true}}, css: a, follow: //h1}       | keep.k on
      {css: a, follow: //h2, required: true}                             | /b is required
      {css: a, each: true, follow: [//h2, //h3], required: true}         | /b is required
      {fields: {x: {css: a, follow: //h2, required: true}}}              | give nothing
      {fields: {x: {css: a, follow: {css: h2, required: true}}}}         | /b is required
      {fields: {x: [{css: a, follow: //h2}, {css: h2, required: true}]}} | x on
      {fields: {x: {url: /gone, follow: //h1, required: true}}}          | 404
      {css: h2, all: true, next: {css: a}, required: true}               | is required
      """)
  void aRequiredValueThatIsEmptyFailsItsResult(String recipe, String message) {
    page("/", "<h1>Lamp</h1><i></i><a href=/b>b</a>");
    page("/b", "<h1>B</h1>");
    crawl("/", recipe);
    assertThat(weir.results).isEmpty();
    assertThat(weir.reasons()).containsExactly("check_failed");
    assertThat(message()).contains(message, site.url("/"));
  }

  @Test
  void zeroAndFalseAreValuesAndALaterFallbackCounts() {
    page("/", "<h1>0</h1>");
    crawl(
        "/",
        "{fields: {a: {css: h1, as: number, required: true}, b: {xpath: false(), required: true}, c: [{css: h2, required: true}, //h1]}}");
    assertThat(weir.values()).containsExactly("{'a':0,'b':false,'c':'0'}");
  }

  @Test
  void onlyTheItemThatLacksAFieldFailsAlsoInAStream() {
    xml("/", "<r><i><n>1</n></i><i/><i><n>3</n></i></r>");
    crawl("/", "{xpath: //i, each: true, fields: {n: {xpath: n, required: true}}}");
    crawl("/", "{xpath: \"//i[n = 9]\", each: true, required: true}");
    assertThat(weir.values()).containsExactly("{'n':'1'}", "{'n':'3'}");
    assertThat(weir.reasons()).containsExactly("check_failed", "check_failed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      css: li, each: true                 | 1 | check_failed
      css: li, all: true                  | 0 | check_failed
      fields: {n: //li}, each: true        | 1 | check_failed
          fields: {n: count(//li), m: {fields: {x: //li}}}, each: true | 1 | check_failed
      css: li, each: true, required: false | 1 |
      css: li, all: true, required: false | 1 |
      css: h5, each: true                 | 0 |
      """)
  void aCaptchaInTheMiddleOfAListIsAFailure(String query, int results, String reason) {
    page("/1", "<li>a</li><a rel=next href=/2></a>");
    page("/2", "<p>Pick all pictures of a bus.");
    crawl("/1", "{%s, next: {css: 'a[rel=next]'}}".formatted(query));
    assertThat(weir.results).hasSize(results);
    assertThat(weir.reasons()).isEqualTo(reason == null ? List.of() : List.of(reason));
    assertThat(weir.failures)
        .allSatisfy(
            failure ->
                assertThat(failure.get("message").asText())
                    .contains(site.url("/2"), "required: false"));
  }

  @Test
  void aNextLinkThatLeavesTheSiteOrGivesAnImageIsAFailureButACrawlPassesOverIt() {
    page("/1", "<li>a</li><a href=/away></a>");
    page("/2", "<li>b</li><a href=/image></a>");
    redirect("/away", 302, on("login.test", "/"));
    route("/image", peer -> peer.respond(200, "x", "Content-Type: image/png"));
    for (String start : List.of("/1", "/2")) {
      crawl(start, "{css: li, each: true, next: {css: a, all: true}}");
      crawl(start, "{css: li, each: true, next: {css: a}}");
    }
    assertThat(weir.reasons()).containsExactly("check_failed", "check_failed");
  }

  @Test
  void aCountedListMayEndOnAnEmptyPage() {
    page("/", "<li>a");
    page("/?page=2", "<li>b");
    page("/?page=3", "<li>a");
    page("/?page=4", "<p>");
    crawl("/", "{css: li, each: true, required: true, next: {param: page}}");
    assertThat(weir.closing()).contains("'results':3,'failures':0");
  }

  @Test
  void aRefusedPageIsTriedAgainWithItsCookie() {
    weir.retries = 1;
    route(
        "/",
        peer ->
            peer.respond(
                200,
                peer.request().header("Cookie") == null ? CAPTCHA : "<h1>ok</h1>",
                "Set-Cookie: pass=1"));
    crawl("/", "{css: h1, blockedIf: {css: .g-recaptcha}}");
    assertThat(weir.values()).containsExactly("'ok'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      200 | {url: /no, follow: {jsonpath: $.a}}
      403 | {url: /json, follow: {url: /no, follow: [//h1, //h2]}}
      200 | {url: /no, follow: {xpath: //item, each: true, parse: xml, blockedIf: //other}}
      200 | {fields: {l: {css: li, all: true, next: {css: a}}}}
      """)
  void blockedIfCoversThePagesBelow(int status, String recipe) {
    page("/", "<li>a</li><a href=/no></a>");
    route("/json", peer -> peer.respond(200, "{}", "Content-Type: application/json"));
    route("/no", peer -> peer.respond(status, CAPTCHA, "Content-Type: text/html"));
    crawl("/", "{blockedIf: {css: .g-recaptcha}, " + recipe.substring(1));
    JsonNode refusal =
        weir.failures.isEmpty() ? weir.results.get(0).at("/problems/0") : weir.failures.get(0);
    assertThat(refusal.get("reason").asText()).isEqualTo("challenge");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      "contains(//title, 'moment')"    | true
      "contains(//title, 'robot')"     | false
      count(//form)                    | false
      string(//form)                   | false
      {css: title, regex: moment}      | true
      {regex: robot}                   | false
      {jsonpath: $.error}              | false
      [//form, //title]                | true
      """)
  void aTestMustFindSomething(String test, boolean blocked) {
    page("/", "<title>Just a moment</title>");
    crawl("/", "{css: title, blockedIf: %s}".formatted(test));
    assertThat(weir.reasons()).isEqualTo(blocked ? List.of("challenge") : List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "202, x-amzn-waf-action: challenge",
    "405, x-amzn-waf-action: captcha",
    "403, cf-mitigated: challenge"
  })
  void aChallengeHeaderNeedsNoRecipe(int status, String header) {
    weir.retries = 1;
    weir.obeyRobots = true;
    otherwise = peer -> peer.respond(status, "", header);
    weir.send(site.url("/")).finish();
    assertThat(weir.reasons()).containsExactly("challenge");
    assertThat(requested()).containsExactly("/robots.txt", "/", "/");
  }

  @Test
  void doneCountsWhatIsMissingWhereverAResultIsFinished() {
    page("/", "<a href=/1></a><a href=/2></a><a href=/3></a><a href=/4></a>");
    page("/1", "<main><h1>a</h1><b>1</b></main>");
    page("/2", "<main><h1>b</h1><b></b></main>");
    page("/3", "<main><h1>c</h1><a href=/1></a></main>");
    page("/4", "<p>");
    crawl(
        "/",
        "{css: a, each: true, follow: {css: main, fields: {name: //h1, price: //b, more: {css: a, follow: //h1}}}}");
    assertThat(weir.closing()).contains("'missing':{'more':3,'name':1,'price':3}");
  }
}
