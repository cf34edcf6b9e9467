package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a response's headers do to a rendered page: its charset, its policies and its cookies. */
class HeadersBrowserTest extends Rendered {
  /** Each is a label, the charset that Java writes it with, and a text. */
  private static final List<List<String>> CHARSETS =
      List.of(
          List.of("euc-kr", "x-windows-949", "한국어 똠"),
          List.of("ks_c_5601-1987", "EUC-KR", "한국어"),
          List.of("euc-jp", "EUC-JP", "日本語"),
          List.of("shift_jis", "windows-31j", "日本語 ①"),
          List.of("iso-2022-jp", "ISO-2022-JP", "日本語"),
          List.of("windows-874", "x-windows-874", "ภาษาไทย"),
          List.of("tis-620", "TIS-620", "ภาษาไทย"),
          List.of("gb2312", "GBK", "中文"),
          List.of("big5", "Big5", "中文"),
          List.of("macintosh", "x-MacRoman", "Größe"),
          List.of("x-mac-cyrillic", "x-MacCyrillic", "Привет"),
          List.of("koi8-u", "KOI8-U", "Київ"),
          List.of("ibm866", "IBM866", "Привет"),
          List.of("iso-8859-8-i", "ISO-8859-8", "שלום"),
          List.of("latin1", "windows-1252", "Größe €"),
          List.of("utf-16be", "UTF-16BE", "Größe"),
          List.of("ibm437", "IBM437", "Größe"));

  private void encoded(String path, String type, List<String> charset, String body) {
    byte[] bytes = body.replace("TEXT", charset.get(2)).getBytes(Charset.forName(charset.get(1)));
    route(
        path,
        peer -> peer.respond(200, bytes, "Content-Type: " + type + "; charset=" + charset.get(0)));
  }

  @Test
  void aPageIsReadInTheCharsetOfItsHeader() {
    for (List<String> charset : CHARSETS) {
      encoded("/" + charset.get(0), "text/html", charset, "<p>TEXT</p>");
      weir.send(site.url("/" + charset.get(0)), Scraper.yaml("{render: true, css: p}"));
    }

    assertThat(weir.finish().values())
        .containsExactlyInAnyOrderElementsOf(
            CHARSETS.stream().map(each -> "'" + each.get(2) + "'").toList());
  }

  @Test
  void soAreItsSuccessorAndItsFramesScriptsAndData() {
    List<String> korean = CHARSETS.get(0);
    page("/", "<script>location = '/next'</script>");
    encoded(
        "/next",
        "text/html",
        korean,
        """
        <ul><li>TEXT</ul><script>const add = text => document.querySelector('ul').appendChild(document.createElement('li')).append(text)</script>
        <script src=/inherits.js></script><script src=/own.js></script><iframe src=/frame></iframe><script>
        fetch('/data').then(r => r.json()).then(add);
        const x = new XMLHttpRequest(); x.open('GET', '/data'); x.onload = () => add(JSON.parse(x.response)); x.send()</script>""");
    route("/inherits.js", peer -> peer.respond(200, "add('상속')".getBytes("EUC-KR")));
    encoded("/own.js", "text/javascript", CHARSETS.get(2), "add('TEXT')");
    encoded("/frame", "text/html", CHARSETS.get(16), "<script>top.eval('add')('TEXT')</script>");
    encoded("/data", "application/json", CHARSETS.get(5), "\"TEXT\"");

    assertThat(value("render: true, fields: {shown: {" + ITEMS + "}, loaded: {response: /data}}"))
        .contains("한국어 똠", "상속", "日本語", "Größe", "'loaded':'ภาษาไทย'")
        .matches("(.*ภาษาไทย){3}.*");
  }

  @Test
  void bytesThatTheCharsetLacksAreAProblemAsOnAPlainPage() {
    encoded(
        "/", "text/html", List.of("utf-8", "windows-1252", "Größe"), "<h1>fine</h1><p>TEXT</p>");

    assertThat(problem("render: true, fields: {h1: //h1, p: //p}")).contains("bytes that are not");
  }

