package dev.weir.output.database.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** A PostgreSQL database, named by a JDBC URL. The password comes from PGPASSWORD. */
public final class PostgresUrl extends SqlDatabase {
  private static final Pattern ANY_DATABASE =
      Pattern.compile("(?i)\\s*(jdbc:|(postgres(ql)?|mysql|sqlite)[+\\w]*://)");
  private static final Pattern UNSAFE =
      Pattern.compile("SSL|GSS|(?i)channel binding|requireAuth|hostname .* verified");
  private static final Pattern USER = Pattern.compile("(?<=[?&])user=[^&:=]*(?=&|$)");
  private static final Pattern SECRET = Pattern.compile("(?i)@|(password|pwd)\\s*(=|%3d)");

  /** PostgreSQL cuts longer names without an error, so two of them could become one. */
  private static final int NAME_BYTES = 63;

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  /** The most digits that the type numeric takes before the point, and after it. */
  private static final int WHOLE_DIGITS = 131_072;

  private static final int FRACTION_DIGITS = 16_383;

  /** The table whose name is the statement's parameter. */
  private static final String TABLE =
      "to_regclass(quote_ident(current_schema()) || '.' || quote_ident(?))";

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
    return Path.of("postgresql-" + digest(url) + "." + table + ".weir");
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
   * Scans are off because old statistics could make each key's look-up read the whole table.
   */
  @Override
  public void begin(Connection connection) throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT set_config('lock_timeout', ?, true), set_config('enable_seqscan', 'off', true),"
                + " set_config('jit', 'off', true),"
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
                    + TABLE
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
    return "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped"
        .formatted(TABLE);
  }

  /** A plain index is rebuilt for any type. Views, triggers, constraints and the like are not. */
  @Override
  public String pinnedColumnsQuery() {
    return columnsQuery()
        + " AND EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass"
        + " AND refobjid = attrelid AND refobjsubid = attnum AND objid NOT IN ("
        + "SELECT indexrelid FROM pg_index WHERE indrelid = attrelid"
        + " AND indexprs IS NULL AND indpred IS NULL AND NOT EXISTS ("
        + "SELECT FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod WHERE c.oid = ANY (indclass)"
        + " AND NOT (opcdefault AND amname IN ('btree', 'hash')))))";
  }

  @Override
  public String sqlType(ColumnType type) {
    return switch (type) {
      case TEXT, ESCAPED -> "text";
      case NUMBER -> "numeric";
      case BOOLEAN -> "boolean";
      case JSON -> "jsonb";
    };
  }

  @Override
  public String columnName(String wanted) {
    if (wanted.getBytes(UTF_8).length <= NAME_BYTES) {
      return SYSTEM_COLUMNS.contains(wanted) ? wanted + "_" : wanted;
    }
    String end = "~" + digest(wanted);
    CharBuffer start = CharBuffer.wrap(wanted);
    UTF_8.newEncoder().encode(start, ByteBuffer.allocate(NAME_BYTES - end.length()), true);
    return wanted.substring(0, start.position()) + end;
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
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
  boolean holds(JsonNode value) {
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
  public String placeholder(ColumnType type) {
    return "CAST(? AS " + sqlType(type) + ")";
  }

  @Override
  public String explain(SQLException fault) {
    // The fault of a batch quotes its statement with all the values. The next one has the cause.
    SQLException cause = requireNonNullElse(fault.getNextException(), fault);
    String state = String.valueOf(cause.getSQLState());
    String message = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    if (state.equals("55P03")) {
      return "another program has locked the table";
    } else if (state.equals("53100")) {
      return "the server's disk is full";
    } else if (state.startsWith("08") && UNSAFE.matcher(message).find()) {
      return "the connection lacks the protection that was asked for (" + message + ")";
    } else if (state.startsWith("28") || state.equals("08004")) {
      return "the login was refused; check PGPASSWORD and the user (" + message + ")";
    }
    boolean down = state.startsWith("08") || state.startsWith("57P");
    return down ? "the server does not answer (" + message + ")" : message;
  }
}
