package dev.weir.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResponsesTest extends Rig {
  private static final String OK = "HTTP/1.1 200 OK\r\n";
  private static final String CHUNKED = OK + "Transfer-Encoding: chunked\r\n\r\n";

  static List<String> oddButWhole() {
    return List.of(
        "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n"
            + OK
            + "Content-Length: 4\r\n\r\npage",
        OK + "X-Big: " + "x".repeat(30_000) + "\r\nContent-Length: 4\r\n\r\npage",
        "HTTP/1.0 200 OK\r\n\r\npage",
        "HTTP/1.1 200\nContent-Length: 4\n\npage",
        "\r\n" + OK + "Content-Length: 4\r\nContent-Length: 4\r\n\r\npage",
        OK + "X Odd(é): \1\r\nX-Folded: a\r\n b\r\nContent-Length: 4\r\n\r\npage",
        OK + "Content-Encoding: none\r\nContent-Length: 4\r\n\r\npage and more",
        OK + "a line with no colon\r\nContent-Length: 4\r\n\r\npage",
        OK + "Content-Length : 4\r\n\r\npage",
        OK + "Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n",
        "HTTP/1.0 200 OK\r\nContent-Length: 4\r\nContent-Length: 4\r\n\r\npage",
        OK + "Transfer-Encoding: chunked\r\n".repeat(2) + "\r\n4\r\npage\r\n0\r\n\r\n",
        OK + "Transfer-Encoding: chunked, Chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n",
        CHUNKED + "4\npage\n0\n\n",
        CHUNKED + "4   \r\npage\r\n0 \r\n\r\n",
        CHUNKED + " 0004\t; x\r\npage\n0\r\n\n",
        CHUNKED + "2;note=1\r\npa\r\n2\r\nge\r\n0\r\nX-Trailer: 1\r\n\r\n");
  }

  @ParameterizedTest
  @MethodSource("oddButWhole")
  void whatABrowserAcceptsGivesTheRightPage(String raw) throws IOException {
    assertThat(text(sending(raw))).isEqualTo("page");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {OK + "Content-Length: 4\r\n\r\npage", CHUNKED + "2\r\npa\r\n2\r\nge\r\n0\r\n\r\n"})
  void aResponseCutAtAnyByteIsNeverAPage(String raw) throws IOException {
    RawServer server =
        serve(
            peer -> {
              peer.write(raw.substring(0, Integer.parseInt(peer.request().target().substring(1))));
              peer.close();
            });
    for (int cut = 0; cut < raw.length(); cut++) {
      assertFailure(
          failure(server.url("/" + cut)), Reason.BAD_RESPONSE, true, "the connection ended");
    }
  }

  @Test
  void aResetIsNotTheEndOfABodyWithoutALength() throws IOException {
    RawServer server =
        serve(
            peer -> {
              peer.write("HTTP/1.0 200 OK\r\n\r\npa");
              eventually(() -> fetcher().bodyBytes() > 0);
              peer.reset();
            });
    assertFailure(failure(server.url("/")), Reason.BAD_RESPONSE, true, "after 2 bytes");
    assertThat(fetcher().bodyBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SSH-2.0-secret\r\n",
        OK + "Content-Length: 3\r\nContent-Length: 4\r\n\r\npage",
        OK + "Content-Length: -4\r\n\r\npage",
        CHUNKED + "secret\r\n",
        CHUNKED + "4 4\r\npage\r\n0\r\n\r\n",
        CHUNKED + "-4\r\npage\r\n0\r\n\r\n",
        CHUNKED + "fffffffffffffffff\r\npage\r\n0\r\n\r\n",
        CHUNKED + "2\r\npage\r\n0\r\n\r\n"
      })
  void whatIsNotHttpIsABadResponse(String raw) throws IOException {
    FetchFailure failure = failure(sending(raw));
    assertFailure(failure, Reason.BAD_RESPONSE, true, "HTTP");
    assertThat(failure.message()).doesNotContainIgnoringCase("secret");
  }

  @Test
  void headersHaveALimit() throws IOException {
    assertFailure(
        failure(sending(OK + "X: y\r\n".repeat(20_000))),
        Reason.BAD_RESPONSE,
        false,
        "limit of 64KB");
  }

  @Test
  void aPartThatNobodyAskedForIsNoPage() throws IOException {
    String url = serve(peer -> peer.respond(206, "pa", "Content-Range: bytes 0-1/4")).url("/");
    assertFailure(failure(url), Reason.BAD_RESPONSE, false, "only a part");
    assertThat(text(url, request("{'headers': {'Range': 'bytes=0-1'}}"))).isEqualTo("pa");
  }

  @Test
  void headAnd204HaveNoBodyWhateverTheirHeadersSay() throws IOException {
    RawServer server =
        serve(
            peer ->
                peer.write(
                    "HTTP/1.1 "
                        + peer.request().target().substring(1)
                        + " X\r\nContent-Encoding: gzip\r\nContent-Length: 99999999\r\n\r\n"));
    assertThat(text(server.url("/200"), request("{'method': 'HEAD'}"))).isEmpty();
    assertThat(text(server.url("/204"))).isEmpty();
    assertThat(server.connections()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "304, false",
    "302, false",
    "403, false",
    "404, false",
    "408, true",
    "429, true",
    "500, true",
    "503, true",
    "999, false"
  })
  void onlyPassingStatusesAreRetriedAndNeverAfterAPost(int status, boolean retry)
      throws IOException {
    String url = serve(peer -> peer.respond(status, "")).url("/");
    FetchFailure failure = failure(url);
    assertFailure(failure, Reason.HTTP_STATUS, retry, "answered " + status);
    assertThat(failure.status()).isEqualTo(status);
    assertThat(fetch(FetchFailure.class, url, request("{'body': 'x'}")).retry()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | PT2S",
        "0.5 | PT0.5S",
        "Fri, 02 Jan 2026 03:04:35 GMT | PT30S",
        "Thu, 01 Jan 2026 00:00:00 GMT | PT0S",
        "99999999999999999999 | PT24H",
        "soon |",
        "-1 |"
      })
  void retryAfterIsSecondsOrADateOnTheServersClock(String value, Duration wait) throws IOException {
    RawServer server =
        serve(
            peer ->
                peer.respond(
                    429, "", "Date: Fri, 02 Jan 2026 03:04:05 GMT", "Retry-After: " + value));
    assertThat(failure(server.url("/")).retryAfter()).isEqualTo(wait);
  }

  @ParameterizedTest
  @CsvSource({
    "text/html; charset=x, true",
    "application/xhtml+xml, true",
    "Application/JSON;v=1, true",
    "text/plain, true",
    "application/x-gzip, true",
    "application/octet-stream, true",
    "'', true",
    "image/png, false",
    "image/svg+xml, false",
    "application/pdf, false",
    "application/zip, false",
    "text/css, false",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document, false"
  })
  void whatIsNoDocumentIsSkippedOnRequest(String type, boolean document) throws IOException {
    String url = serve(peer -> peer.respond(200, "x", "Content-Type: " + type)).url("/");
    assertThat(text(url)).isEqualTo("x");
    documentsOnly = true;
    assertThat(start(url, Request.GET).join())
        .isInstanceOf(document ? Response.class : Skipped.class);
  }

  @ParameterizedTest
  @CsvSource({"ETag: W/\"7\", \"7\"", "Last-Modified: then, then", "Last-Modified: now, ''"})
  void theVersionIsWhatStaysTheSameForOneFile(String header, String version) throws IOException {
    String url = serve(peer -> peer.respond(200, "", "Date: now", header)).url("/");
    assertThat(fetch(Response.class, url, Request.GET).version()).isEqualTo(version);
  }
}
