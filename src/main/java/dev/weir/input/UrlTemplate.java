package dev.weir.input;

import dev.weir.url.Percent;
import dev.weir.url.Url;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL with {@code {name}} places, whose values stay text: they are percent-encoded, unless one is
 * the whole URL.
 */
public final class UrlTemplate {
  /** Braces around quotes are JSON in a query string, not a place. */
  private static final Pattern PLACE = Pattern.compile("\\{([^{}\"]+)}");

  private static final Pattern URL = Pattern.compile("(?i)https?:|file:|[a-z][a-z0-9+.-]*://");

  private final List<String> literals = new ArrayList<>();
  private final List<String> names = new ArrayList<>();

  public UrlTemplate(String text) {
    Matcher place = PLACE.matcher(text);
    int from = 0;
    while (place.find()) {
      literals.add(text.substring(from, place.start()));
      names.add(place.group(1).strip());
      from = place.end();
    }
    literals.add(text.substring(from));
  }

  public static boolean startsAsUrl(String text) {
    return URL.matcher(text).lookingAt();
  }

  /** Whether it is only one place, such as {@code {link}}. */
  public static boolean isOnePlace(String text) {
    return PLACE.matcher(text).matches();
  }

  public List<String> names() {
    return names;
  }

  /**
   * The URL; or, where the values would silently name some other page (all are empty, or one in the
   * path is empty or a dot segment), the empty string, which the engine answers as a failure.
   */
  public String fill(Function<String, String> values) {
    if (literals.equals(List.of("", ""))) {
      // Such a column has often been scraped, so it may not name a file of this machine.
      String whole = values.apply(names.get(0)).strip();
      Url url = Url.parse(whole);
      return url != null && url.isFile() ? "" : whole;
    }
    StringBuilder url = new StringBuilder(literals.get(0));
    boolean filled = names.isEmpty();
    for (int i = 0; i < names.size(); i++) {
      String value = values.apply(names.get(i));
      if ((value.isEmpty() || value.equals(".") || value.equals("..")) && url.indexOf("?") < 0) {
        return "";
      }
      filled |= !value.isEmpty();
      url.append(Percent.encode(value)).append(literals.get(i + 1));
    }
    return filled ? url.toString() : "";
  }
}
