package dev.weir.output.database.dialect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** A PostgreSQL database, named by a JDBC URL. The password comes from PGPASSWORD. */
public final class PostgresUrl extends SqlDatabase {
  private static final Pattern ANY_DATABASE =
      Pattern.compile("(?i)\\s*(jdbc:|(postgres(ql)?|mysql|sqlite)[+\\w]*://)");
  private static final Pattern USER = Pattern.compile("(?<=[?&])user=[^&:=]*(?=&|$)");
  private static final Pattern SECRET = Pattern.compile("(?i)@|(password|pwd)\\s*(=|%3d)");

  /** The most digits that the type numeric takes before the point, and after it. */
  private static final int WHOLE_DIGITS = 131_072;

  private static final int FRACTION_DIGITS = 16_383;

  private final String url;
  private final PostgresSettings settings;

  /** No refusal repeats the URL, since a password may be anywhere in it. */
  public PostgresUrl(String url) {
    if (SECRET.matcher(USER.matcher(url).replaceAll("")).find()) {
      throw new InputException(
          "--output must not hold a password, which other users of this machine could see; set"
              + " PGPASSWORD, and name the user as in jdbc:postgresql://HOST/DATABASE?user=NAME");
    }
    settings = PostgresSettings.of(url, System.getenv());
    this.url = url;
  }

  /** Whether the text is meant as the URL of a database, of any kind, and not as a file's name. */
  public static boolean isMeant(String output) {
    return ANY_DATABASE.matcher(output).lookingAt();
  }

  @Override
  public String name() {
    return url.split("\\?", 2)[0];
  }

  /** There is no file to put it beside, so it goes into the working folder. */
  @Override
  public Path stateFolder(String table) {
    return Path.of("postgresql-" + PostgresColumns.digest(url) + "." + table + ".weir");
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection =
        requireNonNull(new Driver().connect(settings.url(), settings.defaults()));
    try {
      String encoding = connection.unwrap(PGConnection.class).getParameterStatus("server_encoding");
      if (!"UTF8".equals(encoding)) {
        throw new SQLException("its encoding is " + encoding + ", and pages need UTF8");
      }
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /**
   * Each setting ends with the transaction, since a pooler then lends the connection to others.
   * Scans are off because old statistics could make each key's look-up read the whole table. A
   * transaction whose connection has silently died must end, or its lock would keep the next out.
   */
  @Override
  public void begin(Connection connection) throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT set_config('lock_timeout', ?, true), set_config('enable_seqscan', 'off', true),"
                + " set_config('jit', 'off', true),"
                + " set_config('idle_in_transaction_session_timeout', '2min', true),"
                + " set_config('search_path', coalesce(?, current_setting('search_path')), true)")) {
      statement.setString(1, Long.toString(LOCK_WAIT.toMillis()));
      statement.setString(2, settings.searchPath());
      statement.execute();
    }
  }

  /** A published table takes no UPDATE or DELETE unless its subscribers can tell its rows apart. */
  @Override
  public void allowChanges(Connection connection, String table) throws SQLException {
    try (PreparedStatement query =
            connection.prepareStatement(
                "SELECT FROM pg_class WHERE oid = "
                    + PostgresColumns.TABLE
                    + " AND relreplident = 'd' AND pg_has_role(relowner, 'USAGE')"
                    + " AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)"
                    + " AND EXISTS (SELECT FROM pg_publication WHERE pubupdate OR pubdelete)");
        Statement change = connection.createStatement()) {
      query.setString(1, table);
      try (ResultSet unidentified = query.executeQuery()) {
        if (unidentified.next()) {
          change.execute("ALTER TABLE " + quote(table) + " REPLICA IDENTITY FULL");
        }
      }
    }
  }

  @Override
  public String columnsQuery() {
    return PostgresColumns.QUERY;
  }

  @Override
  public String tableQuery() {
    return "SELECT EXISTS (SELECT FROM pg_constraint WHERE conrelid = pg_class.oid AND conname = '%s') FROM pg_class WHERE oid = %s AND relkind IN ('r', 'p')"
        .formatted(MARK, PostgresColumns.TABLE);
  }

  @Override
  public boolean isPinned(Connection connection, String table, String column) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(PostgresColumns.PINNED_QUERY)) {
      query.setString(1, table);
      query.setString(2, column);
      try (ResultSet pinned = query.executeQuery()) {
        return pinned.next();
      }
    }
  }

  @Override
  public List<String> retype(String quotedColumn, String sqlType) {
    return List.of("ALTER " + quotedColumn + " TYPE " + sqlType + " USING NULL");
  }

  @Override
  public String sqlType(ColumnType type) {
    return PostgresColumns.sqlType(type);
  }

  @Override
  public @Nullable Capacity capacity(String baseType) {
    return PostgresColumns.capacity(baseType);
  }

  @Override
  public void checkAtOnce(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET CONSTRAINTS ALL IMMEDIATE");
    }
  }

  @Override
  public String columnName(String wanted) {
    return PostgresColumns.name(wanted);
  }

  @Override
  public String rowAddress(Set<String> columns) {
    return "ctid";
  }

  /** The usual kind of index refuses a value of over 2,700 bytes, and a URL can be longer. */
  @Override
  public String indexOn(String column) {
    return "USING hash (" + column + ")";
  }

  @Override
  public boolean holds(JsonNode value) {
    return everyLeaf(value, PostgresUrl::holdsLeaf);
  }

  private static boolean holdsLeaf(JsonNode leaf) {
    if (leaf.isNumber()) {
      BigDecimal number = leaf.decimalValue();
      return number.scale() <= FRACTION_DIGITS
          && (long) number.precision() - number.scale() <= WHOLE_DIGITS;
    }
    return leaf.asText().indexOf('\0') < 0 && isUnicode(leaf.asText());
  }

  @Override
  public String placeholder(String sqlType) {
    return "CAST(? AS " + sqlType + ")";
  }

  @Override
  public SqlFault explain(SQLException fault) {
    return PostgresFault.of(fault).explain();
  }
}
