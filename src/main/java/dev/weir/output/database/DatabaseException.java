package dev.weir.output.database;

import java.sql.SQLException;

/** A database that takes no rows now, as when it is locked or down. All that it committed stays. */
public final class DatabaseException extends RuntimeException {
  DatabaseException(TableTarget target, String reason) {
    super("cannot write to " + target.name() + ": " + reason, null, false, false);
  }

  DatabaseException(TableTarget target, SQLException fault) {
    this(target, target.database().explain(fault));
  }
}
