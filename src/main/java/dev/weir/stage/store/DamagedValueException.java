package dev.weir.stage.store;

/** Bytes that are not a value of Weir's, or a value with a part that cannot be used. */
public final class DamagedValueException extends RuntimeException {
  /** The cause may quote the value, which may hold secrets, so only its kind is kept. */
  DamagedValueException(Exception cause) {
    super("the stored record cannot be read (" + cause.getClass().getSimpleName() + ")");
  }
}
