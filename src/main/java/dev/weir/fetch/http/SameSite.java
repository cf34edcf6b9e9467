package dev.weir.fetch.http;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cookie's SameSite attribute, which says whether other sites' pages may send it. A cookie is
 * stored with the constant's ordinal, so the order must not change.
 */
public enum SameSite {
  /** Browsers treat it much as {@link #LAX}. */
  UNSET,
  STRICT,
  LAX,
  NONE;

  /** As in a browser, an unknown value is as good as none. */
  public static SameSite of(@Nullable String attribute) {
    return Stream.of(values())
        .filter(each -> each.name().equalsIgnoreCase(attribute))
        .findFirst()
        .orElse(UNSET);
  }

  /** As it is written in a Set-Cookie line, which leaves out {@link #UNSET}. */
  public String attribute() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }
}
