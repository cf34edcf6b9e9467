package dev.weir.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Flag;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads where the registry is and how to log in: from the environment, the URL, and the keys that
 * Confluent's clients take in a Kafka properties file, in that order. A bad setting is an {@link
 * IllegalArgumentException}, which never quotes the setting.
 */
final class RegistrySettings {
  static final String LOGIN_VARIABLE = "WEIR_SCHEMA_REGISTRY_LOGIN";
  static final String TOKEN_VARIABLE = "WEIR_SCHEMA_REGISTRY_TOKEN";

  private static final String PREFIX = "schema.registry.";
  static final String URL = PREFIX + "url";
  private static final String USER_INFO = "basic.auth.user.info";
  private static final String TOKEN = "bearer.auth.token";
  private static final Set<String> KNOWN_SOURCES = Set.of("URL", "USER_INFO", "STATIC_TOKEN");

  private final Map<String, String> config = new HashMap<>();
  private final Map<String, String> environment;

  RegistrySettings(Map<String, String> kafkaConfig, Map<String, String> environment) {
    this.environment = environment;
    try {
      // Fills in ${file:…} and the like, as Kafka's clients do if the file has config.providers.
      new AbstractConfig(new ConfigDef(), kafkaConfig, false)
          .originals()
          .forEach((key, value) -> config.put(key, value.toString()));
    } catch (KafkaException e) {
      throw new IllegalArgumentException(
          "the config.providers in " + Flag.KAFKA_CONFIG + " cannot be used", e);
    }
  }

  /** A server for each URL of the option, or else of the file. Commas part the URLs. */
  List<RegistryServer> servers(@Nullable String option, Duration timeout) {
    String urls = Objects.requireNonNullElse(option, config.getOrDefault(URL, ""));
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER);
    SSLContext tls = tls();
    HttpClient http = (tls == null ? builder : builder.sslContext(tls)).build();
    List<RegistryServer> servers = new ArrayList<>();
    for (String text : urls.split(",", -1)) {
      URI url = url(text.strip(), option == null ? inFile(URL) : Flag.SCHEMA_REGISTRY);
      String port = url.getPort() < 0 ? "" : ":" + url.getPort();
      String path = url.getRawPath().replaceAll("/+$", "");
      String base = url.getScheme() + "://" + url.getHost() + port + path;
      servers.add(new RegistryServer(http, base, login(url), timeout));
    }
    return servers;
  }

  private static URI url(String text, String source) {
    try {
      URI url = new URI(text);
      // An @ in the path is the end of a password with a slash, whose start was read as the host.
      if (text.matches("https?://[^/?#]+(/[^?#@]*)?")
          && url.getHost() != null
          && url.getPort() <= 0xFFFF) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Its message quotes the URL, which may hold a password.
    }
    throw new IllegalArgumentException(
        "%s needs a URL such as https://registry.example.org:8081; set a login in %s"
            .formatted(source, LOGIN_VARIABLE));
  }

  private RegistryServer.Login login(URI url) {
    RegistryServer.Login login =
        either(
            environment.get(LOGIN_VARIABLE),
            LOGIN_VARIABLE,
            environment.get(TOKEN_VARIABLE),
            TOKEN_VARIABLE);
    if (login == null && url.getUserInfo() != null) {
      login = basic(url.getUserInfo(), "the registry's URL");
    }
    if (login == null) {
      login = either(setting(USER_INFO), inFile(USER_INFO), setting(TOKEN), inFile(TOKEN));
    }
    if (login != null) {
      return login;
    }
    // No reason to stop a service that may never need the registry.
    String advice = "set %s or %s".formatted(LOGIN_VARIABLE, TOKEN_VARIABLE);
    for (String key : List.of("basic.auth.credentials.source", "bearer.auth.credentials.source")) {
      String source = setting(key);
      if (source != null && !KNOWN_SOURCES.contains(source.strip())) {
        advice += ", since Weir does not support the " + inFile(key);
      }
    }
    return new RegistryServer.Login(null, List.of(), advice);
  }

  /** Values are stripped, since a secret that was made from a file often ends in a line break. */
  private static RegistryServer.@Nullable Login either(
      @Nullable String userInfo, String userSource, @Nullable String token, String tokenSource) {
    String user = Objects.requireNonNullElse(userInfo, "").strip();
    String bearer = Objects.requireNonNullElse(token, "").strip();
    if (bearer.isEmpty()) {
      return user.isEmpty() ? null : basic(user, userSource);
    } else if (!user.isEmpty()) {
      throw new IllegalArgumentException(
          "set only one of %s and %s".formatted(userSource, tokenSource));
    } else if (!bearer.matches("[!-~]+")) {
      throw new IllegalArgumentException(tokenSource + " needs a token in ASCII, with no spaces");
    }
    return new RegistryServer.Login("Bearer " + bearer, List.of(bearer), "check " + tokenSource);
  }

  private static RegistryServer.Login basic(String userInfo, String source) {
    int colon = userInfo.indexOf(':');
    if (colon < 0) {
      throw new IllegalArgumentException(source + " needs the login as USER:PASSWORD");
    }
    String encoded = Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
    String password = userInfo.substring(colon + 1);
    return new RegistryServer.Login(
        "Basic " + encoded,
        List.of(encoded, password.isEmpty() ? userInfo : password),
        "check " + source);
  }

  /** Confluent's clients take these keys with and without the prefix. */
  private @Nullable String setting(String key) {
    return config.getOrDefault(PREFIX + key, config.get(key));
  }

  /** Kafka's own code reads the stores, so each of its forms works. Null for Java's defaults. */
  private @Nullable SSLContext tls() {
    Map<String, String> ssl = new HashMap<>();
    config.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX + "ssl.")) {
            ssl.put(key.substring(PREFIX.length()), value);
          }
        });
    if (ssl.isEmpty()) {
      return null;
    }
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      factory.configure(new ConfigDef().withClientSslSupport().parse(ssl));
      return factory.sslContext();
    } catch (KafkaException e) {
      Throwable fault = e.getCause() instanceof KafkaException cause ? cause : e;
      throw new IllegalArgumentException(
          inFile(PREFIX + "ssl settings") + " cannot be used: " + fault.getMessage(), e);
    }
  }

  private static String inFile(String key) {
    return key + " in " + Flag.KAFKA_CONFIG;
  }
}
