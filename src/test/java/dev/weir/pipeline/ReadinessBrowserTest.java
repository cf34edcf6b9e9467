package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a rendered page counts as ready, and what its query then sees. */
class ReadinessBrowserTest extends Rendered {
  private static final String QUERY = "render: true, " + ITEMS;

  @Test
  void waitsForDataThatComesInSeveralLateParts() {
    app(
        "/",
        "",
        "add('first'); setTimeout(() => load('/a').then(() => setTimeout(() => add('last'), 700)), 700)");
    json("/a", "['a','b']");

    assertThat(value(QUERY)).isEqualTo("['first','a','b','last']");
  }

  @Test
  void aPlaceholderIsNotTheAnswerWhileItsRequestIsUnderWay() {
    app(
        "/",
        "",
        "add('Loading'); setInterval(() => {}, 50); fetch('/slow').then(r => r.text()).then(t => list.firstChild.textContent = t)");
    route(
        "/slow",
        peer -> {
          Thread.sleep(3000); // Longer than the patience with a page that is only busy.
          peer.respond(200, "real");
        });

    assertThat(value(QUERY)).isEqualTo("['real']");
  }

  @Test
  void aPageThatNeverRestsIsReadyOnceItsAnswerHoldsStill() {
    app(
        "/",
        "<p></p>",
        "load('/a'); setInterval(() => { fetch('/poll?' + Math.random()); document.querySelector('p').textContent = Date.now() }, 80)");
    json("/a", "['a']");
    otherwise = peer -> peer.respond(200, "{}");

    assertThat(value(QUERY)).isEqualTo("['a']");
  }

  @Test
  void aRequestThatStaysOpenIsAProblemUnlessItIsBlocked() {
    weir.timeout = Duration.ofSeconds(6);
    app("/", "", "add('a'); fetch('/poll?token=secret')");
    route("/poll?token=secret", RawServer.Peer::hang);
    page("/outer", "<a href=/>in</a>");

    crawl("/", "{" + QUERY + "}");
    crawl("/outer", "{fields: {inner: {css: a, follow: {" + QUERY + "}}}}");
    crawl("/", "{render: {block: /poll*}, " + ITEMS + "}");

    assertThat(weir.values()).containsExactly("['a']", "{'inner':['a']}", "['a']");
    assertThat(weir.results.get(0).at("/problems/0/message").asText())
        .startsWith("may be incomplete: the page was still waiting for " + site.url("/poll;"));
    assertThat(weir.results.get(1).at("/problems/0/path").asText()).isEqualTo("inner");
    assertThat(weir.results.get(2).path("problems")).isEmpty();
  }

  @Test
  void anIdlePageWithNoMatchIsAsEmptyAsAPlainOne() {
    app("/", "", "load('/a')");
    json("/a", "[]");

    assertThat(value(QUERY)).isEqualTo("[]");
  }

