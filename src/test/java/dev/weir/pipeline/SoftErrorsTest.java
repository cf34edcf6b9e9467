package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that come with a 200 in place of the real one: challenges, errors and redirects. */
class SoftErrorsTest extends Scraping {
  private static final String LIST = "{css: li, each: true, next: {param: page}}";
  private static final String JSON_LIST = "{jsonpath: $.items, each: true, next: {param: page}}";
  private static final String CAPTCHA = "<form><div class=g-recaptcha data-sitekey=k></div></form>";

  private void serve(String path, String type, String body) {
    route(path, peer -> peer.respond(200, body, "Content-Type: " + type));
  }

  private void assertFailed(String reason, String words) {
    assertThat(weir.reasons()).containsExactly(reason);
    assertThat(weir.failures.get(0).get("message").asText()).contains(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CAPTCHA,
        "<nav><form><input name=q></form></nav><h1>Bitte bestätigen</h1><div class='x h-captcha'></div>",
        "<form method=post><input type=hidden name=t><div class=cf-turnstile></div><button>Go</button></form>",
        "<iframe src='https://www.google.com/recaptcha/api2/anchor?k=1'></iframe>",
        "<script src=https://challenges.cloudflare.com/turnstile/v0/api.js></script><h1>Security check</h1>",
        "<script src=https://js.hcaptcha.com/1/api.js></script><p>Please confirm that you’re human.",
        "<div id=box></div><script>turnstile.render('#box', {sitekey: 'k'})</script>",
        "<form><button class=g-recaptcha data-sitekey=k>Weiter</button></form>",
        "<form><img src=/captcha.png><input name=answer></form>",
        "<script>window._cf_chl_opt = {}</script>",
        "<script src=https://ct.captcha-delivery.com/c.js></script>",
        "<div id=sec-if-cpt-container></div>",
        "<title>Pardon Our Interruption</title>"
      })
  void aChallengeDoesNotEndACountedList(String challenge) {
    page("/", "<li>a");
    page("/?page=2", "<li>b");
    page("/?page=3", challenge);
    crawl("/", LIST);
    assertThat(weir.values()).containsExactly("'a'", "'b'");
    assertFailed("challenge", "in place of the page");
  }

