package dev.weir.fetch.http;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cookie's SameSite attribute, which says whether other sites' pages may send it. */
public enum SameSite {
  /** Browsers treat it much as {@link #LAX}. */
  UNSET(0, ""),
  STRICT(1, "Strict"),
  LAX(2, "Lax"),
  NONE(3, "None");

  /** Stored with the cookie. */
  final int code;

  private final String attribute;

  SameSite(int code, String attribute) {
    this.code = code;
    this.attribute = attribute;
  }

  /** As in a browser, an unknown value is as good as none. */
  public static SameSite of(@Nullable String attribute) {
    for (SameSite each : values()) {
      if (each.attribute.equalsIgnoreCase(attribute)) {
        return each;
      }
    }
    return UNSET;
  }

  static SameSite ofCode(int code) {
    return Stream.of(values()).filter(each -> each.code == code).findFirst().orElseThrow();
  }

  /** As it is written in a Set-Cookie line. */
  public String attribute() {
    return attribute;
  }
}
