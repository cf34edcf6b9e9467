package dev.weir.event;

import java.util.Locale;

/** How soon an event's pages get their turns, the most urgent first. Stored by name. */
public enum Priority {
  HIGH,
  NORMAL,
  LOW;

  /** The name that users write. */
  public String json() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return json();
  }
}
