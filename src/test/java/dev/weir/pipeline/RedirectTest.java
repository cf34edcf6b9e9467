package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RedirectTest extends Scraping {
  @Test
  void headersGoOnlyToTheEventsOwnOrigin() {
    weir.headers = Map.of("X-Default", "default-secret");
    redirect("/1", 302, "/2");
    redirect("/2", 302, on("other.test", "/3"));
    page("/3", "<a href=%s>x</a><a href=/5>y</a>".formatted(site.url("/4")));
    otherwise = peer -> peer.respond(200, "<h1>ok</h1>");
    weir.send(
            "{url: '%s', request: {headers: {X-Key: own}}, extract: {css: a, all: true, follow: //h1}}"
                .formatted(site.url("/1")))
        .finish();
    assertThat(site.requests())
        .map(r -> r.target() + " " + r.header("X-Key") + " " + r.header("X-Default"))
        .containsExactlyInAnyOrder(
            "/1 own default-secret",
            "/2 own default-secret",
            "/3 null null",
            "/4 own default-secret",
            "/5 null null");
    assertThat(weir.internal).noneMatch(r -> new String(r, ISO_8859_1).contains("default-secret"));
    JsonNode result = weir.results.get(0);
    assertThat(result.get("url").asText()).isEqualTo(site.url("/1"));
    assertThat(result.get("finalUrl").asText()).isEqualTo(on("other.test", "/3"));
  }

  @Test
  void noSecretReachesAFailure() {
    weir.send(
            """
            url: http://ann:secret1@127.0.0.1:%d/gone
            request: {headers: {X-Key: secret2}, form: {password: secret3}}
            extract: {css: a, request: {headers: {X-Key: secret4}, json: {p: secret5}}, follow: //h1}
            """
                .formatted(site.port()))
        .finish();
    assertThat(request("/gone").header("Authorization")).isEqualTo("Basic YW5uOnNlY3JldDE=");
    assertThat(weir.failures.get(0).toString()).contains("http_status").doesNotContain("secret");
    assertThat(weir.failures.get(0).at("/event/request/method").asText()).isEqualTo("POST");
  }

  @Test
  void aPostKeepsItsBodyAcrossHostsOnlyAfter307() {
    redirect("/keep", 307, on("other.test", "/kept"));
    redirect("/see", 303, on("other.test", "/seen"));
    otherwise = peer -> peer.respond(200, "<title>t</title>");
    for (String path : List.of("/keep", "/see")) {
      weir.send("{url: '%s', request: {body: hello}}".formatted(site.url(path))).finish();
    }
    assertThat(request("/kept").method() + " " + request("/kept").body()).isEqualTo("POST hello");
    assertThat(request("/seen").method() + " " + request("/seen").body()).isEqualTo("GET ");
  }

  @Test
  void aLoopAcrossHostsEnds() {
    redirect("/a", 302, on("b.test", "/b"));
    redirect("/b", 302, on("a.test", "/a"));
    weir.send(on("a.test", "/a")).finish();
    assertThat(weir.reasons()).containsExactly("too_many_redirects");
    assertThat(site.requests()).hasSize(21);
  }

  @Test
  void everyHopMeetsTheGuard() throws IOException {
    weir.allowed = List.of("127.0.0.1/32");
    try (RawServer inner = new RawServer("127.0.0.2", null, peer -> peer.respond(200, "x"))) {
      redirect("/", 302, inner.url("/"));
      weir.send(site.url("/")).finish();
      assertThat(weir.reasons()).containsExactly("blocked_address");
      assertThat(inner.connections()).isZero();
    }
  }

  @Test
  void everyHopMeetsRobotsTxt() {
    weir.obeyRobots = true;
    route("/robots.txt", peer -> peer.respond(200, "User-agent: *\nDisallow: /private"));
    redirect("/", 302, "/private");
    weir.send(site.url("/")).finish();
    assertThat(weir.reasons()).containsExactly("robots");
    assertThat(requested()).containsExactly("/robots.txt", "/");
  }

  @Test
  void aPasswordInARedirectOrALinkIsSentButNeverShown() {
    weir.obeyRobots = true;
    route("/robots.txt", peer -> peer.respond(200, "User-agent: *\nDisallow: /no"));
    redirect("/", 302, on("ann:secret@a.test", "/list"));
    page("/list", "<a href=/ok>1</a><a href=/gone>2</a><a href=/no>3</a>");
    page("/ok", "<a href=/more>x</a>");
    String fields = "{fields: {at: $url, to: {css: a, as: link}, n: {css: a, as: number}}}";
    crawl("/", "{css: a, each: true, follow: %s}".formatted(fields));
    crawl("/", "{css: a, all: true, follow: %s}".formatted(fields));
    assertThat(request("/ok").header("Authorization")).isEqualTo("Basic YW5uOnNlY3JldA==");
    assertThat(weir.reasons()).containsExactlyInAnyOrder("http_status", "robots");
    assertThat(weir.results).hasSize(2);
    assertThat(weir.results + " " + weir.failures)
        .contains(on("a.test", "/more"))
        .doesNotContain("secret");
  }
}
