package dev.weir.fetch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** A certificate authority made up for one test run. */
public final class Authority {
  private static final HeldCertificate ROOT =
      new HeldCertificate.Builder().certificateAuthority(0).build();

  private Authority() {}

  public static Path pem(Path folder) throws IOException {
    return Files.writeString(
        folder.resolve("ca.pem"), "# A comment, as bundles have\n" + ROOT.certificatePem());
  }

  public static HeldCertificate.Builder certificate(String host) {
    return new HeldCertificate.Builder().addSubjectAlternativeName(host).signedBy(ROOT);
  }

  public static RawServer server(HeldCertificate.Builder certificate, RawServer.Handler handler)
      throws IOException {
    SSLContext tls =
        new HandshakeCertificates.Builder()
            .heldCertificate(certificate.build())
            .build()
            .sslContext();
    return new RawServer("127.0.0.1", tls, handler);
  }
}
