package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** A rendered page's scripts may also put a secret into its URL, its links and its cookies. */
class SecretsBrowserTest extends Rendered {
  private static final String KEY = "k3y-of-the-shop";

  @Test
  void noRecordHoldsWhatAScriptHasCopied() {
    weir.environment = Map.of("KEY", KEY);
    weir.sites("127.0.0.1: {allowHttp: true, headers: {Zugang: '${KEY}'}}");
    page(
        "/",
        "<title>A</title><body><script>const key = '"
            + KEY
            + "'; history.replaceState(0, '', '/?k=' + key); document.cookie = 'copy=' + key;"
            + "document.body.innerHTML = `<a href='/b?k=${key}'>x</a>`</script>");
    page("/b?k=" + KEY, "<title>B</title><script>location = '/c?k=" + KEY + "'</script>");
    page("/c?k=" + KEY, "<title>C</title>");

    crawl(
        "/",
        "{render: true, css: title, each: true, fields: {title: ., at: $url}, next: {css: a, all: true}}");

    assertThat(weir.values())
        .containsExactly(
            "{'title':'A','at':'" + site.url("/?k=REDACTED") + "'}",
            "{'title':'C','at':'" + site.url("/c?k=REDACTED") + "'}");
    assertThat(weir.results.toString()).doesNotContain(KEY);
    assertThat(weir.internal).noneMatch(bytes -> new String(bytes, ISO_8859_1).contains(KEY));
  }
}
