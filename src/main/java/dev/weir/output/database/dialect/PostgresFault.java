package dev.weir.output.database.dialect;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.sql.SQLException;
import java.util.regex.Pattern;

/**
 * What PostgreSQL or its driver has reported.
 *
 * @param state the SQLSTATE, whose first two characters are its class
 * @param cutOff whether the network ended the exchange
 */
record PostgresFault(String state, String message, boolean cutOff) {
  private static final Pattern UNSAFE =
      Pattern.compile("SSL|GSS|(?i)channel binding|requireAuth|hostname .* verified");

  /** PgBouncer gives all its errors one state, so only its words tell a refusal from an outage. */
  private static final Pattern POOLER_REFUSES =
      Pattern.compile("authentication failed|no such (user|database)|login rejected|not allowed");

  /**
   * A lack of disk, memory or connections; a lock, a deadlock or a cancelled statement; a standby
   * that is not promoted yet; and a session that the server ended for being idle.
   */
  private static final Pattern PASSING = Pattern.compile("53...|55P03|40...|57014|25006|25P03");

  /** Bad data, a constraint, a value too large for an index, or a trigger's exception. */
  private static final Pattern ABOUT_A_ROW = Pattern.compile("2[23]...|54000|P0001");

  static PostgresFault of(SQLException fault) {
    // The fault of a batch quotes its statement with all the values. The next one has the cause.
    SQLException cause = requireNonNullElse(fault.getNextException(), fault);
    boolean cutOff = false;
    for (Throwable each = cause; each != null; each = each.getCause()) {
      cutOff |=
          each instanceof EOFException
              || each instanceof SocketException
              || each instanceof InterruptedIOException;
    }
    return new PostgresFault(
        String.valueOf(cause.getSQLState()),
        String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
        cutOff);
  }

  SqlFault explain() {
    boolean connection = state.startsWith("08");
    if (state.equals("55P03")) {
      return new SqlFault(SqlFault.Kind.PASSING, "another program has locked the table");
    } else if (state.equals("53100")) {
      return new SqlFault(SqlFault.Kind.PASSING, "the server's disk is full");
    } else if (connection && !cutOff && UNSAFE.matcher(message).find()) {
      return told(SqlFault.Kind.LASTING, "the connection lacks the protection that was asked for");
    } else if (state.startsWith("28")
        || state.equals("08004")
        || (connection && POOLER_REFUSES.matcher(message).find())) {
      return told(SqlFault.Kind.LASTING, "the login was refused; check PGPASSWORD and the user");
    } else if (connection || state.startsWith("57P")) {
      return told(SqlFault.Kind.PASSING, "the server does not answer");
    } else if (state.equals("42501")) {
      return new SqlFault(SqlFault.Kind.DENIED, message);
    } else if (ABOUT_A_ROW.matcher(state).matches()) {
      return new SqlFault(SqlFault.Kind.ROW, message);
    }
    boolean passing = PASSING.matcher(state).matches();
    return new SqlFault(passing ? SqlFault.Kind.PASSING : SqlFault.Kind.LASTING, message);
  }

  private SqlFault told(SqlFault.Kind kind, String meaning) {
    return new SqlFault(kind, meaning + " (" + message + ")");
  }
}