  @Test
  void aChallengeInAListWithACursorIsTriedAgain() {
    weir.retries = 1;
    AtomicInteger asked = new AtomicInteger();
    serve("/", "application/json", "{\"items\": [1], \"next\": \"x\"}");
    route(
        "/?after=x",
        peer -> peer.respond(200, asked.getAndIncrement() == 0 ? CAPTCHA : "{\"items\": [2]}"));
    crawl("/", "{jsonpath: $.items, each: true, next: {param: after, jsonpath: $.next}}");
    assertThat(weir.values()).containsExactly("1", "2");
    assertThat(weir.failures).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {fields: {price: {css: .price}}} | <div class=h-captcha></div>
          //title | <title>Just a moment...</title><script>window._cf_chl_opt = {}</script>
          //h1    | <h1>Are you a robot?</h1><div class=g-recaptcha></div>
          {xpath: //item, each: true, parse: xml} | <!doctype html><div class=g-recaptcha></div>
          """)
  void aChallengeIsNoAnswerToAnyQuery(String query, String challenge) {
    page("/", challenge);
    crawl("/", query);
    assertThat(weir.results).isEmpty();
    assertThat(weir.reasons()).containsExactly("challenge");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Captcha", "Security check", "Are you human?", "A database error"})
  void aShortArticleOnTheSubjectIsAnOrdinaryPage(String title) {
    weir.files = folder.resolve("files");
    String menu = "<a href=/a>a</a>".repeat(5);
    String text = "<p>How we use the captcha.".repeat(20) + "<img src=/count?page=captcha>";
    page("/", "<title>" + title + "</title>" + menu + "<h1>" + title + "</h1>" + text);
    List.of("//h1", "//h2", "{as: file}").forEach(query -> crawl("/", query));
    assertThat(weir.failures).isEmpty();
    page("/test", menu + "<h1>Are you human?</h1><form method=post>2 + 3 = <input></form>");
    crawl("/test", "//h2");
    assertThat(weir.reasons()).containsExactly("challenge");
  }

  @Test
  void aListThatIsOneValueStillFailsWholeBehindANextLink() {
    page("/", "<li>a</li><a href=/2></a>");
    page("/2", CAPTCHA);
    crawl("/", "{css: li, all: true, next: {css: a}}");
    assertThat(weir.results).isEmpty();
    assertThat(weir.failures).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<p>No results.<form><textarea name=c></textarea>Prove you are human<div class=g-recaptcha></div></form>",
        "<form><input name=user><h2>Security check</h2><div class=h-captcha></div></form>",
        "<p>Cloudflare sets <code>_cf_chl_opt</code>.",
        "<div><input type=email><div class=cf-turnstile></div></div>",
        "<footer><div class=h-captcha></div></footer>",
        "<script src=https://www.google.com/recaptcha/api.js?render=k></script><div id=recaptcha></div>",
        "<script src=https://challenges.cloudflare.com/turnstile/v0/api.js></script><p>That is all.",
        "<div class=g-recaptcha data-size=invisible></div>",
        "<script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>",
        "<title>Error</title><h1>Page not found</h1>",
        "<h1>Ingénieur en maintenance</h1><ul></ul>",
        "<h1>Jobs for maintenance engineers</h1><ul></ul>"
      })
  void anOrdinaryEmptyPageEndsTheList(String last) {
    page("/", "<li>a</li>" + CAPTCHA);
    page("/?page=2", last);
    crawl("/", LIST);
    assertThat(weir.closing()).contains("'results':1,'failures':0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text/html        | <title>Shop</title><h1>Down for maintenance</h1> | true
          text/html        | <title>Site en maintenance</title>               | true
          text/html        | <title>Wartungsarbeiten</title>                  | true
          text/html        | <h1>ただいまメンテナンス中です</h1>                  | true
          application/json | {"code": 503}                                    | true
          application/json | {"ok": false}                                    | true
          application/json | {"status": "maintenance"}                        | true
          application/json | {"status": 404}                                  | false
          text/plain       | Too Many Requests                                | true
          application/json | {"error": {"code": 17}}                          | true
          application/json | {"message": "API rate limit exceeded"}           | true
          application/json | {"items": [], "error": null, "message": "ok"}    | false
          application/json | {"error": "page out of range"}                   | false
          """)
  void anErrorDoesNotEndACountedList(String type, String body, boolean fails) {
    boolean json = type.endsWith("json");
    serve("/", type.replace("plain", "html"), json ? "{\"items\": [1]}" : "<li>a");
    serve("/?page=2", type, body);
    crawl("/", json ? JSON_LIST : LIST);
    assertThat(weir.reasons()).isEqualTo(fails ? List.of("check_failed") : List.of());
    weir.failures.clear();
    crawl("/", (json ? JSON_LIST : LIST).replace("each:", "required: false, each:"));
    assertThat(weir.failures).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <a href='?page=3&amp;q=x'>3</a>     | 200 | check_failed
          <a href="/?q=x&page=9">last</a>     | 404 | http_status
          <a href='?q=x&page=2'>next</a>      | 404 |
          <a href='?q=y&page=3'>others</a>    | 404 |
          <a href='/b?q=x&page=3'>others</a>  | 200 |
          """)
  void aCountedListDoesNotEndBeforeAPageThatItLinksTo(String pager, int status, String reason) {
    page("/?q=x", "<li>a</li>" + pager);
    otherwise = peer -> peer.respond(status, "<p>");
    crawl("/?q=x", LIST);
    assertThat(weir.reasons()).isEqualTo(reason == null ? List.of() : List.of(reason));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <h1>Palaamme pian</h1>                                        | true
          <link rel=stylesheet href=/plain.css><h1>Palaamme pian</h1>   | true
          <link href="/shop.css?v=2" rel="stylesheet"><p>Ei tuloksia    | false
          <a href=/a></a><a href=/b></a><a href=/c></a><a href=/d></a><a href=/e></a>Ei tuloksia | false
          <p>No more results                                            | false
          <ul></ul>                                                     | false
          """)
  void aNoticeWithoutTheSitesThemeDoesNotEndAListInAnyLanguage(String last, boolean fails) {
    page("/", "<link rel=stylesheet href=/shop.css?v=1><li>a</li><b>x</b>");
    otherwise = peer -> peer.respond(200, last, "Content-Type: text/html");
    crawl("/", LIST);
    crawl("/", "{css: li, each: true, next: {param: after, css: b}}");
    assertThat(weir.reasons())
        .isEqualTo(fails ? List.of("check_failed", "check_failed") : List.of());
  }

  @ParameterizedTest
  @CsvSource({"/users/sign_in, true", "/maintenance.html, true", "/catalog, false"})
  void aRedirectToALoginOrANoticeDoesNotEndAList(String target, boolean fails) {
    page("/", "<li>a");
    route("/?page=2", peer -> peer.respond(302, "", "Location: " + target));
    page(target, "<p>Tervetuloa");
    crawl("/", LIST);
    assertThat(weir.reasons()).isEqualTo(fails ? List.of("check_failed") : List.of());
  }

  @Test
  void aSearchMayRepeatTheWordsOfAnError() {
    otherwise = peer -> peer.respond(200, "<h1>Results for rate limit</h1>");
    page("/?q=Rate+limit", "<li>a");
    crawl("/?q=Rate+limit", LIST);
    assertThat(weir.closing()).contains("'results':1,'failures':0");
  }

  @Test
  void theFailureQuotesNoMoreOfAnErrorThanItsKnownWords() {
    page("/", "<li>a");
    serve("/?page=2", "text/plain", "Rate limit reached for key Hunter2");
    crawl("/", LIST);
    assertFailed("check_failed", "says 'rate limit'. If");
  }

  @Test
  void blockedIfTestsAFileThatStreams() {
    xml("/", "<r><error/>" + "<item>an item</item>".repeat(10_000) + "</r>");
    crawl("/", "{xpath: //item, each: true, blockedIf: //error}");
    assertThat(weir.results).isEmpty();
    assertFailed("challenge", "blockedIf");
  }

  @Test
  void aFileThatIsTooLargeForARefusalStreamsWhole() {
    xml("/", "<r>" + ("<item>" + "x".repeat(10_000) + "</item>").repeat(300) + "</r>");
    crawl("/", "{xpath: //item, each: true, blockedIf: //error}");
    assertThat(weir.closing()).contains("'results':300,'failures':0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /report.pdf     | text/html                | <html><p>Bitte anmelden       | bad_response
          /report.PDF?v=2 | application/pdf          | <!DOCTYPE html><p>Oops        | bad_response
          /get?file=a.zip | text/html                | Bitte anmelden                | bad_response
          /data.csv       | text/html                | <html><p>Bitte anmelden       | bad_response
          /a.jpg          | application/json         | {"code": 7}                   | bad_response
          /a.jpg          | image/jpeg               | ''                            | bad_response
          /get?id=3       | text/html                | <title>404 Not Found</title>  | bad_response
          /get?id=3       | text/html                | <div class=h-captcha></div>   | challenge
          /report.pdf     | text/html                | %PDF-1.7                      |
          /data.csv       | text/html                | name,price                    |
          /export.xls     | application/vnd.ms-excel | <html><table><tr><td>1        |
          /wiki/Node.js   | text/html                | <html><h1>Node.js</h1>        |
          /logo.svg       | image/svg+xml            | <svg></svg>                   |
          """)
  void aPageIsNotSavedAsTheFileThatWasAskedFor(
      String path, String type, String body, String reason) {
    weir.files = folder.resolve("files");
    serve(path, type, body);
    crawl(path, "{as: file}");
    assertThat(weir.reasons()).isEqualTo(reason == null ? List.of() : List.of(reason));
    assertThat(weir.files.toFile().list()).hasSize(reason == null ? 2 : 1);
  }

  @Test
  void aFileMayLieBehindARefreshAndAcceptSavesAPageWhateverItsName() {
    weir.files = folder.resolve("files");
    page("/a.pdf", "<meta http-equiv=refresh content='0; url=/real'>");
    serve("/real", "application/pdf", "%PDF-1.7");
    page("/b.pdf", "<html><p>A viewer");
    crawl("/a.pdf", "{as: file}");
    crawl("/b.pdf", "{as: file, accept: [200]}");
    assertThat(weir.results)
        .extracting(result -> result.at("/value/type").asText())
        .containsExactly("application/pdf", "text/html");
  }

  @ParameterizedTest
  @ValueSource(strings = {"//title", "{css: title, all: true}", "'(//title)[last()]'"})
  void aLateMetaRefreshCountsForEveryQuery(String query) {
    String late = "<title>old</title><body>" + "<p>text</p>".repeat(20_000);
    String tag = "<META HTTP-EQUIV=Refresh content='0; url=/new'>";
    page("/late", late + tag);
    route(
        "/wide",
        peer -> peer.respond(200, (late + tag).getBytes(UTF_16), "Content-Type: text/html"));
    page("/inert", late + "<noscript>" + tag + "</noscript><!--" + tag + "-->");
    page("/new", "<title>new</title>");
    List.of("/late", "/wide", "/inert").forEach(path -> crawl(path, query));
    assertThat(weir.values())
        .map(value -> value.replaceAll("\\W", ""))
        .containsExactly("new", "new", "old");
  }
}