  @Test
  void requiredFailsOnWhatNeverComes() {
    app("/", "", "");

    assertThat(failure(QUERY + ", required: true")).startsWith("check_failed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      missing()                                  | failed with 'Uncaught ReferenceError
      new WebSocket('ws://' + location.host)     | Weir opens no WebSocket
      load('/denied')                            | /denied, but the server answered 403
      import('/gone.js')                         | /gone.js, but the server answered 404
      """)
  void anEmptyPageWithACauseIsAFailure(String script, String cause) {
    app("/", "", script);
    route("/denied", peer -> peer.respond(403, "{}"));

    assertThat(failure(QUERY)).startsWith("render_error").contains(cause);
  }

  @Test
  void aListWhoseSecondPartFailsIsTriedAgainAndNeverPassedAsWhole() {
    weir.retries = 1;
    app("/", "", "load('/api?page=1').then(() => load('/api?page=2'))");
    pagedApi(2);
    route("/api?page=2", peer -> peer.respond(500, "{}"));

    assertThat(failure(QUERY))
        .startsWith("render_error")
        .contains("/api, but the server answered 500");
    assertThat(weir.failures.get(0).get("attempts").asInt()).isEqualTo(2);
  }

  @Test
  void aListWhoseSecondPartThePageStopsWaitingForIsNotWhole() {
    app(
        "/",
        "",
        "add('a', 'b'); fetch('/more', {signal: AbortSignal.timeout(1500)}).catch(() => {})");
    route("/more", RawServer.Peer::hang);

    assertThat(failure(QUERY)).contains("/more, but gave up waiting");
  }

  @Test
  void usualFailuresBesideAWholeAnswerDoNotCount() {
    app(
        "/",
        "<script src=" + on("ads.test", "/down") + "></script>",
        "fetch('/me'); fetch('/none'); add('a', 'b'); missing()");
    route("/down", peer -> peer.respond(500, ""));
    route("/me", peer -> peer.respond(401, "{}"));

    assertThat(value(QUERY)).isEqualTo("['a','b']");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "load('/denied')",
        "import('/gone.js')",
        "missing()",
        "new WebSocket('ws://' + location.host)",
        "load('http://other.test:' + location.port + '/a').catch(() => {})"
      })
  void aPlaceholderThatAFailureHasLeftIsAProblem(String script) {
    app("/", "", "add('Loading'); " + script);
    route("/denied", peer -> peer.respond(403, "{}"));
    json("/a", "['without CORS']");

    crawl("/", "{" + QUERY + "}");

    assertThat(weir.results.get(0).at("/problems/0/reason").asText()).isEqualTo("render_error");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "list.animate({opacity: 0}, 800).onfinish = show",
        "const end = Date.now() + 800; (function tick() { Date.now() > end ? show() : requestAnimationFrame(tick) })()",
        "onmessage = show; document.body.appendChild(document.createElement('iframe')).srcdoc = '<script>setTimeout(() => top.postMessage(1), 800)</' + 'script>'",
        "new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(1), 800)']))).onmessage = show",
        "document.head.insertAdjacentHTML('beforeend', '<meta http-equiv=refresh content=3;url=/real>')"
      })
  void waitsForWorkThatIsNoTimerOrRequest(String script) {
    app(
        "/",
        "",
        "add('Loading'); const show = () => list.firstChild.textContent = 'real'; " + script);
    page("/real", "<li>real");

    assertThat(value(QUERY)).isEqualTo("['real']");
  }

  @Test
  void anotherSitesRequestsThatHangOrWaitForItsPauseDoNotHoldUpThePage() {
    weir.timeout = Duration.ofSeconds(8);
    app(
        "/",
        "",
        "add('a', 'b'); for (let i = 0; i < 40; i++) fetch('" + on("ads.test", "/hang") + "' + i)");
    route("/hang0", peer -> peer.respond(429, "", "Retry-After: 600"));
    otherwise = RawServer.Peer::hang;

    assertThat(value(QUERY)).isEqualTo("['a','b']");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"location.replace('/new')", "history.replaceState(0, '', '/new'); add('new')"})
  void aCrawlAnswersOnceForAPageThatAScriptRedirectsTo(String redirect) {
    app(
        "/",
        "<a href=/old>old</a><a href=/new>new</a>",
        "add('home'); history.replaceState(0, '', '?visit=' + Math.random())");
    app("/old", "", redirect);
    app("/new", "", "add('new')");

    crawl("/", "{render: true, css: li, each: true, next: {css: a, all: true}}");

    assertThat(weir.values()).containsExactlyInAnyOrder("'home'", "'new'");
    assertThat(weir.failures).isEmpty();
  }

  @Test
  void aFailureBesideAMissingFieldIsAProblem() {
    app("/", "", "load('/denied')");
    route("/denied", peer -> peer.respond(403, "{}"));

    crawl("/", "{render: true, fields: {title: //title, items: {" + ITEMS + "}}}");

    assertThat(weir.results.get(0).at("/problems/0/message").asText()).contains("403");
  }

  @Test
  void waitForEndsTheWaitForAnAnswerThatKeepsChanging() {
    weir.timeout = Duration.ofSeconds(6);
    app("/", "", "add(0); setInterval(() => list.firstChild.textContent = 'at ' + Date.now(), 50)");

    assertThat(failure(QUERY)).contains("still changing the query's answer");
    assertThat(crawl("/", "{render: {waitFor: '//li[starts-with(., \"at\")]'}, css: li}").values())
        .singleElement()
        .asString()
        .startsWith("'at ");
  }

  @Test
  void aWaitForThatNeverMatchesFails() {
    app("/", "", "add('a')");

    assertThat(failure("render: {waitFor: .done}, " + ITEMS))
        .isEqualTo(
            "render_error: the page has come to rest, and render.waitFor '.done' matched nothing");
  }

  @Test
  void blockedIfSeesTheDomAndLetsAnInterstitialPass() {
    app("/", "", "list.className = 'captcha'");
    app(
        "/passing",
        "",
        "list.className = 'captcha'; setTimeout(() => { list.className = ''; add('a') }, 800)");
    String query = "render: {actions: [{waitFor: li}]}, blockedIf: {css: .captcha}, " + ITEMS;

    assertThat(failure(query)).startsWith("challenge");
    assertThat(crawl("/passing", "{" + query + "}").values()).containsExactly("['a']");
  }

  @Test
  void theQuerySeesTheTreeThatScriptsHaveMade() {
    app(
        "/",
        "<noscript><p>Enable scripts</p></noscript><x-card><i slot=s>light</i><b>unshown</b></x-card><input value=old>"
            + "<form><input name=firstChild><input name=attributes></form><svg viewBox='0 0 1 1'><clipPath id='c'/></svg>",
        """
        const p = document.body.appendChild(document.createElement('p'));
        p.appendChild(document.createElement('div')).append('1 < 2 &amp; "x"');
        p.title = '<"&lt;';
        document.querySelector('x-card').attachShadow({mode: 'open'}).innerHTML = '<h2>shadow <slot name=s></slot></h2>';
        document.querySelector('input').value = 'new';
        """);

    crawl(
        "/",
        """
        render: true
        fields:
          nested: {css: p > div}
          title: {css: p, attr: title}
          card: {css: x-card}
          inShadow: //x-card/h2//i
          value: //input/@value
          inputs: count(//form/input)
          svg: //svg[@viewBox]/clipPath/@id
          noscript: contains(//body, 'Enable')
        """);

    assertThat(weir.results.get(0).get("value"))
        .isEqualTo(
            Scraper.yaml(
                """
            {nested: '1 < 2 &amp; "x"', title: '<"&lt;', card: shadow light, inShadow: light, value: new,
             inputs: 2, svg: c, noscript: false}"""));
  }

  @Test
  void aPageIsDecodedAsAPlainOneWouldBe() {
    route(
        "/",
        peer ->
            peer.respond(
                200,
                "<p>Привет</p>".getBytes("windows-1251"),
                "Content-Type: text/html; charset=utf-8"));

    assertThat(value("render: true, charset: windows-1251, css: p")).isEqualTo("'Привет'");
  }

  @Test
  void responseSelectsWhatThePageHasLoadedInTheOrderOfItsRequests() {
    app("/", "", "fetch('/other'); load('/api?page=1'); load('/api?page=2'); fetch('/part')");
    pagedApi(2);
    json("/other", "['no']");
    page("/part", "<b>bold</b>");

    assertThat(
            value(
                "fields: {all: {response: /api*, all: true}, first: {response: /api*, jsonpath: '$[1]'}, html: {response: /part, parse: html, fields: {b: //b}}}"))
        .isEqualTo("{'all':['1a','1b','2a','2b'],'first':'1b','html':{'b':'bold'}}");
  }

  @Test
  void aCrawlRendersSomePagesAndCarriesTheirCookies() {
    app(
        "/",
        "",
        "document.cookie = 'made=ü'; list.innerHTML = '<li><a href=/plain>1</a><a class=next href=/2>next</a>'");
    app("/2", "", "list.innerHTML = '<li><a href=/plain2>2</a>'");
    page("/plain", "<h1>one</h1><script>document.body.textContent = ''</script>");
    page("/plain2", "<h1>two</h1>");

    crawl(
        "/",
        "{render: true, css: 'li > a:first-child', each: true, next: {css: .next}, follow: //h1}");

    assertThat(weir.values()).containsExactlyInAnyOrder("'one'", "'two'");
    assertThat(request("/plain2").header("Cookie")).isEqualTo("made=ü");
  }

  @Test
  void theRoutesOfASinglePageAppAreDifferentPages() {
    app(
        "/",
        "<a href=#/a>a</a><a href=#/b>b</a><a href=#top>top</a>",
        "add(location.hash || 'home')");

    crawl("/", "{render: true, css: li, each: true, next: {css: a, all: true}}");

    assertThat(weir.values()).containsExactlyInAnyOrder("'home'", "'#/a'", "'#/b'");
  }

  @Test
  void aScriptsRedirectIsFollowedAndReported() {
    app(
        "/",
        "",
        "add('old'); fetch('/poll'); fetch('/broken').then(() => location.href = '/moved')");
    route("/poll", RawServer.Peer::hang);
    route("/broken", peer -> peer.respond(500, ""));
    redirect("/moved", 302, on("other.test", "/new"));
    app("/new", "", "add('new', 'page')");

    assertThat(value(QUERY)).isEqualTo("['new','page']");
    assertThat(weir.results.get(0).get("finalUrl").asText()).isEqualTo(on("other.test", "/new"));
  }

  @Test
  void aScriptsRedirectToAnErrorIsThatError() {
    app("/", "", "add('old'); location.href = '/gone'");

    assertThat(failure(QUERY)).startsWith("http_status: the page went on to");
    assertThat(weir.failures.get(0).get("status").asInt()).isEqualTo(404);
  }

  @Test
  void aSiteOrTheOptionRendersEveryPageThatDoesNotSay() {
    weir.sites("app.test: {render: true}");
    app("/", "", "add('a')");

    weir.send(on("app.test", "/"), Scraper.yaml("{css: li}")).finish();
    weir.send(on("app.test", "/"), Scraper.yaml("{css: li, render: false}")).finish();
    weir.send(on("plain.test", "/"), Scraper.yaml("{css: li}")).finish();

    assertThat(weir.values()).containsExactly("'a'", "null", "null");
  }
}
