package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Fetcher;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends Rig {
  @BeforeEach
  void trustTheAuthority() throws IOException {
    cacert = Authority.pem(folder);
    name("shop.test", "127.0.0.1");
  }

  private String secure(HeldCertificate.Builder certificate) throws IOException {
    RawServer server =
        own(
            Authority.server(
                certificate,
                peer -> {
                  ExtendedSSLSession session =
                      (ExtendedSSLSession) ((SSLSocket) peer.socket()).getSession();
                  String sni =
                      session.getRequestedServerNames().stream()
                          .map(name -> ((SNIHostName) name).getAsciiName())
                          .collect(Collectors.joining());
                  peer.respond(200, sni + " on " + peer.request().connection());
                }));
    return "https://shop.test:" + server.port();
  }

  @Test
  void sendsTheNameAndKeepsTheConnection() throws IOException {
    String url = secure(Authority.certificate("shop.test"));
    assertThat(List.of(text(url), text(url))).containsOnly("shop.test on 1");
  }

  /** A resumed handshake shows no certificate, so a session must serve its own name alone. */
  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void aNewConnectionResumesTheSessionOfItsOwnName(String version) throws IOException {
    name("other.test", "127.0.0.1");
    RawServer server =
        own(
            Authority.server(
                Authority.certificate("shop.test"),
                peer -> {
                  SSLSession session = ((SSLSocket) peer.socket()).getSession();
                  peer.respond(
                      200,
                      session.getProtocol() + " since " + session.getCreationTime(),
                      "Connection: close");
                }));
    if (version.equals("TLSv1.2")) {
      server.allowOnly("TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
    }
    String url = "https://shop.test:" + server.port();
    String first = text(url);
    long answered = System.currentTimeMillis();
    await().until(() -> System.currentTimeMillis() > answered);

    assertThat(text(url)).startsWith(version).isEqualTo(first);
    assertThat(server.connections()).isEqualTo(2);
    assertFailure(failure(url.replace("shop", "other")), Reason.TLS, false, "matching other.test");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
        "ECDHE_RSA_WITH_AES_256_GCM_SHA384",
        "ECDHE_RSA_WITH_AES_128_CBC_SHA256",
        "ECDHE_RSA_WITH_AES_256_CBC_SHA384"
      })
  void aServerWithOneSuiteOfTls12Loads(String suite) throws IOException {
    RawServer server =
        own(
            Authority.server(
                Authority.certificate("127.0.0.1").rsa2048(),
                peer ->
                    peer.respond(200, ((SSLSocket) peer.socket()).getSession().getCipherSuite())));
    server.allowOnly("TLS_" + suite);
    assertThat(text(server.url("/"))).isEqualTo("TLS_" + suite);
  }

  @Test
  void aMissingIntermediateIsMendedByCacertAndTheJdksAuthoritiesStay(@TempDir Path other)
      throws Exception {
    HeldCertificate root = new HeldCertificate.Builder().certificateAuthority(1).build();
    HeldCertificate intermediate =
        new HeldCertificate.Builder().certificateAuthority(0).signedBy(root).build();
    KeyStore jdk = KeyStore.getInstance("JKS");
    jdk.load(null, null);
    jdk.setCertificateEntry("root", root.certificate());
    try (OutputStream out = Files.newOutputStream(other.resolve("cacerts"))) {
      jdk.store(out, new char[0]);
    }
    Files.writeString(cacert, intermediate.certificatePem());
    System.setProperty("javax.net.ssl.trustStore", other.resolve("cacerts").toString());
    try {
      for (HeldCertificate signer : List.of(intermediate, root)) {
        assertThat(text(secure(Authority.certificate("shop.test").signedBy(signer))))
            .startsWith("shop.test");
      }
    } finally {
      System.clearProperty("javax.net.ssl.trustStore");
    }
  }

  @Test
  void anAddressNeedsItsOwnCertificate() throws IOException {
    assertThat(text(secure(Authority.certificate("127.0.0.1")).replace("shop.test", "127.0.0.1")))
        .isEqualTo(" on 1");
    assertFailure(
        failure(secure(Authority.certificate("shop.test")).replace("shop.test", "127.0.0.1")),
        Reason.TLS,
        false,
        "127.0.0.1");
  }

  @Test
  void refusesAnotherNameAndAnExpiredCertificate() throws IOException {
    assertFailure(
        failure(secure(Authority.certificate("other.test"))),
        Reason.TLS,
        false,
        "matching shop.test");
    assertFailure(
        failure(secure(Authority.certificate("shop.test").validityInterval(1000, 2000))),
        Reason.TLS,
        false,
        "has expired");
  }

  @Test
  void aFinalDotIsNoPartOfTheCertificatesName() throws IOException {
    name("shop.test.", "127.0.0.1");
    assertThat(text(secure(Authority.certificate("shop.test")).replace(".test", ".test.")))
        .isEqualTo("shop.test on 1");
  }

  @Test
  void refusesAnUnknownAuthority() throws IOException {
    cacert = null;
    assertFailure(
        failure(secure(Authority.certificate("shop.test"))), Reason.TLS, false, "--cacert");
  }

  @Test
  void aServerThatNeverShakesHandsTimesOut() throws IOException {
    ServerSocket mute = own(new ServerSocket(0, 1, NetUtil.LOCALHOST4));
    text(secure(Authority.certificate("shop.test")));
    FetchFailure failure =
        fetch(
            FetchFailure.class,
            "https://shop.test:" + mute.getLocalPort(),
            request("{'timeout': '300ms'}"));
    assertFailure(failure, Reason.TIMEOUT, true, "TLS handshake");
  }

  @Test
  void plainHttpOnThePortIsExplained() throws IOException {
    ServerSocket plain = own(new ServerSocket(0, 1, NetUtil.LOCALHOST4));
    CompletableFuture<Object> outcome =
        start("https://shop.test:" + plain.getLocalPort(), Request.GET);
    own(plain.accept()).getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
    assertFailure((FetchFailure) outcome.join(), Reason.TLS, false, "try http://");
  }

  @Test
  void aLargeBodyStreams() throws IOException {
    delivery = FetchRequest.Delivery.STREAM_IF_LARGE;
    byte[] large = noise(4_000_000);
    RawServer server =
        own(Authority.server(Authority.certificate("127.0.0.1"), peer -> peer.respond(200, large)));
    assertThat(Arrays.mismatch(body(server.url("/")).stream().readAllBytes(), large)).isEqualTo(-1);
  }

  @Test
  void aBadCacertIsNamed() throws IOException {
    Files.writeString(cacert, "hello");
    assertThatThrownBy(() -> Fetcher.check(settings()))
        .hasMessage("--cacert: " + cacert + " is not a file of PEM certificates");
    Files.delete(cacert);
    assertThatThrownBy(() -> Fetcher.check(settings()))
        .hasMessage("--cacert: there is no file " + cacert);
  }

  @Test
  void aCacertSavedOnWindowsIsRead() throws IOException {
    Files.writeString(
        cacert,
        "\uFEFF"
            + Files.readString(cacert).replaceFirst("#.*\n", "").replace("\n", "\r\n")
            + "\r\n# end\r\n");
    assertThat(text(secure(Authority.certificate("shop.test")))).isEqualTo("shop.test on 1");
  }
}
