package dev.weir.fetch.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The client side of TLS, native where the platform has it. Thread-safe. */
public final class Tls {
  private static final int SESSIONS = 1024;
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

  private final List<X509Certificate> authorities;
  private @Nullable CompletableFuture<SslContext> context;

  /** Trusts the certificates in the file alone, as curl does, or else the JDK's. */
  public Tls(@Nullable Path cacert) {
    authorities = cacert == null ? List.of() : read(cacert);
  }

  private static List<X509Certificate> read(Path file) {
    String notPem = "--cacert: " + file + " is not a file of PEM certificates";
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
      throw new IllegalArgumentException("--cacert: " + FetchFailures.unreadable(file, e), e);
    } catch (CertificateException e) {
      throw new IllegalArgumentException(notPem, e);
    }
  }

  /** Loads at the first call, off the event loops: the library and the trust store take a while. */
  public synchronized CompletableFuture<SslContext> context() {
    if (context == null || context.isCompletedExceptionally()) {
      context = CompletableFuture.supplyAsync(this::load);
    }
    return context;
  }

  private SslContext load() {
    SslContextBuilder builder =
        SslContextBuilder.forClient()
            .endpointIdentificationAlgorithm("HTTPS")
            .sessionCacheSize(SESSIONS);
    if (!authorities.isEmpty()) {
      builder.trustManager(authorities);
    }
    try {
      return builder.build();
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static SslHandler handler(SslContext context, Channel channel, String host, int port) {
    SslHandler handler = context.newHandler(channel.alloc(), host, port);
    handler.setHandshakeTimeoutMillis(0); // The request's deadline covers it.
    return handler;
  }

  /** The JDK's verdict on a certificate, in plain words where its own are not. */
  private static String distrust(String words) {
    if (words.contains("certification path")) {
      return "no trusted authority signed its certificate; name one with --cacert";
    }
    return words.startsWith("NotAfter: ")
        ? "its certificate has expired (" + words.substring("NotAfter: ".length()) + ")"
        : "its certificate is not valid (" + words + ")";
  }

  /** Says why a handshake failed. Only a broken connection is worth another attempt. */
  public static FetchFailure failure(String peer, Throwable error) {
    String failed = "TLS with " + peer + " failed: ";
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof NotSslRecordException) {
        return FetchFailures.lasting(
            Reason.TLS, failed + "it does not speak TLS on this port; try http://");
      }
      if (cause instanceof CertificateException) {
        return FetchFailures.lasting(Reason.TLS, failed + distrust(FetchFailures.words(cause)));
      }
    }
    String message = failed + FetchFailures.words(error);
    return error instanceof SSLException
        ? FetchFailures.lasting(Reason.TLS, message)
        : FetchFailures.passing(Reason.TLS, message);
  }
}
