package dev.weir.url;

import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code Refresh} header or meta tag, such as {@code 0; url=new/}.
 *
 * @param link empty if the page reloads itself
 */
public record Refresh(double seconds, String link) {
  /** After a longer wait, the page is meant to be read. */
  private static final int LONGEST_SECONDS = 5;

  private static final Pattern VALUE =
      Pattern.compile(
          "(?is)\\s*+(?=[\\d.])(\\d*+)[\\d.]*+(?:(?=[;,\\s])\\s*+[;,]?\\s*+(?:url\\s*+=\\s*+)?(?:'([^']*+).*|\"([^\"]*+).*|(.*)))?");

  /** Null for a value that browsers ignore. */
  public static @Nullable Refresh parse(String value) {
    Matcher parts = VALUE.matcher(value);
    if (!parts.matches()) {
      return null;
    }
    String link =
        Stream.of(2, 3, 4).map(parts::group).filter(Objects::nonNull).findFirst().orElse("");
    return new Refresh(Double.parseDouble("0" + parts.group(1)), link.strip());
  }

  /** Where it redirects a page to; null if it is slow, reloads the page, or leaves HTTP. */
  public @Nullable Url target(Url page, Function<String, @Nullable Url> resolver) {
    Url target = seconds > LONGEST_SECONDS || link.isEmpty() ? null : resolver.apply(link);
    return target == null || target.withoutFragment().equals(page.withoutFragment())
        ? null
        : target;
  }
}
