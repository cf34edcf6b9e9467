package dev.weir.stage.store;

/**
 * Kafka or a local store has failed. That is no fault of the record at hand, so the stage must not
 * fail a job for it: the transaction is undone, and the record comes again.
 */
public final class StorageException extends RuntimeException {
  public StorageException(RuntimeException cause) {
    super(cause);
  }
}
