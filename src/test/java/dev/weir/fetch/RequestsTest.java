package dev.weir.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestsTest extends Rig {
  private RawServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = serve(peer -> peer.respond(200, "ok"));
  }

  private RawServer.Received sent(String path, String request) throws IOException {
    assertThat(text(server.url(path), request(request))).isEqualTo("ok");
    return server.requests().get(server.requests().size() - 1);
  }

  @Test
  void aPlainGetNamesWeirAndLeavesTheFragmentAtHome() throws IOException {
    assertThat(sent("/a?b#c", "{}").head().lines())
        .containsExactly(
            "GET /a?b HTTP/1.1",
            "Host: 127.0.0.1:" + server.port(),
            "User-Agent: Weir/0.1 (web scraper)",
            "Accept: */*",
            "Accept-Encoding: gzip, deflate, br, zstd",
            "");
  }

  @ParameterizedTest
  @CsvSource({
    "/my file (1).html, /my%20file%20(1).html",
    "/a[1], /a[1]",
    "/50%, /50%",
    "/%E4%B8%AD, /%E4%B8%AD",
    "/中?q=é, /%E4%B8%AD?q=%C3%A9",
    "/a?, /a?"
  })
  void oddPathsGoOutAsABrowserSendsThem(String path, String target) throws IOException {
    assertThat(sent(path, "{}").target()).isEqualTo(target);
  }

  @Test
  void jsonAndFormsAndTextGetTheirContentType() throws IOException {
    RawServer.Received json = sent("/", "{'json': {'n': 'é'}}");
    assertThat(List.of(json.method(), json.header("Content-Type"), json.body()))
        .containsExactly("POST", "application/json", "{\"n\":\"é\"}");
    RawServer.Received form =
        sent("/", "{'form': {'a b': 'é&=', 'n': [1, 0.0000001], 'none': null}}");
    assertThat(form.header("Content-Type")).isEqualTo("application/x-www-form-urlencoded");
    assertThat(form.body()).isEqualTo("a+b=%C3%A9%26%3D&n=1&n=0.0000001&none=");
    assertThat(sent("/", "{'body': 'x'}").header("Content-Type"))
        .isEqualTo("text/plain; charset=utf-8");
    assertThat(sent("/", "{'method': 'POST'}").header("Content-Length")).isEqualTo("0");
  }

  @Test
  void theFormOfAGetJoinsTheQuery() throws IOException {
    RawServer.Received get = sent("/s?a=1", "{'method': 'GET', 'form': {'q': 'x y+z'}}");
    assertThat(get.target()).isEqualTo("/s?a=1&q=x+y%2Bz");
    assertThat(get.header("Content-Length")).isNull();
  }

  @Test
  void theUsersHeadersReplaceWeirsAndGoAsUtf8() throws IOException {
    RawServer.Received get =
        sent(
            "/",
            "{'body': '<a/>', 'headers': {'user-agent': 'Zoë', 'content-type': 'text/xml', 'Accept': '', 'X-City': '北京'}}");
    assertThat(get.header("User-Agent")).isEqualTo("Zoë");
    assertThat(get.header("Content-Type")).isEqualTo("text/xml");
    assertThat(get.header("Accept")).isNull();
    assertThat(get.header("X-City")).isEqualTo("北京");
  }

  @Test
  void aLineBreakInAHeaderIsRefusedWithoutQuotingIt() {
    Request request = Request.GET.withHeaders(Map.of("X-Token", "secret\r\nX-More: 1"));
    FetchFailure failure = fetch(FetchFailure.class, server.url("/"), request);
    assertFailure(failure, Reason.INVALID_EVENT, false, "X-Token");
    assertThat(failure.message()).doesNotContain("secret");
    assertThat(server.connections()).isZero();
  }

  @Test
  void credentialsInTheUrlBecomeBasicAuthentication() throws IOException {
    text(server.url("/").replace("//", "//ann:p%40ss@"));
    assertThat(server.requests().get(0).header("Authorization")).isEqualTo("Basic YW5uOnBAc3M=");
    assertThat(server.requests().get(0).head()).doesNotContain("ann");
  }

  @Test
  void aRequestsOwnTimeoutWins() throws IOException {
    FetchFailure failure =
        fetch(
            FetchFailure.class,
            serve(RawServer.Peer::hang).url("/"),
            request("{'timeout': '200ms'}"));
    assertFailure(failure, Reason.TIMEOUT, true, "within 200ms; raise --timeout");
  }
}
