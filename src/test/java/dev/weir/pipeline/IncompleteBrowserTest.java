package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * While a request that could still change the answer is open or has failed, the answer is no clean
 * success. Each test renders a table of scripts side by side. Their placeholder is mostly "Soon",
 * which does not give itself away, so that the requests alone decide.
 */
class IncompleteBrowserTest extends Rendered {
  private static final String TOOLS =
      """
      const OTHER = 'http://other.test:' + location.port;
      const show = items => { list.replaceChildren(); add(...items) };
      const get = (url, init) => fetch(url, init).then(r => r.json());
      const quietly = promise => promise.then(show).catch(() => {});
      const xhr = (url, more) => { const x = Object.assign(new XMLHttpRequest(), more); x.open('GET', url); x.send(); return x };
      const script = (src, more) => document.head.appendChild(Object.assign(document.createElement('script'), {src}, more));
      const worker = code => new Worker(URL.createObjectURL(new Blob([code]))).onmessage = e => show(e.data);
      const says = answer => get('/says?' + JSON.stringify(answer));
      const sleep = millis => new Promise(done => setTimeout(done, millis));
      """;
  private static final String CORS = "Access-Control-Allow-Origin: *";
  private static final String DATA = "[\"real\"]";

  /** A path says how it is answered, as in {@code /status/500} or {@code /slow/1500}. */
  @BeforeEach
  void serve() {
    weir.browserPages = 4;
    json("/config", "{'api':'/data'}");
    AtomicInteger clock = new AtomicInteger();
    otherwise =
        peer -> {
          String[] path = peer.request().target().split("[/?]", -1);
          switch (path[1]) {
            case "data" -> peer.respond(200, DATA, CORS);
            case "private" -> peer.respond(200, DATA);
            case "status" -> peer.respond(Integer.parseInt(path[2]), "{}", CORS);
            case "html" ->
                peer.respond(200, "<!doctype html><p>Sorry", "Content-Type: text/html", CORS);
            case "broken" -> peer.respond(200, "[\"re", "Content-Type: application/json");
            case "clock" -> peer.respond(200, "[" + clock.incrementAndGet() + "]");
            case "parts" -> peer.respond(path[2].equals("4") ? 500 : 200, "{}");
            case "gap" -> peer.respond(path[2].equals("page=2") ? 404 : 200, DATA);
            case "says" -> peer.respond(200, URLDecoder.decode(path[2], UTF_8));
            case "empty" -> peer.respond(200, "");
            case "hang" -> peer.hang();
            case "slow" -> {
              Thread.sleep(Long.parseLong(path[2]));
              peer.respond(200, DATA, CORS);
            }
            default -> peer.respond(404, "", CORS);
          }
        };
  }

  /** For each script, its page's value, or else its problem or failure. */
  private Map<String, String> outcomes(String markup, String before, List<String> scripts) {
    for (int i = 0; i < scripts.size(); i++) {
      app("/case" + i, markup, TOOLS + "(async () => {" + before + ";" + scripts.get(i) + "})()");
      weir.send(
          on("app.case" + i + ".test", "/case" + i), Scraper.yaml("{render: true, " + ITEMS + "}"));
    }
    weir.finish();
    Map<String, String> outcomes = new TreeMap<>();
    Stream.concat(weir.results.stream(), weir.failures.stream())
        .forEach(
            output ->
                outcomes.put(
                    scripts.get(
                        Integer.parseInt(output.get("url").asText().replaceAll(".*case", ""))),
                    output.has("message")
                        ? "failure: " + output.get("message").asText()
                        : output.has("problems")
                            ? "problem: " + output.at("/problems/0/message").asText()
                            : output.get("value").toString()));
    assertThat(outcomes).hasSameSizeAs(scripts);
    return outcomes;
  }

