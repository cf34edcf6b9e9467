package dev.weir.recipe.value;

import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import java.util.Arrays;
import java.util.Locale;

/** Reads the key {@code locale}. */
public final class Locales {
  private Locales() {}

  /** Throws a {@link Fault} at the place unless the tag names a language. */
  public static Locale of(String tag, String place) {
    Locale locale = Locale.forLanguageTag(tag.replace('_', '-'));
    if (!Arrays.asList(Locale.getISOLanguages()).contains(locale.getLanguage())) {
      throw Fault.invalid(
          place,
          "'%s' is not a locale; write a language tag such as en, de or pt-BR"
              .formatted(UserObject.shorten(tag)));
    }
    return locale;
  }
}
