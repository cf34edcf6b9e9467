package dev.weir.output.database.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.input.InputException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/**
 * What the JDBC driver is given for a URL. The driver ignores libpq's environment variables and any
 * parameter that it does not know, and would then connect with less protection than the user has
 * asked for. So each such setting is translated or refused here.
 *
 * @param url holds all that the user has chosen, apart from the login's variables and the schema
 * @param defaults count only where the URL is silent
 * @param searchPath the URL's {@code currentSchema}. A pooler refuses or ignores that as a setting
 *     of the connection, so each transaction sets it
 */
record PostgresSettings(String url, Properties defaults, @Nullable String searchPath) {
  /** A setting of libpq's: its variable, its name in a URL, and the driver's name for it if any. */
  private record Setting(String variable, String name, @Nullable String driverName) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting("PGSSLMODE", "sslmode", "sslmode"),
          new Setting("PGSSLROOTCERT", "sslrootcert", "sslrootcert"),
          new Setting("PGSSLCERT", "sslcert", "sslcert"),
          new Setting("PGSSLKEY", "sslkey", "sslkey"),
          new Setting("PGSSLNEGOTIATION", "sslnegotiation", "sslNegotiation"),
          new Setting("PGCHANNELBINDING", "channel_binding", "channelBinding"),
          new Setting("PGREQUIREAUTH", "require_auth", "requireAuth"),
          new Setting("PGGSSENCMODE", "gssencmode", "gssEncMode"),
          new Setting("PGKRBSRVNAME", "krbsrvname", "kerberosServerName"),
          new Setting("PGREQUIRESSL", "requiressl", null),
          new Setting("PGSSLCERTMODE", "sslcertmode", null),
          new Setting("PGSSLCRL", "sslcrl", null),
          new Setting("PGSSLCRLDIR", "sslcrldir", null),
          new Setting("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version", null));

  private static final Pattern ABOUT_SECURITY = Pattern.compile("(?i)ssl|tls|gss|auth|channel");
  private static final Pattern SCHEMA = Pattern.compile("(?<=[?&])currentSchema=[^&]*&?");

  /**
   * As in libpq, the URL wins over the service file, and that over the environment.
   *
   * @throws InputException if the URL is not valid, or asks for what the driver cannot do
   */
  static PostgresSettings of(String url, Map<String, String> environment) {
    Properties given = Driver.parseURL(url, null);
    if (given == null) {
      throw new InputException(
          "--output takes a database as FILE.db or as"
              + " jdbc:postgresql://HOST:PORT/DATABASE?user=NAME");
    }
    String service = environment.getOrDefault("PGSERVICE", "");
    String full = url;
    if (!service.isEmpty() && !url.matches(".*[?&]service=.*")) {
      full = with(url, Map.of("service", service));
      given = Driver.parseURL(full, null);
      if (given == null) {
        throw new InputException("PGSERVICE names no service of ~/.pg_service.conf");
      }
    }
    refuseUnknown(given);
    return new PostgresSettings(
        with(SCHEMA.matcher(full).replaceAll(""), security(given, environment)),
        defaults(environment),
        given.getProperty("currentSchema"));
  }

  private static void refuseUnknown(Properties given) {
    for (String name : given.stringPropertyNames()) {
      if (ABOUT_SECURITY.matcher(name).find()
          && PGProperty.forName(name) == null
          && SETTINGS.stream().noneMatch(setting -> setting.name().equals(name))) {
        throw new InputException(
            "--output has the parameter %s, which the PostgreSQL driver would ignore; check its spelling"
                .formatted(name));
      }
    }
  }

  /** The settings that protect the connection, by the driver's names. */
  private static Map<String, String> security(Properties given, Map<String, String> environment) {
    Map<String, String> asked = new HashMap<>();
    for (Setting setting : SETTINGS) {
      String value =
          given.getProperty(setting.name(), environment.getOrDefault(setting.variable(), ""));
      value = setting.driverName() == null ? value : given.getProperty(setting.driverName(), value);
      if (!value.isEmpty()) {
        asked.put(setting.name(), value);
      }
    }
    Map<String, String> chosen = new TreeMap<>();
    String mode = sslMode(given, asked);
    asked.put("sslmode", mode);
    if (asked.remove("sslrootcert", "system")) {
      chosen.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    if (asked.remove("sslcertmode", "disable")) {
      asked.put("sslcert", "");
    }
    // These ask for nothing beyond what the driver does anyway.
    asked.remove("requiressl");
    asked.remove("sslcertmode", "allow");
    asked.values().removeIf(value -> value.matches("(?i)TLSv1(\\.[12])?"));
    for (Setting setting : SETTINGS) {
      String value = asked.get(setting.name());
      if (value != null && setting.driverName() != null) {
        chosen.put(setting.driverName(), value);
      } else if (value != null && !mode.equals("disable")) {
        throw new InputException(
            "the PostgreSQL driver cannot enforce %s (%s); remove that to connect without it"
                .formatted(setting.variable(), setting.name()));
      }
    }
    return chosen;
  }

  /** Follows libpq, where a root certificate makes {@code require} check the server's. */
  private static String sslMode(Properties given, Map<String, String> asked) {
    String root =
        asked.getOrDefault(
            "sslrootcert", System.getProperty("user.home") + "/.postgresql/root.crt");
    boolean system = root.equals("system");
    String usual = "1".equals(asked.get("requiressl")) ? "require" : "prefer";
    String mode = asked.getOrDefault("sslmode", system ? "verify-full" : usual);
    if (!given.containsKey("sslmode") && given.getProperty("ssl", "false").matches("(?i)(true)?")) {
      return "verify-full"; // The driver's own meaning of ssl=true.
    } else if (system && !mode.equals("verify-full")) {
      throw new InputException("PGSSLROOTCERT=system needs the sslmode verify-full");
    }
    return mode.equals("require") && Files.exists(Path.of(root)) ? "verify-ca" : mode;
  }

  /** Of two values for one parameter, the driver takes the last. */
  private static String with(String url, Map<String, String> parameters) {
    StringBuilder longer = new StringBuilder(url);
    parameters.forEach(
        (name, value) ->
            longer
                .append(longer.indexOf("?") < 0 ? '?' : '&')
                .append(name + "=" + URLEncoder.encode(value, UTF_8)));
    return longer.toString();
  }

  private static Properties defaults(Map<String, String> environment) {
    Properties defaults = new Properties();
    defaults.compute("user", (name, absent) -> environment.get("PGUSER"));
    defaults.compute("password", (name, absent) -> environment.get("PGPASSWORD"));
    defaults.put("ApplicationName", "weir");
    defaults.put("loginTimeout", "15");
    defaults.put("socketTimeout", "300");
    defaults.put("tcpKeepAlive", "true");
    defaults.put("reWriteBatchedInserts", "true");
    defaults.put("logServerErrorDetail", "false");
    // Behind a pooler, a named statement would stay on a connection that others use next.
    defaults.put("prepareThreshold", "0");
    // The driver then names the application as it connects, and needs no SET for that.
    defaults.put("assumeMinServerVersion", "10");
    return defaults;
  }
}
