package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteHostTest {
  @AutoClose final Site site = new Site(2);

  @ParameterizedTest
  @CsvSource({
    "BAD_GATEWAY, HTTP/1.1 502",
    "RESET, Connection reset",
    "REFUSED, Connection refused"
  })
  void outageHitsOneHostAndEnds(SiteHost.Outage outage, String symptom) throws IOException {
    site.host(1).fail(outage);
    assertThat(ask(1)).startsWith(symptom);
    assertThat(ask(0)).startsWith("HTTP/1.1 200");

    site.host(1).recover();
    assertThat(ask(1)).startsWith("HTTP/1.1 200");
  }

  /** The response, or the error that came in its place. */
  private String ask(int host) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(site.host(host).address);
      socket.getOutputStream().write("GET /page/a HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (SocketException e) {
      return e.getMessage();
    }
  }
}
