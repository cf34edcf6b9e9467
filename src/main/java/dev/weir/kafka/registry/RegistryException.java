package dev.weir.kafka.registry;

import java.util.regex.Pattern;

/** A schema has got no id. The message is one line for the operator, and holds no secret. */
public final class RegistryException extends RuntimeException {
  /** Who or what can mend it. */
  public enum Kind {
    /** The registry is down or busy, or something else has answered. Try again later. */
    UNAVAILABLE,
    /** The login, the user's rights or TLS. */
    DENIED,
    /** The schema is invalid, or does not fit the subject's earlier ones. Change the recipe. */
    REFUSED
  }

  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

  private final Kind kind;

  RegistryException(Kind kind, String message) {
    super(UNPRINTABLE.matcher(message).replaceAll(" "), null, false, false);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
