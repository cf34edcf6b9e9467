package dev.weir.kafka.registry;

import static dev.weir.kafka.registry.RegistryException.Kind.DENIED;
import static dev.weir.kafka.registry.SchemaRegistryTest.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.kafka.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistrySettingsTest {
  private static final String SCHEMA = SchemaRegistryTest.schema("'text'");
  private static final String LOGIN = "WEIR_SCHEMA_REGISTRY_LOGIN";
  private static final String BASIC =
      "Basic " + Base64.getEncoder().encodeToString("ann:hunter2/+ é".getBytes(UTF_8));

  @AutoClose private final TestRegistry server = new TestRegistry();

  @Test
  void aLoginAloneNamesNoRegistry() {
    assertThat(SchemaRegistry.of(null, Map.of("schema.registry.url", ""), Map.of(LOGIN, "a:b")))
        .isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "schema.registry."})
  void takesConfluentsKeys(String prefix) {
    String url = "schema.registry.url";
    server.require(BASIC);
    logIn(
        null,
        Map.of(url, server.url(), prefix + "basic.auth.user.info", "ann:hunter2/+ é"),
        Map.of());
    server.require("Bearer abc");
    logIn(null, Map.of(url, server.url(), prefix + "bearer.auth.token", "abc"), Map.of());
  }

  @Test
  void theEnvironmentWinsOverTheUrlAndThatOverTheFile() {
    Map<String, String> file = Map.of("basic.auth.user.info", "old:old");
    String url = server.url().replace("//", "//ann:hunter2%2F+%20%C3%A9@");
    server.require(BASIC);
    logIn(url, file, Map.of(LOGIN, ""));
    logIn(server.url(), file, Map.of(LOGIN, "ann:hunter2/+ é\n"));
    server.require("Bearer abc");
    logIn(url, file, Map.of("WEIR_SCHEMA_REGISTRY_TOKEN", "abc\n"));

    SchemaRegistry refused = SchemaRegistry.of(url, file, Map.of());
    assertThat(refused).hasToString(server.url());
    assertFails(DENIED, () -> refused.register("shop", SCHEMA)).doesNotContain("hunter2");
  }

  @Test
  void takesASecretFromAConfigProvider(@TempDir Path folder) throws IOException {
    Path secrets = Files.writeString(folder.resolve("secrets"), "token=abc");
    server.require("Bearer abc");

    logIn(
        server.url(),
        Map.of(
            "config.providers", "file",
            "config.providers.file.class",
                "org.apache.kafka.common.config.provider.FileConfigProvider",
            "bearer.auth.token", "${file:" + secrets + ":token}"),
        Map.of());
  }

  @Test
  void namesAKindOfLoginThatItLacks() {
    server.require("Bearer abc");
    Map<String, String> file = Map.of("bearer.auth.credentials.source", "OAUTHBEARER");

    assertFails(DENIED, () -> logIn(server.url(), file, Map.of()))
        .contains("needs a login", "does not support the bearer.auth.credentials.source");
  }

  @ParameterizedTest
  @CsvSource({
    "schema.registry.url, registry.test:8081",
    "schema.registry.url, ftp://ann:hunter2@registry.test",
    "schema.registry.url, https://ann:hunter2 @registry.test",
    "schema.registry.url, https://hunter2:12/34@registry.test",
    "schema.registry.url, 'https://hunter2:12,34@registry.test'",
    "schema.registry.url, https://registry.test/?key=hunter2",
    "schema.registry.url, https://hunter2@registry.test",
    "basic.auth.user.info, hunter2",
    "bearer.auth.token, Bearer hunter2",
    "schema.registry.ssl.truststore.location, /no/such/file",
    "schema.registry.ssl.keystore.key, hunter2"
  })
  void refusesABadSettingWithoutQuotingIt(String key, String value) {
    String url = key.endsWith(".url") ? null : server.url();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> SchemaRegistry.of(url, Map.of(key, value), Map.of()))
        .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain("hunter2"));
  }

  @Test
  void kafkasClientsGetNoneOfTheKeys() {
    Map<String, String> file =
        Map.of(
            "schema.registry.url", "https://ann:hunter2@registry.test",
            "schema.registry.ssl.key.password", "hunter2",
            "basic.auth.user.info", "ann:hunter2",
            "bearer.auth.token", "hunter2",
            "linger.ms", "7");

    assertThat(new Cluster("kafka.test:9092", file).with(Map.of()).toString())
        .contains("linger.ms=7")
        .doesNotContain("hunter2");
  }

  private static void logIn(String url, Map<String, String> file, Map<String, String> environment) {
    assertThat(SchemaRegistry.of(url, file, environment).register("shop", SCHEMA)).isEqualTo(1);
  }
}
