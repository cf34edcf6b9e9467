package dev.weir.app.jobs;

/** Says that a well-formed request cannot be met. */
public final class Refusal extends RuntimeException {
  private final Kind kind;

  /** Why not. */
  public enum Kind {
    /** Kafka has deleted what was asked for. */
    GONE,
    /** Its idempotency key came with another request before. */
    KEY_REUSED,
    /** Another request with its idempotency key is under way. */
    KEY_IN_USE,
    /** It may be met later. */
    NOT_NOW
  }

  public Refusal(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