  /** Each row is a script, a bar, and a part of the message that it must cause. */
  private void assertNotClean(String before, String table) {
    Map<String, String> causes = new TreeMap<>();
    table
        .lines()
        .map(row -> row.split(" \\| ", 2))
        .forEach(row -> causes.put(row[0].strip(), row[1]));

    assertThat(outcomes("", before, List.copyOf(causes.keySet())).entrySet())
        .allSatisfy(
            outcome ->
                assertThat(outcome.getValue())
                    .matches("(problem|failure): .*")
                    .contains(causes.get(outcome.getKey())));
  }

  private void assertReal(String markup, String before, String scripts) {
    assertThat(outcomes(markup, before, scripts.lines().toList()).entrySet())
        .allSatisfy(outcome -> assertThat(outcome.getValue()).isEqualTo(DATA));
  }

  @Test
  void aPageGetsItsDataHoweverItsCallsFollowEachOther() {
    route("/flaky?attempt=1", peer -> peer.respond(500, ""));
    json("/flaky?attempt=2", DATA);
    AtomicInteger tries = new AtomicInteger();
    route("/once", peer -> peer.respond(200, tries.getAndIncrement() == 0 ? "<p>busy" : DATA));
    route(
        "/slow.js",
        peer -> {
          Thread.sleep(3000);
          peer.respond(200, "show(['real'])");
        });

    assertReal(
        "",
        "add('Soon'); await get('/config')",
        """
        show(await get(OTHER + '/slow/7000'))
        await get('/slow/1500?1'); await get('/slow/1500?2'); show(await get('/slow/1500?3'))
        for (const n of [1, 2, 3]) await get(OTHER + '/slow/1500/' + n); show(['real'])
        for (const n of [1, 2, 3]) { await sleep(1000); await get('/clock?' + n) } show(['real'])
        await sleep(4000); show(await get('/data'))
        show(['Loading…']); await sleep(6000); show(await get('/data'))
        await fetch('/flaky?attempt=1'); await sleep(3000); show(await get('/flaky?attempt=2'))
        show(await get('/once').catch(() => get('/once')))
        script(OTHER + '/slow.js')
        """);
  }

  @Test
  void aPageGetsItsDataAfterAFirstPauseOrOnceItsServerIsDone() {
    assertReal(
        "",
        "add('Soon')",
        """
        await sleep(4000); show(await get('/data'))
        onload = () => setTimeout(show, 4000, ['real'])
        for (let n = 0; n < 12; n++) { await says({status: 'pending'}); await sleep(500) } show(['real'])
        for (let n = 0; n < 12; n++) { await says({id: 7, done: false}); await sleep(500) } show(['real'])
        for (let n = 0; n < 12; n++) { await get('/status/202'); await sleep(500) } show(['real'])
        """);
  }

  @Test
  void whatGoesOnForEverBesideAnAnswerWithNoDataLeavesItClean() {
    assertReal(
        "",
        "add('real')",
        """
        (function beat() { xhr('/empty', {onload: () => setTimeout(beat, 2500)}) })()
        for (;;) { await says({status: 'ok', orders: [{status: 'pending'}]}); await sleep(1500) }
        for (;;) await sleep(3000)
        """);
  }

