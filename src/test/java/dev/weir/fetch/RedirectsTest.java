package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectsTest extends Rig {
  private Response.Redirect redirect(int status, String location, String request)
      throws IOException {
    String url = serve(peer -> peer.respond(status, "moved", "Location: " + location)).url("/a/b");
    return fetch(Response.Redirect.class, url, request(request));
  }

  @ParameterizedTest
  @CsvSource({
    "/café, /caf%C3%A9",
    "/voilà, /voil%C3%A0",
    "/caf%C3%A9, /caf%C3%A9",
    "c d?e=é, /a/c%20d?e=%C3%A9",
    "?p=2, /a/b?p=2",
    "//bücher.example, //xn--bcher-kva.example/"
  })
  void theLocationIsReadAsABrowserReadsIt(String location, String end) throws IOException {
    assertThat(redirect(302, location, "{}").target().toString())
        .startsWith("http://")
        .endsWith(end);
  }

  @Test
  void bytesThatAreNotUtf8GoBackAsTheyCame() throws IOException {
    RawServer server =
        serve(peer -> peer.write("HTTP/1.1 301 X\r\nLocation: /café\r\n\r\n".getBytes(ISO_8859_1)));
    assertThat(fetch(Response.Redirect.class, server.url("/"), Request.GET).target())
        .hasToString(server.url("/caf%E9"));
  }

  @ParameterizedTest
  @CsvSource({
    "301, POST, GET,",
    "302, POST, GET,",
    "303, POST, GET,",
    "303, PUT, GET,",
    "302, PUT, PUT, x",
    "307, POST, POST, x",
    "308, POST, POST, x"
  })
  void theStatusDecidesOnMethodAndBody(int status, String method, String next, String body)
      throws IOException {
    Request request =
        redirect(status, "/", "{'method': '" + method + "', 'body': 'x', 'timeout': '9s'}")
            .request();
    assertThat(request)
        .isEqualTo(new Request(next, Map.of(), body, null, null, Duration.ofSeconds(9)));
  }

  @Test
  void theFormOfAGetIsNotAddedTwice() throws IOException {
    assertThat(redirect(307, "/s?q=1", "{'method': 'GET', 'form': {'q': 1}}").request())
        .isEqualTo(Request.GET);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file:///tmp/page.html", "ftp://example.org/", "http://"})
  void aRedirectStaysOnHttp(String location) throws IOException {
    trusted = true;
    String url = serve(peer -> peer.respond(302, "", "Location: " + location)).url("/");
    assertFailure(failure(url), Reason.BAD_RESPONSE, false, "not a valid HTTP or HTTPS URL");
  }

  @Test
  void aCookieThatARedirectSetsComesBackByteForByte() throws IOException {
    RawServer server =
        serve(
            peer -> {
              String cookie = peer.request().header("Cookie");
              peer.respond(
                  cookie == null ? 302 : 200,
                  String.valueOf(cookie),
                  "Location: /",
                  "Set-Cookie: name=Zoë");
            });
    cookies = fetch(Response.Redirect.class, server.url("/"), Request.GET).cookies();
    assertThat(text(server.url("/"), request("{'headers': {'cookie': 'own=é'}}")))
        .isEqualTo("own=é; name=Zoë");
  }
}
