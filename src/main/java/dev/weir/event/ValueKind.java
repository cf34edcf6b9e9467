package dev.weir.event;

/**
 * The kind of value that a key of an event or a query holds. It decides how secrets are removed
 * before the event is shown in a failure.
 */
public enum ValueKind {
  /** Nothing secret. It is shown as it is. */
  PLAIN,
  URL,
  REQUEST,
  /** Values for a form, any of which may be a password. */
  FORM_VALUES,
  /** The settings of {@code render}, whose actions may fill in a password. */
  ACTIONS,
  QUERY,
  /** An object with a query under each name. */
  NAMED_QUERIES,
  /** An object with an event's keys under each name. */
  NAMED_EVENTS
}