  @Test
  void aFailedRequestThatThePageWaitedForIsNoCleanSuccess() {
    assertNotClean(
        "add('Soon'); await get('/config')",
        """
        quietly(get('/html')) | not the JSON
        quietly(get('/broken')) | not the JSON
        quietly(fetch('/broken').then(r => r.text()).then(JSON.parse)) | not the JSON
        show((await get('/status/200')).items.sort()) | a script of the page failed
        show(['a', 'b']); for (const n of [1, 2, 3, 4]) await get('/parts?' + n) | answered 500
        show(['a', 'b']); for (const n of [1, 2, 3]) await get('/gap?page=' + n) | answered 404
        show(['a', 'b']); await says({errors: [{message: 'Timeout'}], data: null}) | errors and no data
        quietly(get('/status/401')) | answered 401
        quietly(get('/status/403')) | answered 403
        quietly(get('/status/404')) | answered 404
        quietly(get(OTHER + '/status/500')) | answered 500
        try { show(await (await fetch(OTHER + '/status/503')).json()) } catch {} | answered 503
        quietly(get(OTHER + '/private')) | CORS
        quietly(get(OTHER + '/private', {method: 'PUT'})) | CORS
        const x = xhr(OTHER + '/status/500'); x.addEventListener('load', () => x.status == 200 && show(x.response)) | answered 500
        const x = xhr('/html', {onload() { try { show(JSON.parse(x.responseText)) } catch {} }}) | not the JSON
        const x = xhr('/html', {responseType: 'json', onload() { x.response && show(x.response) }}) | not the JSON
        window.got = show; script(OTHER + '/status/500?fn=got', {async: true}) | answered 500
        script(OTHER + '/status/404', {onload: () => show(data)}) | answered 404
        script(OTHER + '/status/502') | but the server answered 502
        script(OTHER + '/status/500', {async: true, onload: () => show(data)}) | answered 500
        script(OTHER + '/html', {onload() {}}) | HTML, and no script
        quietly(import(OTHER + '/status/500')) | answered 500
        worker(`fetch('${OTHER}/status/500').then(r => r.ok && postMessage(['real']))`) | answered 500
        worker(`fetch('${OTHER}/private').then(r => postMessage(['real']), () => {})`) | CORS
        new WebSocket('ws://' + location.host).onmessage = e => show([e.data]) | WebSocket
        new EventSource(OTHER + '/status/500').onmessage = e => show([e.data]) | answered 500
        show(['a', 'b']); get(OTHER + '/status/403').then(r => r.items && add(...r.items)) | answered 403
        """);
  }

  @Test
  void anyFailureCountsBesideAPlaceholder() {
    assertNotClean(
        "await get('/config')",
        """
        add('Loading…'); script(OTHER + '/status/500', {async: true}) | answered 500
        add('$0.00'); script(OTHER + '/status/500') | answered 500
        add('--', '--'); document.body.appendChild(document.createElement('iframe')).src = OTHER + '/status/500' | answered 500
        add('--'); fetch('/html').then(r => r.text()) | got an HTML page
        add('Loading'); await fetch('/status/401/me') | answered 401
        add('Loading'); await get('/status/200') | still showed 'Loading'
        """);
  }

  @Test
  void aRequestThatIsStillOpenIsNoCleanSuccess() {
    weir.timeout = Duration.ofSeconds(12);
    assertNotClean(
        "add('Soon'); await get('/config')",
        """
        quietly(get(OTHER + '/hang')) | still waiting for
        show(['Loading']); quietly(get('/hang')) | still waiting for
        new EventSource('/hang').onmessage = e => show([e.data]) | still waiting for
        for (let n = 0; ; n++) { await get('/clock?step=' + n); await sleep(200) } | the page was still
        for (;;) { await says({status: 'queued'}); await sleep(200) } | the page was still
        """);
  }

