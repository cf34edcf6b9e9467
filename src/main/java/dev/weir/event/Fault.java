package dev.weir.event;

/** An expected way to fail, with a message written for the user. It has no stack trace. */
public final class Fault extends RuntimeException {
  private final Reason reason;

  public Fault(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  /** A mistake in an event or a query, at a place such as {@code extract.fields.price.css}. */
  public static Fault invalid(String place, String message) {
    return new Fault(Reason.INVALID_EVENT, place.isEmpty() ? message : place + ": " + message);
  }

  public static Fault cancelled() {
    return new Fault(Reason.CANCELLED, "the event was cancelled");
  }

  public Reason reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
