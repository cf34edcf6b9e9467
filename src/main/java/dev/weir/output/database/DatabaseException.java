package dev.weir.output.database;

import dev.weir.output.database.dialect.SqlFault;
import java.sql.SQLException;

/** A database that takes no rows now, as when it is locked or down. All that it committed stays. */
public final class DatabaseException extends RuntimeException {
  private final SqlFault.Kind kind;
  private final String reason;

  DatabaseException(TableTarget target, String reason) {
    this(target, new SqlFault(SqlFault.Kind.LASTING, reason));
  }

  DatabaseException(TableTarget target, SQLException fault) {
    this(target, target.database().explain(fault));
  }

  private DatabaseException(TableTarget target, SqlFault fault) {
    super("cannot write to " + target.name() + ": " + fault.reason(), null, false, false);
    kind = fault.kind();
    reason = fault.reason();
  }

  /** Whether waiting may mend it, as for a server that restarts or for another program's lock. */
  public boolean mayPass() {
    return kind == SqlFault.Kind.PASSING;
  }

  SqlFault.Kind kind() {
    return kind;
  }

  String reason() {
    return reason;
  }
}