  @Test
  void whatCannotChangeTheAnswerLeavesItClean() {
    route("/me", peer -> peer.respond(401, "{}"));
    json("/api?page=1", "[]");
    route(
        "/tracker.js",
        peer ->
            peer.respond(
                200,
                "fetch(OTHER + '/status/500').then(r => r.json()); const s = document.createElement('script');"
                    + "s.onload = () => {}; s.src = OTHER + '/status/503'; document.head.append(s)"));

    assertReal(
        "<link rel=icon href=/status/404><link rel=stylesheet href=/status/404><style>@font-face {font-family: f; src: url(/status/404)} ul {font-family: f}</style>",
        "show(await get('/data'))",
        """
        script(OTHER + '/status/500')
        script(OTHER + '/status/500', {async: true, onload() {}})
        await get('http://www.google-analytics.com:' + location.port + '/status/500')
        script(OTHER + '/tracker.js', {async: true})
        fetch(OTHER + '/status/500', {method: 'POST'}).catch(() => {})
        fetch('/status/500', {method: 'POST'})
        fetch(OTHER + '/hang')
        await fetch(OTHER + '/status/500', {mode: 'no-cors'})
        xhr(OTHER + '/status/500'); navigator.sendBeacon('/status/500')
        document.body.appendChild(document.createElement('iframe')).src = OTHER + '/status/404'
        if ((await fetch('/me')).ok) add('member')
        for (let n = 1; (await fetch('/api?page=' + n)).ok; n++);
        await fetch('/html').then(r => r.text())
        await get('/gap?page=1'); await fetch('/gap?page=2'); await get('/gap?page=3&list=other')
        await says({errors: [{message: 'PersistedQueryNotFound'}]})
        await says({errors: [{message: 'No session'}], data: {viewer: null}})
        setInterval(() => get('/status/200?' + Math.random()).then(() => {}), 300)
        setInterval(() => get('/clock?t=' + Date.now()).then(() => {}), 500)
        """);
  }

  @Test
  void aPageWithNoDataOfItsOwnStaysCleanBesideADeadTracker() {
    page("/", "<h1>Lamp</h1><script async src=" + on("other.test", "/status/500") + "></script>");

    assertThat(value("render: true, fields: {name: //h1, sale: {css: .sale, required: false}}"))
        .isEqualTo("{'name':'Lamp','sale':null}");
  }

  @Test
  void aTrackerThatHangsDoesNotCutThePageInHalf() {
    weir.timeout = Duration.ofSeconds(16);
    route("/tracker.js", RawServer.Peer::hang);
    page("/", "<li>a<li>b</li><script src=" + on("other.test", "/tracker.js") + "></script><li>c");

    assertThat(value("render: true, " + ITEMS)).isEqualTo("['a','b','c']");
  }

  @Test
  void loadingIsAValueIfThePagesDataSaysSo() {
    app("/", "", "load('/cargo')");
    json("/cargo", "['Loading']");

    assertThat(value("render: true, " + ITEMS)).isEqualTo("['Loading']");
  }

  @Test
  void waitForAcceptsARefusalAsTheAnswer() {
    app("/", "", "fetch('/status/404').then(r => list.className = 'no-hits')");

    assertThat(value("render: {waitFor: 'li, .no-hits'}, " + ITEMS)).isEqualTo("[]");
  }

  @Test
  void aFieldThatIsInAFrameIsAProblemAndOneThatIsNowhereIsNot() {
    page("/", "<h1>Lamp</h1><iframe src=" + on("other.test", "/frame") + "></iframe>");
    page("/frame", "<p></p><script>document.querySelector('p').innerHTML = '<b>9</b>'</script>");

    assertThat(problem("render: true, fields: {name: //h1, price: //b}"))
        .contains("in a frame", "/frame");
    crawl("/", "{render: true, fields: {name: //h1, sale: //i}}");
    assertThat(weir.results.get(1).path("problems")).isEmpty();
  }

  @Test
  void aVirtualListIsAProblemAndATallOneIsNot() {
    String draw =
        "list.style.height = '9000px'; (onscroll = () => { list.replaceChildren(); add(...[0, 1, 2, 3].map(n => 'row ' + (n + %s))) })()";
    app("/", "", draw.formatted("Math.floor(scrollY / 100)"));
    app("/tall", "", draw.formatted("0"));

    assertThat(problem("render: true, " + ITEMS)).contains("only the items that are in view");
    crawl("/tall", "{render: true, " + ITEMS + "}");
    assertThat(weir.results.get(1).path("problems")).isEmpty();
  }

  @Test
  void aClosedShadowRootIsPartOfThePage() {
    app(
        "/",
        "<p></p>",
        "document.querySelector('p').attachShadow({mode: 'closed'}).innerHTML = '<li>in'");

    assertThat(value("render: true, " + ITEMS)).isEqualTo("['in']");
  }
}
