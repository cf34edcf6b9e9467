package dev.weir.event;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Why an event or a page gave no answer. */
public enum Reason {
  INVALID_EVENT,
  BLOCKED_ADDRESS,
  ROBOTS,
  DNS,
  CONNECT,
  TLS,
  TIMEOUT,
  HTTP_STATUS,
  TOO_MANY_REDIRECTS,
  BAD_RESPONSE,
  TOO_LARGE,
  BAD_DOCUMENT,
  EXTRACT_ERROR,
  CHECK_FAILED,
  CHALLENGE,
  LOGIN_FAILED,
  STEP_ERROR,
  PAGE_LIMIT,
  CANCELLED,
  EXPIRED,
  NOT_CACHED,
  RENDER_ERROR;

  /** The name that records use. */
  public String json() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The reason that users spell so. Any other text throws a {@link Fault}. */
  public static Reason of(String json, String place) {
    List<String> names = Stream.of(values()).map(Reason::json).toList();
    if (!names.contains(json)) {
      throw Fault.invalid(place, "is no reason of a failure; " + UserObject.remedy(json, names));
    }
    return values()[names.indexOf(json)];
  }
}
