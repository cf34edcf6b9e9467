package dev.weir.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Reason;
import dev.weir.fetch.net.Proxy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of proxy is asked for, and what the address guard keeps from it. */
class ProxyRequestsTest extends Rig {
  private AnyProxy server;

  @BeforeEach
  void startProxy() throws IOException {
    server = own(new AnyProxy());
    name("shop.test", "127.0.0.2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "socks5h", "socks4a"})
  void aNameThatWeirCannotResolveNeverReachesTheProxy(String scheme) {
    proxy = scheme + "://" + server.address();

    assertFailure(
        failure("http://wiki.corp.test/"), Reason.BLOCKED_ADDRESS, false, "--trust-proxy");
    assertFailure(
        failure("https://wiki.corp.test/"), Reason.BLOCKED_ADDRESS, false, "--trust-proxy");
    assertThat(server.asked).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, true"})
  void itDoesIfTheUserNamedTheHostOrTrustsTheProxy(boolean named, boolean option)
      throws IOException {
    proxy = server.address();
    trusted = named;
    trustProxy = option;

    assertThat(text("http://wiki.corp.test/a"))
        .isEqualTo("GET http://wiki.corp.test/a at wiki.corp.test");
  }

  @ParameterizedTest
  @CsvSource({"http, CONNECT", "socks5h, SOCKS5", "socks4a, SOCKS4"})
  void plainHttpGoesToTheAddressThatWasChecked(String scheme, String protocol) throws IOException {
    proxy = scheme + "://" + server.address();

    assertThat(text("http://shop.test/a")).isEqualTo("GET /a at shop.test");
    assertThat(server.asked).containsExactly(protocol + " 127.0.0.2:80");
  }

  @Test
  void httpsGoesByNameSinceItsCertificateIsChecked() {
    proxy = server.address();
    server.connectStatus = 403;

    assertFailure(failure("https://shop.test/"), Reason.CONNECT, false, "403");
    assertThat(server.asked).containsExactly("CONNECT shop.test:443");
  }

  @Test
  void aProxyThatForbidsTheTunnelIsGivenTheCheckedName() throws IOException {
    proxy = "u:p@" + server.address();
    server.connectStatus = 403;

    assertThat(text("http://shop.test/a")).isEqualTo("GET http://shop.test/a at shop.test");
    assertThat(server.asked).containsExactly("CONNECT 127.0.0.2:80", "GET http://shop.test/a");
    assertThat(server.credentials).containsExactly("753a70", "753a70");
  }

  @Test
  void butNotANameThatAlsoHasARefusedAddress() {
    proxy = server.address();
    server.connectStatus = 403;
    allowed = List.of("127.0.0.2");
    name("mixed.test", "127.0.0.2", "127.0.0.3");

    assertFailure(failure("http://mixed.test/"), Reason.BLOCKED_ADDRESS, false, "127.0.0.3");
    assertThat(server.asked).containsExactly("CONNECT 127.0.0.2:80");
  }

  @Test
  void aServerThatTheProxyCannotReachIsNoReasonToGiveItTheName() {
    proxy = server.address();
    server.connectStatus = 503;

    assertFailure(failure("http://shop.test/"), Reason.CONNECT, true, "503");
    assertThat(server.asked).containsExactly("CONNECT 127.0.0.2:80");
  }

  @Test
  void aConnectionThatForwardsIsUsedAgainWithoutAskingForATunnel() throws IOException {
    RawServer squid =
        serve(peer -> peer.respond(peer.request().method().equals("CONNECT") ? 403 : 200, "page"));
    proxy = squid.url("");

    text("http://shop.test/a");
    text("http://shop.test/b");

    assertThat(squid.requests())
        .extracting(request -> request.target())
        .containsExactly("127.0.0.2:80", "http://shop.test/a", "http://shop.test/b");
  }

  @ParameterizedTest
  @CsvSource({"socks, 127.0.0.2", "socks4, 127.0.0.2", "socks4a, both.test"})
  void socks4GetsAnIpv4AddressOrTheName(String scheme, String host) throws IOException {
    proxy = scheme + "://" + server.address();
    trusted = true;
    name("both.test", "::1", "127.0.0.2");

    assertThat(text("http://both.test/a")).isEqualTo("GET /a at both.test");
    assertThat(server.asked).containsExactly("SOCKS4 " + host + ":80");
  }

  @Test
  void socks4CannotReachAnIpv6Address() {
    proxy = "socks4://" + server.address();
    name("six.test", "::1");

    assertFailure(failure("http://six.test/"), Reason.CONNECT, false, "no IPv4 address");
  }

  @ParameterizedTest
  @CsvSource({
    "socks5://ü:€, c3bc3ae282ac",
    "socks5h://%C3%BC:%E2%82%AC, c3bc3ae282ac",
    "socks5://u:%E4, 753ae4",
    "socks4://ü:ignored, c3bc",
    "http://ü:€, c3bc3ae282ac",
    "http://u:%E4, 753ae4",
    "http://:p, 3a70",
    "http://u:+\\%z, 753a2b5c257a"
  })
  void credentialsAreTheBytesThatCurlSends(String start, String bytes) throws IOException {
    proxy = start + "@" + server.address();

    text("http://shop.test/");
    text("http://127.0.0.2/");

    assertThat(server.credentials).containsExactly(bytes, bytes);
  }

  @Test
  void aPasswordThatSocksCannotCarryIsRefusedAtOnce() {
    assertThatThrownBy(() -> Proxy.parse("socks5://u:" + "ü".repeat(128) + "@a.test", "--proxy"))
        .hasMessageContaining("255 bytes");
  }
}
