package dev.weir.kafka.cluster;

import dev.weir.event.Flag;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Refuses the security settings that Kafka's client would meet with a hang, a crash or a leak. */
final class Security {
  private static final String PROTOCOL = "security.protocol";
  private static final String JAAS = "sasl.jaas.config";
  private static final int TIMEOUT_MILLIS = 2000;

  /** ApiVersions, version 0, which every broker answers before any login. */
  private static final byte[] GREETING = HexFormat.of().parseHex("0000000a00120000000000000000");

  private static final int TLS_ALERT = 0x1503;
  private static final int LARGEST_ANSWER = 1 << 20;

  private Security() {}

  static void check(String bootstrap, Map<String, String> settings) {
    if (!settings.containsKey(PROTOCOL)
        && settings.keySet().stream().anyMatch(key -> key.matches("(sasl|ssl)\\..*"))) {
      throw new SetupException(
          "%s has sasl or ssl settings but no security.protocol, so Kafka would ignore them; add security.protocol=SASL_SSL, SSL or SASL_PLAINTEXT"
              .formatted(Flag.KAFKA_CONFIG));
    }
    String protocol = settings.getOrDefault(PROTOCOL, "PLAINTEXT").toUpperCase(Locale.ROOT);
    String jaas = settings.get(JAAS);
    if (protocol.startsWith("SASL")) {
      checkMechanism(settings.get("sasl.mechanism"), jaas);
      checkLogin(jaas);
    }
    if (protocol.endsWith("PLAINTEXT")) {
      checkPlain(bootstrap.split(",", 2)[0].strip());
    }
  }

  /** Kafka's default is Kerberos, and it meets a name that it does not know with silent retries. */
  private static void checkMechanism(@Nullable String mechanism, @Nullable String jaas) {
    boolean wrong =
        mechanism == null
            ? jaas != null && jaas.strip().startsWith("org.apache.kafka.")
            : !mechanism.matches("[A-Z0-9_-]+");
    if (wrong) {
      throw new SetupException(
          "%s needs a sasl.mechanism, in capitals and without quotes, such as PLAIN or SCRAM-SHA-512"
              .formatted(Flag.KAFKA_CONFIG));
    }
  }

  private static void checkLogin(@Nullable String jaas) {
    if (jaas == null) {
      if (System.getProperty("java.security.auth.login.config") == null) {
        throw new SetupException(Flag.KAFKA_CONFIG + " asks for SASL, but has no " + JAAS);
      }
      return;
    }
    try {
      JaasContext.loadClientContext(Map.of(JAAS, new Password(jaas)));
    } catch (IllegalArgumentException | KafkaException e) {
      // Kafka's message quotes the word that it stumbled on, which may be part of the password.
      throw new SetupException(
          "sasl.jaas.config in %s cannot be read; write it on one line, as: MODULE required username=\"NAME\" password=\"SECRET\";"
              .formatted(Flag.KAFKA_CONFIG));
    }
  }

  /**
   * Kafka's client takes the first four bytes of any answer for a length, and allocates that much:
   * 352 MB for a TLS alert, and 1.2 GB for an HTTP error.
   */
  private static void checkPlain(String address) {
    int length;
    try (Socket socket = new Socket()) {
      connect(socket, address);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(GREETING);
      length = new DataInputStream(socket.getInputStream()).readInt();
    } catch (IOException | IllegalArgumentException e) {
      // Kafka's client reports a bad address, and waits for a broker that is down.
      return;
    }
    if (length >>> 16 == TLS_ALERT) {
      throw new SetupException(
          "Kafka at %s expects TLS; set security.protocol=SSL or SASL_SSL in %s"
              .formatted(address, Flag.KAFKA_CONFIG));
    }
    if (Integer.compareUnsigned(length, LARGEST_ANSWER) > 0) {
      throw new SetupException(
          "the server at " + address + " is not Kafka; check " + Flag.BOOTSTRAP);
    }
  }

  /** Throws an {@link IllegalArgumentException} unless the address is a host and a port. */
  static void connect(Socket socket, String address) throws IOException {
    int port = Objects.requireNonNullElse(Utils.getPort(address.strip()), -1);
    socket.connect(new InetSocketAddress(Utils.getHost(address.strip()), port), TIMEOUT_MILLIS);
  }
}