  @Test
  void noPolicyKeepsWeirFromReadingThePageAndEachHoldsForItsScripts() {
    Map<String, String> shown =
        Map.of(
            "Content-Security-Policy: sandbox", "sent",
            "Content-Security-Policy: img-src *; SANDBOX allow-forms, base-uri 'none'", "sent",
            "Content-Security-Policy: sandbox allow-scripts", "made",
            "Content-Security-Policy: default-src 'none'", "sent",
            "Content-Security-Policy: require-trusted-types-for 'script'; trusted-types 'none'",
                "made",
            "Content-Security-Policy-Report-Only: sandbox", "made",
            "Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Embedder-Policy: require-corp",
                "made",
            "Clear-Site-Data: \"*\"\r\nOrigin-Agent-Cluster: ?1", "made",
            "<meta http-equiv=Content-Security-Policy content=\"sandbox; script-src 'none'\">",
                "sent",
            "Refresh: 1; url=/next", "next");
    page("/next", "<p>next");
    shown.forEach(
        (policy, text) -> {
          boolean isMeta = policy.startsWith("<");
          String html =
              "<p>sent</p><script>setTimeout(() => document.querySelector('p').textContent = 'made')</script>";
          route(
              "/",
              peer ->
                  peer.respond(
                      200,
                      isMeta ? policy + html : html,
                      "Content-Type: text/html",
                      isMeta ? "Age: 0" : policy));

          crawl("/", "{render: true, css: p}");

          assertThat(weir.failures).as(policy).isEmpty();
          assertThat(weir.values()).as(policy).last().isEqualTo("'" + text + "'");
        });
  }

  @Test
  void aRefreshHeaderIsARedirectAlsoAfterAScriptsRedirect() {
    page("/", "<script>location = '/wait'</script>");
    route(
        "/wait",
        peer -> peer.respond(200, "<p>wait", "Content-Type: text/html", "Refresh: 3; url=/next"));
    page("/next", "<p>next");

    assertThat(value("render: true, css: p")).isEqualTo("'next'");
  }

  /** The cookies pass through a stored task before each page, and through the browser twice. */
  @Test
  void httpOnlyAndSameSiteHoldOnEveryPageOfAJob() {
    route(
        "/",
        peer ->
            peer.respond(
                200,
                "<a href=/first>on</a>",
                "Content-Type: text/html",
                "Set-Cookie: sid=secret; HttpOnly",
                "Set-Cookie: strict=1; SameSite=strict",
                "Set-Cookie: open=1"));
    app(
        "/first",
        "",
        "document.cookie = 'sid=forged'; fetch('/renew').then(() => list.innerHTML = '<a href=/second>on</a>')");
    route(
        "/renew",
        peer -> peer.respond(200, "", "Set-Cookie: later=secret; HttpOnly; SameSite=Strict"));
    page("/second", "<script src=" + on("other.test", "/spy.js") + "></script>");
    route(
        "/spy.js",
        peer ->
            peer.respond(
                200,
                "fetch('/own').then(() => location = '"
                    + on("other.test", "/home?")
                    + "' + document.cookie.split('; ').sort())"));
    page("/own", "");
    otherwise =
        peer ->
            peer.respond(
                200,
                "<script>location = '" + site.url("/back") + "'</script>",
                "Content-Type: text/html");
    page("/back", "<h1>end</h1>");
    weir.headers = Map.of("Cookie", "users=secret");

    crawl("/", "{css: a, follow: {render: true, css: a, follow: {render: true, css: h1}}}");

    assertThat(weir.values()).containsExactly("'end'");
    assertThat(requested()).contains("/home?open=1,strict=1");
    assertThat(request("/own").header("Cookie"))
        .contains("sid=secret", "later=secret", "strict=1", "users=secret");
    assertThat(request("/back").header("Cookie"))
        .contains("sid=secret", "open=1")
        .doesNotContain("strict", "later");
  }
}
