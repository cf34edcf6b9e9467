package dev.weir.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.url.Url;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The patterns of {@code only} and {@code except}, in which {@code *} is any text. An empty {@code
 * only} admits all.
 */
public record LinkFilter(List<String> only, List<String> except) {
  static final LinkFilter NONE = new LinkFilter(List.of(), List.of());

  private static final Pattern HOST = Pattern.compile("[^/]*://[^/]*+(?=/)");

  static List<String> patterns(KeyValue value) {
    JsonNode json = value.json();
    List<JsonNode> patterns = json.isArray() ? json.valueStream().toList() : List.of(json);
    value.require(!patterns.isEmpty(), "is empty; give a pattern or remove it");
    for (JsonNode pattern : patterns) {
      value.require(
          pattern.isTextual()
              && pattern.asText().matches("(?is)([/*]|[a-z][a-z*\\d+.-]*:|[a-z]+\\*).*"),
          "takes patterns that start with /, * or a scheme, such as /docs/*, \"*.pdf\" or https://example.org/*");
    }
    return patterns.stream()
        .map(pattern -> KeyValue.bounded(pattern.asText(), value.place()))
        .toList();
  }

  public boolean isNone() {
    return only.isEmpty() && except.isEmpty();
  }

  /** For a link that is no HTTP URL, {@code url} is null and its text counts. */
  public boolean admits(@Nullable Url url, String text) {
    Predicate<String> fits =
        pattern -> url == null ? matches(pattern, text.strip()) : matches(pattern, url);
    return (only.isEmpty() || (url != null && only.stream().anyMatch(fits)))
        && except.stream().noneMatch(fits);
  }

  /** Whether a pattern for whole URLs asks for this one, which lets {@code next} leave its host. */
  boolean invites(Url url) {
    return only.stream().anyMatch(pattern -> !pattern.startsWith("/") && matches(pattern, url));
  }

  /** A pattern may be written with percent escapes or without. */
  private static boolean matches(String pattern, Url url) {
    HttpUrl http = url.http();
    String whole = url.withoutFragment().shown();
    String encoded =
        http.encodedPath() + (http.encodedQuery() == null ? "" : "?" + http.encodedQuery());
    String decoded =
        "/"
            + String.join("/", http.pathSegments())
            + (http.query() == null ? "" : "?" + http.query());
    // A star in the host must not run on into the path, where any site can spell the rest.
    Matcher host = HOST.matcher(pattern);
    if (host.lookingAt()
        && !matches(host.group(), whole.substring(0, whole.length() - encoded.length()))) {
      return false;
    }
    String start =
        pattern.startsWith("/") ? "" : whole.substring(0, whole.length() - encoded.length());
    return matches(pattern, start + encoded)
        || (!decoded.equals(encoded) && matches(pattern, start + decoded));
  }

  /** Taking each piece at its first place never needs a second try, so the time stays linear. */
  private static boolean matches(String pattern, String text) {
    String[] pieces = pattern.split("\\*", -1);
    if (pieces.length == 1 || !text.startsWith(pieces[0])) {
      return text.equals(pattern);
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1 && at >= 0; i++) {
      int found = text.indexOf(pieces[i], at);
      at = found < 0 ? -1 : found + pieces[i].length();
    }
    String last = pieces[pieces.length - 1];
    return at >= 0 && text.length() - last.length() >= at && text.endsWith(last);
  }
}
