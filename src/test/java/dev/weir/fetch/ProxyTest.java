package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Reason;
import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.Proxy;
import io.netty.util.NetUtil;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxies here send every tunnel to the test's own server, whatever host was asked for. */
class ProxyTest extends Rig {
  private static final String BASIC = "Basic YW5uOnNlY3JAdA==";
  private final List<String> socksTargets = new CopyOnWriteArrayList<>();
  private RawServer site;

  @BeforeEach
  void startSite() throws IOException {
    cacert = Authority.pem(folder);
    trustProxy = true;
    name("shop.test", "127.0.0.1");
    site =
        own(
            Authority.server(
                Authority.certificate("shop.test"), peer -> peer.respond(200, "shop")));
  }

  private void answerAsProxy(RawServer.Peer peer) throws IOException {
    if (!BASIC.equals(peer.request().header("Proxy-Authorization"))) {
      peer.respond(407, "");
    } else if (peer.request().target().startsWith("down.test")) {
      peer.respond(502, "");
    } else if (peer.request().method().equals("CONNECT")) {
      peer.write("HTTP/1.1 200 OK\r\n\r\n");
      relay(peer.socket());
    } else {
      peer.respond(200, peer.request().target());
    }
  }

  private RawServer httpProxy(String credentials) throws IOException {
    RawServer server = serve(this::answerAsProxy);
    proxy = credentials + "@127.0.0.1:" + server.port();
    return server;
  }

  private void relay(Socket client) throws IOException {
    try (Socket server = new Socket("127.0.0.1", site.port())) {
      RawServer.spawn(() -> copy(server, client));
      copy(client, server);
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One side hung up.
    }
  }

  private void socksProxy(String start) throws IOException {
    ServerSocket listener = own(new ServerSocket(0, 1, NetUtil.LOCALHOST4));
    proxy = start + "@127.0.0.1:" + listener.getLocalPort();
    RawServer.spawn(
        () -> {
          try (Socket client = listener.accept()) {
            DataInputStream in = new DataInputStream(client.getInputStream());
            OutputStream out = client.getOutputStream();
            in.skipNBytes(1);
            counted(in);
            out.write(new byte[] {5, 2});
            in.skipNBytes(1);
            boolean known = (counted(in) + ":" + counted(in)).equals("ann:secr@t");
            out.write(new byte[] {1, (byte) (known ? 0 : 1)});
            in.skipNBytes(3);
            String host = in.read() == 3 ? counted(in) : NetUtil.bytesToIpAddress(in.readNBytes(4));
            socksTargets.add(host + ":" + in.readUnsignedShort());
            out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
            relay(client);
          } catch (IOException e) {
            // The client hung up.
          }
        });
  }

  private static String counted(InputStream in) throws IOException {
    return new String(in.readNBytes(in.read()), UTF_8);
  }

  @Test
  void plainRequestsAreForwardedAndTlsIsTunnelled() throws IOException {
    RawServer server = httpProxy("ann:secr%40t");
    assertThat(text("http://bob:pw@shop.test/a?b#c")).isEqualTo("http://shop.test/a?b");
    assertThat(List.of(text("https://shop.test/"), text("https://shop.test/")))
        .containsOnly("shop");
    assertThat(server.requests())
        .extracting(RawServer.Received::target)
        .containsExactly("http://shop.test/a?b", "shop.test:443");
    assertThat(site.requests()).allMatch(request -> request.header("Proxy-Authorization") == null);
    assertFailure(failure("https://other.test/"), Reason.TLS, false, "other.test");
    assertFailure(
        failure("https://down.test/"),
        Reason.CONNECT,
        true,
        "did not connect to down.test:443 (status: 502");
  }

  @Test
  void theProxyItselfMaySpeakTls() throws IOException {
    RawServer server =
        own(Authority.server(Authority.certificate("127.0.0.1"), this::answerAsProxy));
    proxy = "https://ann:secr@t@127.0.0.1:" + server.port();
    assertThat(text("http://shop.test/")).isEqualTo("http://shop.test/");
    assertThat(text("https://shop.test/")).isEqualTo("shop");
  }

  @Test
  void aWrongPasswordIsExplainedAndNotShown() throws IOException {
    httpProxy("ann:wrong");
    List<FetchFailure> failures =
        List.of(failure("http://shop.test/"), failure("https://shop.test/"));
    assertFailure(failures.get(0), Reason.HTTP_STATUS, false, "--proxy");
    assertFailure(failures.get(1), Reason.CONNECT, false, "--proxy");
    assertThat(failures + " " + settings()).doesNotContain("wrong");
  }

  @ParameterizedTest
  @CsvSource({"socks5, 127.0.0.1:443", "socks5h, shop.test:443"})
  void socksGetsTheAddressOrTheName(String scheme, String target) throws IOException {
    socksProxy(scheme + "://ann:secr%40t");
    assertThat(text("https://shop.test/")).isEqualTo("shop");
    assertThat(socksTargets).containsExactly(target);
  }

  @Test
  void aWrongSocksPasswordIsExplained() throws IOException {
    socksProxy("socks5://ann:wrong");
    assertFailure(failure("https://shop.test/"), Reason.CONNECT, false, "user name and password");
  }

  @Test
  void withATrustedProxyTheGuardHoldsForAllThatWeirCanResolveOrRecognise() throws IOException {
    allowed = List.of("127.0.0.2");
    name("mixed.test", "127.0.0.2", "127.0.0.1");
    RawServer server = httpProxy("ann:secr%40t");
    for (String host :
        List.of("127.0.0.1", "shop.test", "mixed.test", "intranet", "db.internal.")) {
      assertFailure(failure("http://" + host), Reason.BLOCKED_ADDRESS, false, "--allow-network");
    }
    assertThat(server.connections()).isZero();
    assertThat(text("http://only-the-proxy-knows.test/"))
        .isEqualTo("http://only-the-proxy-knows.test/");
  }

  @Test
  void aDeadProxyIsNamedAndNotGoneAround() throws IOException {
    httpProxy("ann:secr%40t").close();
    assertFailure(
        failure(site.url("/")), Reason.CONNECT, true, "cannot connect to the proxy 127.0.0.1");
    assertThat(site.connections()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "proxy.test, HTTP, 1080",
    "http://proxy.test:80/, HTTP, 80",
    "HTTPS://u:1@proxy.test, HTTPS, 443",
    "socks5h://[::1]:9050, SOCKS5H, 9050",
    "socks://proxy.test:9050/, SOCKS4, 9050",
    "socks4a://proxy.test/path?query, SOCKS4A, 1080"
  })
  void isSpelledAsInCurl(String text, Proxy.Kind kind, int port) {
    assertThat(Proxy.parse(text, "--proxy"))
        .extracting(Proxy::kind, Proxy::port)
        .containsExactly(kind, port);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ftp://ann:secret@proxy.test",
        "ann:secret@",
        "ann:1/secret@proxy.test",
        "ann:secret@proxy.test:x"
      })
  void aBadSettingIsRefusedWithoutQuotingIt(String text) {
    proxy = text;
    assertThatThrownBy(() -> Proxies.of(List.of(proxy), Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("--proxy: ")
        .hasMessageNotContaining("secret");
  }
}
