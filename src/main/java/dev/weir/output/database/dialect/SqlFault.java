package dev.weir.output.database.dialect;

/**
 * Why a statement or a connection has failed.
 *
 * @param reason one line for the user
 */
public record SqlFault(Kind kind, String reason) {
  /** What can mend a fault. */
  public enum Kind {
    /** Waiting may, as for a server that restarts or for another program's lock. */
    PASSING,
    /** Leaving out a row: the table refuses one of those that it was given. */
    ROW,
    /** A grant: the role lacks a right. */
    DENIED,
    /** Only some other act of the user's. */
    LASTING
  }
}
