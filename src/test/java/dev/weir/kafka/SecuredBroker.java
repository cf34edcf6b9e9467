package dev.weir.kafka;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.tls.HeldCertificate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.awaitility.Awaitility;

/** A broker that speaks only SASL_SSL, and whose authorizer refuses all that is not granted. */
final class SecuredBroker implements AutoCloseable {
  static final String PASSWORD = "hunter2";
  static final String MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required";

  private final EmbeddedBroker broker;
  private final Path trusted;
  private final Admin admin;

  SecuredBroker(Path folder, String... users) throws IOException {
    HeldCertificate certificate = certificate();
    trusted = Files.writeString(folder.resolve("ca.pem"), certificate.certificatePem());
    StringBuilder accounts = new StringBuilder(" user_admin=\"" + PASSWORD + "\"");
    for (String user : users) {
      accounts.append(" user_%s=\"%s\"".formatted(user, PASSWORD));
    }
    Map<String, String> config = new HashMap<>();
    // The embedded broker's listener is named PLAINTEXT, whatever it speaks.
    config.put("listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT");
    config.put("inter.broker.listener.name", "PLAINTEXT");
    config.put("sasl.enabled.mechanisms", "PLAIN");
    config.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    config.put(
        "listener.name.plaintext.plain.sasl.jaas.config",
        login("admin", PASSWORD).replace(";", accounts + ";"));
    config.put("ssl.keystore.type", "PEM");
    config.put("ssl.keystore.key", certificate.privateKeyPkcs8Pem());
    config.put("ssl.keystore.certificate.chain", certificate.certificatePem());
    config.put("ssl.truststore.type", "PEM");
    config.put("ssl.truststore.location", trusted.toString());
    config.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    config.put("super.users", "User:admin;User:ANONYMOUS");
    broker = new EmbeddedBroker(folder.resolve("broker"), 0, config);
    admin = as("admin").admin();
  }

  static HeldCertificate certificate() {
    return new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
  }

  static String login(String user, String password) {
    return "%s username=\"%s\" password=\"%s\";".formatted(MODULE, user, password);
  }

  Cluster as(String user) {
    Map<String, String> settings = new HashMap<>(broker.cluster().settings());
    settings.put("security.protocol", "SASL_SSL");
    settings.put("sasl.mechanism", "PLAIN");
    settings.put("sasl.jaas.config", login(user, PASSWORD));
    settings.put("ssl.truststore.type", "PEM");
    settings.put("ssl.truststore.location", trusted.toString());
    return new Cluster(broker.cluster().bootstrap(), settings);
  }

  /** Each right reads "TYPE NAME OPERATION…", where a name that ends in * is a prefix. */
  void grant(String user, List<String> rights) {
    List<AclBinding> bindings = new ArrayList<>();
    for (String right : rights) {
      List<String> words = List.of(right.split(" "));
      String name = words.get(1);
      ResourcePattern pattern =
          new ResourcePattern(
              ResourceType.valueOf(words.get(0)),
              name.replace("*", ""),
              name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL);
      for (String operation : words.subList(2, words.size())) {
        bindings.add(
            new AclBinding(
                pattern,
                new AccessControlEntry(
                    "User:" + user,
                    "*",
                    AclOperation.valueOf(operation),
                    AclPermissionType.ALLOW)));
      }
    }
    await(admin.createAcls(bindings).all());
    Awaitility.await()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> await(admin.describeAcls(AclBindingFilter.ANY).values()).containsAll(bindings));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    broker.close();
  }
}
