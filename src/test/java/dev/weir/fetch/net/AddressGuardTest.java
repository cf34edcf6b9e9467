package dev.weir.fetch.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.RawServer;
import dev.weir.fetch.Rig;
import dev.weir.fetch.http.Fetcher;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ranges are tested as a pure function. Only the test's own servers are ever addressed. */
class AddressGuardTest extends Rig {
  private static boolean allows(String address, String... networks) {
    return AddressGuard.allows(
        NetUtil.createInetAddressFromIpAddressString(address),
        Stream.of(networks).map(AddressRange::parse).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "10.255.255.255",
        "100.64.0.0",
        "100.127.255.255",
        "127.9.9.9",
        "169.254.169.254",
        "172.16.0.0",
        "172.31.255.255",
        "192.0.0.192",
        "192.168.1.1",
        "198.19.0.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "::808:808",
        "::ffff:10.0.0.1",
        "64:ff9b::7f00:1",
        "64:ff9b:1::808:808",
        "2002:a00:1::",
        "2001::1",
        "2001:db8::1",
        "fc00::1",
        "fd00:ec2::254",
        "fe80::1",
        "fec0::1",
        "ff02::1"
      })
  void refusesWhatIsNotPublic(String address) {
    assertThat(allows(address)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.1.1.1",
        "11.0.0.0",
        "100.63.255.255",
        "100.128.0.0",
        "172.15.255.255",
        "172.32.0.0",
        "223.255.255.255",
        "2606:4700::1",
        "2001:4860::1",
        "::ffff:8.8.8.8",
        "64:ff9b::808:808",
        "2002:808:808::"
      })
  void allowsWhatIsPublic(String address) {
    assertThat(allows(address)).isTrue();
  }

  @Test
  void allowedNetworksOpenExactlyTheirRange() {
    assertThat(List.of("10.1.0.0", "10.1.127.255", "64:ff9b::a01:1", "fd00::9", "127.0.0.1"))
        .allMatch(address -> allows(address, "10.1.2.3/17", "fd00::/8", " 127.0.0.1"));
    assertThat(List.of("10.1.128.0", "fc00::9", "127.0.0.2", "::1"))
        .noneMatch(address -> allows(address, "10.1.2.3/17", "fd00::/8", "127.0.0.1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "10.0.0.0/33", "10.0.0/8", "::/129", "10.0.0.0/", ""})
  void aBadRangeIsNamed(String range) {
    allowed = List.of(range);
    assertThatThrownBy(() -> Fetcher.check(settings()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("--allow-network: '" + range + "'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "0x7f.1", "[::ffff:127.0.0.1]", "inside.test"})
  void noSpellingOfLoopbackIsConnectedTo(String host) throws IOException {
    allowed = List.of();
    name("inside.test", "127.0.0.1");
    RawServer server = serve(peer -> peer.respond(200, ""));
    assertFailure(
        failure("http://" + host + ":" + server.port()),
        Reason.BLOCKED_ADDRESS,
        false,
        "--allow-network 127.0.0.1");
    assertThat(server.connections()).isZero();
  }

  @Test
  void aRefusedAddressIsNoFallbackForAnAllowedOne() throws IOException {
    allowed = List.of("127.0.0.2");
    name("mixed.test", "127.0.0.1", "127.0.0.2");
    RawServer server = serve(peer -> peer.respond(200, ""));
    assertThat(start("http://mixed.test:" + server.port(), request("{'timeout': '1s'}")).join())
        .isInstanceOf(FetchFailure.class);
    assertThat(server.connections()).isZero();
  }

  @Test
  void aTrustedConnectionServesNoUntrustedRequest() throws IOException {
    allowed = List.of();
    RawServer server = serve(peer -> peer.respond(200, "inside"));
    trusted = true;
    assertThat(text(server.url("/"))).isEqualTo("inside");
    trusted = false;
    assertFailure(failure(server.url("/")), Reason.BLOCKED_ADDRESS, false, "not a public address");
    assertThat(server.requests()).hasSize(1);
  }
}
