package dev.weir.fetch.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The client side of TLS, native where the platform has it. Thread-safe. */
public final class Tls {
  /** Netty offers only a few by default. Each provider leaves out those that it lacks. */
  private static final List<String> SUITES =
      Stream.concat(
              Stream.of(
                  "TLS_AES_128_GCM_SHA256",
                  "TLS_AES_256_GCM_SHA384",
                  "TLS_CHACHA20_POLY1305_SHA256"),
              Stream.of("ECDHE_ECDSA", "ECDHE_RSA", "DHE_RSA", "RSA")
                  .flatMap(
                      keys ->
                          Stream.of(
                                  "AES_128_GCM_SHA256",
                                  "AES_256_GCM_SHA384",
                                  "CHACHA20_POLY1305_SHA256",
                                  "AES_128_CBC_SHA256",
                                  "AES_256_CBC_SHA384",
                                  "AES_256_CBC_SHA256",
                                  "AES_128_CBC_SHA",
                                  "AES_256_CBC_SHA")
                              .map(cipher -> "TLS_" + keys + "_WITH_" + cipher)))
          .toList();

  private static final ApplicationProtocolConfig EITHER_VERSION =
      new ApplicationProtocolConfig(
          ApplicationProtocolConfig.Protocol.ALPN,
          ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
          ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
          ApplicationProtocolNames.HTTP_2,
          ApplicationProtocolNames.HTTP_1_1);

  private static final int SESSIONS = 1024;
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

  private final List<X509Certificate> authorities;
  private final Map<Offer, CompletableFuture<SslContext>> contexts = new EnumMap<>(Offer.class);

  /** What a handshake offers to the server. */
  public enum Offer {
    /** Either version, for the server to choose. */
    HTTP2,
    HTTP1,
    /** HTTP/1.1 on the JDK's TLS, which is slower but has the DHE and SHA-2 CBC suites too. */
    MORE_SUITES
  }

  /** Trusts the JDK's authorities, and the certificates in the file as well. */
  public Tls(@Nullable Path cacert) {
    authorities = cacert == null ? List.of() : read(cacert);
  }

  private static List<X509Certificate> read(Path file) {
    String notPem = Flag.CACERT + ": " + file + " is not a file of PEM certificates";
    try {
      // Only the certificates: a file may hold a byte order mark, comments or a key as well.
      String pem =
          PEM.matcher(Files.readString(file, ISO_8859_1))
              .results()
              .map(MatchResult::group)
              .collect(Collectors.joining("\n"));
      List<X509Certificate> all =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem.getBytes(ISO_8859_1)))
              .stream()
              .map(X509Certificate.class::cast)
              .toList();
      if (all.isEmpty()) {
        throw new IllegalArgumentException(notPem);
      }
      return all;
    } catch (IOException e) {
      throw new IllegalArgumentException(Flag.CACERT + ": " + FetchFailures.unreadable(file, e), e);
    } catch (CertificateException e) {
      throw new IllegalArgumentException(notPem, e);
    }
  }

  /** Loads at the first call, off the event loops: the library and the trust store take a while. */
  public synchronized CompletableFuture<SslContext> context(Offer offer) {
    return contexts.compute(
        offer,
        (key, known) ->
            known != null && !known.isCompletedExceptionally()
                ? known
                : CompletableFuture.supplyAsync(() -> load(offer)));
  }

  private SslContext load(Offer offer) {
    SslContextBuilder builder =
        SslContextBuilder.forClient()
            .sslProvider(offer == Offer.MORE_SUITES ? SslProvider.JDK : null)
            .applicationProtocolConfig(offer == Offer.HTTP2 ? EITHER_VERSION : null)
            .ciphers(SUITES, SupportedCipherSuiteFilter.INSTANCE)
            .endpointIdentificationAlgorithm("HTTPS")
            .sessionCacheSize(SESSIONS);
    try {
      if (!authorities.isEmpty()) {
        TrustManagerFactory jdk =
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        jdk.init((KeyStore) null);
        X509Certificate[] usual =
            ((X509TrustManager) jdk.getTrustManagers()[0]).getAcceptedIssuers();
        builder.trustManager(Stream.concat(authorities.stream(), Stream.of(usual)).toList());
      }
      return builder.build();
    } catch (SSLException | GeneralSecurityException e) {
      throw new IllegalStateException("TLS cannot be set up", e);
    }
  }

  /** Whether a handshake failed in a way that other suites might mend. */
  public static boolean mayLackSuite(Throwable error) {
    return peerFault(error) == null; // Some servers send an alert, and others only hang up.
  }

  /** What is wrong with the peer's protocol or certificate; null if the error shows neither. */
  private static @Nullable String peerFault(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof NotSslRecordException) {
        return "it does not speak TLS on this port; try http://";
      } else if (cause instanceof CertificateException) {
        return distrust(FetchFailures.rootMessage(cause));
      }
    }
    return null;
  }

  public static SslHandler handler(SslContext context, Channel channel, String host, int port) {
    SslHandler handler = context.newHandler(channel.alloc(), host, port);
    handler.setHandshakeTimeoutMillis(0); // The request's deadline covers it.
    return handler;
  }

  /** The JDK's verdict on a certificate, in plain words where its own are not. */
  private static String distrust(String words) {
    if (words.contains("certification path")) {
      return "no trusted authority signed its certificate; if the site leaves out its intermediate certificate, or has an authority of its own, add that with "
          + Flag.CACERT;
    }
    return words.startsWith("NotAfter: ")
        ? "its certificate has expired (" + words.substring("NotAfter: ".length()) + ")"
        : "its certificate is not valid (" + words + ")";
  }

  /** Says why a handshake failed. Only a broken connection is worth another attempt. */
  public static FetchFailure failure(String peer, Throwable error) {
    String fault = peerFault(error);
    String message =
        "TLS with %s failed: %s"
            .formatted(peer, fault != null ? fault : FetchFailures.rootMessage(error));
    return fault != null || error instanceof SSLException
        ? FetchFailures.permanent(Reason.TLS, message)
        : FetchFailures.temporary(Reason.TLS, message);
  }
}
