package dev.weir.output.database.dialect;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.Driver;

class PostgresSettingsTest {
  /** What the driver makes of the URL's parameters and these variables. */
  private static Properties settings(String parameters, String variables) {
    PostgresSettings settings =
        PostgresSettings.of(
            "jdbc:postgresql://db.test/shop?" + parameters,
            Stream.of(variables.split(" "))
                .map(variable -> variable.split("=", 2))
                .collect(toMap(parts -> parts[0], parts -> parts[1])));
    return Driver.parseURL(settings.url(), settings.defaults());
  }

  @ParameterizedTest
  @CsvSource({
    "user=a, PGSSLMODE=verify-full, sslmode, verify-full",
    "sslmode=verify-ca, PGSSLMODE=disable, sslmode, verify-ca",
    "ssl=true, PGSSLMODE=disable, sslmode, verify-full",
    "user=a, PGSSLMODE=require PGSSLROOTCERT=pom.xml, sslmode, verify-ca",
    "user=a, PGREQUIRESSL=1 PGSSLROOTCERT=absent, sslmode, require",
    "user=a, PGSSLROOTCERT=/a&b+c.crt, sslrootcert, /a&b+c.crt",
    "user=a, PGSSLROOTCERT=system, sslmode, verify-full",
    "user=a, PGCHANNELBINDING=require, channelBinding, require",
    "channel_binding=require, PGCHANNELBINDING=disable, channelBinding, require",
    "user=a, PGREQUIREAUTH=scram-sha-256, requireAuth, scram-sha-256",
    "user=a, PGGSSENCMODE=require, gssEncMode, require",
    "user=a, PGSSLMINPROTOCOLVERSION=TLSv1.2 PGSSLMODE=, sslmode, prefer",
    "currentSchema=s&user=a, PGUSER=b, user, a",
    "user=a&currentSchema=s, PGUSER=b, currentSchema,"
  })
  void libpqsSettingsReachTheDriver(String url, String variables, String name, String value) {
    assertThat(settings(url, variables).getProperty(name)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({
    "user=a, PGSSLCRL=revoked.pem, PGSSLCRL",
    "user=a, PGSSLMINPROTOCOLVERSION=TLSv1.3, PGSSLMINPROTOCOLVERSION",
    "user=a, PGSSLCERTMODE=require, PGSSLCERTMODE",
    "user=a, PGSSLROOTCERT=system PGSSLMODE=require, verify-full",
    "user=a, PGSERVICE=absent, PGSERVICE",
    "sslMode=verify-full, PGUSER=a, sslMode"
  })
  void whatTheDriverWouldIgnoreIsRefused(String url, String variables, String named) {
    assertThatThrownBy(() -> settings(url, variables)).hasMessageContaining(named);
  }
}
