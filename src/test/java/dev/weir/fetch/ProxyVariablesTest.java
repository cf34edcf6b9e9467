package dev.weir.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.Proxy;
import dev.weir.url.Url;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyVariablesTest extends Rig {
  @Test
  void aRequestGoesThroughTheProxyThatTheEnvironmentNames() throws IOException {
    RawServer through = serve(peer -> peer.respond(200, "proxy got " + peer.request().target()));
    RawServer direct = serve(peer -> peer.respond(200, "direct"));
    name("shop.test", "127.0.0.1");
    trusted = true;
    environment = Map.of("http_proxy", through.url(""), "no_proxy", "127.0.0.1");
    assertThat(text("http://shop.test/a")).isEqualTo("proxy got http://shop.test/a");
    assertThat(text(direct.url("/"))).isEqualTo("direct");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      http://a.test/       | http_proxy=one https_proxy=two        | one
      https://a.test/      | http_proxy=one HTTPS_PROXY=two        | two
      https://a.test/      | http_proxy=one                        |
      http://a.test/       | HTTP_PROXY=one                        |
      http://a.test/       | ALL_PROXY=socks5://three              | three
      http://www.a.test/   | http_proxy=one no_proxy=b.test,.A.test |
      http://ba.test/      | http_proxy=one NO_PROXY=a.test        | one
      http://10.1.2.3/     | http_proxy=one no_proxy=x,10.0.0.0/8  |
      http://[::1]/        | http_proxy=one no_proxy=::1           |
      http://a.test/       | http_proxy=one no_proxy=*             |
      http://a.test/       | http_proxy=ftp://one no_proxy=*       |
      http://a.test./      | http_proxy=one no_proxy=a.test        |
      http://a.localhost/  | http_proxy=one no_proxy=*.localhost   | one
      http://b.test/       | http_proxy=one no_proxy=a.test,*      | one
      http://a.test/       | http_proxy=one no_proxy=,.            | one
      http://a.test:81/    | http_proxy=one no_proxy=a.test:81     | one
      http://10.1.2.3/     | http_proxy=one no_proxy=0.0.0.0/0     | one
      http://10.1.2.3/     | http_proxy=one no_proxy=10.1.2.03     | one
      http://[::1]/        | http_proxy=one no_proxy=[::1]         | one
      http://a.test/       | all_proxy=socks://three:1080/         | three
      """)
  void variablesAreReadAsByCurlUnlessTheOptionIsGiven(String url, String variables, String host) {
    Map<String, String> set =
        Stream.of(variables.split(" "))
            .collect(Collectors.toMap(v -> v.split("=", 2)[0], v -> v.split("=", 2)[1]));
    List<Proxy> chosen = Proxies.of(List.of(), set).of(Url.parse(url));
    assertThat(chosen.isEmpty() ? null : chosen.get(0).host()).isEqualTo(host);
    assertThat(Proxies.of(List.of("given"), set).of(Url.parse(url)).get(0).host())
        .isEqualTo("given");
    assertThat(Proxies.of(List.of(""), set).of(Url.parse(url))).isEmpty();
  }

  @Test
  void aBadVariableIsNamedAndNotQuoted() {
    assertThatThrownBy(() -> Proxies.of(List.of(), Map.of("https_proxy", "ftp://ann:secret@x")))
        .hasMessageStartingWith("https_proxy: ")
        .hasMessageNotContaining("secret");
  }
}
