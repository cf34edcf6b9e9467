package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import java.util.Base64;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** submit. */
class FormsTest extends Scraping {
  private RawServer.Received sent(String html, String recipe) {
    page("/s?p=1&old=x", html);
    otherwise = peer -> peer.respond(200, "<h1>ok</h1>");
    crawl("/s?p=1&old=x", "{follow: //h1, " + recipe + "}");
    assertThat(weir.values()).as("%s", weir.failures).containsExactly("'ok'");
    return site.requests().get(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      <input name=a value="x y&é"><input value=unnamed><input name=b><input name=a type=hidden value=2> | a=x+y%26%C3%A9&b=&a=2
      <input type=checkbox name=a><input type=checkbox name=b checked><input type=radio name=c value=1 checked><input type=radio name=c value=2 checked> | b=on&c=2
      <input name=a disabled><fieldset disabled><legend><input name=b></legend><input name=c></fieldset> | b=
      <select name=a><option disabled>0<option> x  y <option>2</select><select name=b multiple><option selected>1<option>2<option selected value=c>3</select><select name=c size=3><option>1</select> | a=x+y&b=1&b=c
      <textarea name=a>x&#10;y</textarea><input type=file name=f><input type=hidden name=_charset_> | a=x%0D%0Ay&f=&_charset_=UTF-8
      <input type=reset name=r><button type=button name=b></button><button name=go value=1></button><input type=submit name=other> | go=1
      <input type=image name=i> | i.x=0&i.y=0
          <noscript><input name=a></noscript><input type=range name=r><input type=color name=c> | r=50&c=%23000000
      <input name=a form=g></form><form id=g></form><input name=b form=f> | b=
      """)
  void sendsWhatABrowserWould(String controls, String body) {
    RawServer.Received request =
        sent("<form id=f method=POST action=/go>" + controls + "</form>", "css: form, submit: {}");
    assertThat(request.method() + " " + request.target() + " " + request.body())
        .isEqualTo("POST /go " + body);
    assertThat(request.header("Content-Type")).isEqualTo("application/x-www-form-urlencoded");
    assertThat(request.header("Origin")).isEqualTo(site.url(""));
  }

  @Test
  void givenValuesGoOnTop() {
    String html =
        "<h2>7</h2><form method=post action=/go><input name=user><input type=hidden name=t value=1><input type=checkbox name=keep value=y>"
            + "<input type=hidden name=spam value=0><input type=checkbox name=spam checked><input type=submit name=a value=A><input type=submit name=b value=B formaction=/b></form>";
    assertThat(
            sent(
                    html,
                    "css: form, keep: {n: //h2}, submit: {user: 'u{n}', keep: true, spam: false, b: B, tags: [1, 2]}")
                .body())
        .isEqualTo("user=u7&t=1&keep=y&spam=0&b=B&tags=1&tags=2");
    assertThat(requested()).contains("/b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"submit: {p: 2}", "request: {method: GET, form: {p: 2}}"})
  void aGetReplacesTheQuery(String how) {
    assertThat(sent("<form><input name=p value=1></form>", "css: form, " + how).target())
        .isEqualTo("/s?p=2");
  }

  @Test
  void aButtonSendsItsOwnFormItsOwnWayEvenFromATable() {
    String html =
        "<table><form action=/a><tr><td><input name=q value=é><button>1</button>"
            + "<button id=two name=b value=2 formaction=/b formmethod=post formenctype=multipart/form-data>2</button></td></tr></form></table>";
    RawServer.Received request = sent(html, "css: 'td:has(input) #two', submit: {}");
    String boundary =
        request.header("Content-Type").replace("multipart/form-data; boundary=", "--");
    assertThat(request.target()).isEqualTo("/b");
    assertThat(request.body().replace(boundary, "|").replace("\r\n", "~"))
        .isEqualTo(
            "|~Content-Disposition: form-data; name=\"q\"~~é~|~Content-Disposition: form-data; name=\"b\"~~2~|--~");
  }

  @Test
  void aFormIsSentInItsPagesCharset() {
    route(
        "/",
        peer ->
            peer.respond(
                200,
                "<form method=post action=/a></form><form accept-charset=utf-8 action=/b></form>",
                "Content-Type: text/html; charset=gbk"));
    crawl("/", "{css: form, each: true, submit: {k: 书}, follow: //h1}");
    assertThat(request("/a").body()).isEqualTo("k=%CA%E9");
    assertThat(requested()).contains("/b?k=%E4%B9%A6");
  }

  @Test
  void aMatchThatSendsNothingIsNamedAndNoValueReachesAFailure() {
    page("/", "<form method=post action=/gone><p>x</p></form>");
    crawl("/", "{css: p, submit: {password: secret}, follow: //h1}");
    crawl("/", "{css: form, submit: {password: secret}, follow: //h1}");
    assertThat(weir.reasons()).containsExactly("extract_error", "http_status");
    assertThat(weir.failures.toString())
        .contains("the match is <p>", "omitted")
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{css: '#next', submit: {}}",
        "{css: 'form:has(#next[href])', submit: {__EVENTTARGET: grid, __EVENTARGUMENT: Page$Next}}"
      })
  void aspNetPagesCarryALargeViewState(String next) {
    byte[] noise = new byte[800_000];
    new Random(1).nextBytes(noise);
    String state = Base64.getUrlEncoder().withoutPadding().encodeToString(noise);
    route(
        "/",
        peer -> {
          String body = peer.request().body();
          boolean sound =
              body.endsWith(state + "&__EVENTTARGET=grid&__EVENTARGUMENT=Page%24Next")
                  || body.endsWith(state + "&__EVENTARGUMENT=Page%24Next&__EVENTTARGET=grid");
          int page =
              body.isEmpty() ? 1 : sound ? body.charAt("__VIEWSTATE=".length()) - '0' + 1 : 0;
          String link =
              page < 3 ? " href=\"javascript:__doPostBack('grid','Page$Next')\"" : " disabled";
          peer.respond(
              200,
              "<form method=post><input type=hidden name=__VIEWSTATE value=%d%s><input type=submit name=search><li>%d</li><a id=next%s>Next</a></form>"
                  .formatted(page, state, page, link));
        });
    crawl("/", "{css: li, each: true, next: " + next + "}");
    crawl("/", "{css: li, all: true, next: " + next + "}");
    assertThat(weir.values())
        .as("%s", weir.failures)
        .containsExactly("'1'", "'2'", "'3'", "['1','2','3']");
    assertThat(weir.internal).allMatch(record -> record.length < weir.limits.internal());
  }

  @Test
  void aListThatKeepsItsPlaceInTheSessionFailsWhenItStartsOver() {
    AtomicInteger place = new AtomicInteger();
    route(
        "/",
        peer ->
            peer.respond(
                200, "<li>" + place.get() % 4 + "</li><form method=post action=/next></form>"));
    route(
        "/next",
        peer -> {
          place.incrementAndGet();
          peer.respond(303, "", "Location: /");
        });
    crawl("/", "{css: li, each: true, next: {css: form, submit: {}}}");
    assertThat(weir.values()).containsExactly("'0'", "'1'", "'2'", "'3'");
    assertThat(weir.reasons()).containsExactly("check_failed");
  }

  @Test
  void aPostbackLinkWithoutSubmitSaysWhatItNeeds() {
    page("/", "<li>a</li><a href=\"javascript:__doPostBack('grid','')\">Next</a>");
    crawl("/", "{css: li, each: true, next: {css: a}}");
    assertThat(weir.failures.toString()).contains("add submit");
  }

  @Test
  void aParameterOfASubmittedFormCountsUp() {
    page("/", "<form method=post action=/r><input name=page value=1><input name=q></form>");
    route(
        "/r",
        peer ->
            peer.respond(
                200,
                peer.request().body().startsWith("page=3")
                    ? "<p>"
                    : "<li>" + peer.request().body()));
    crawl("/", "{css: form, submit: {q: a}, follow: {css: li, all: true, next: {param: page}}}");
    assertThat(weir.values()).containsExactly("['page=1&q=a','page=2&q=a']");
  }
}
