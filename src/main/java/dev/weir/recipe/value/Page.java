package dev.weir.recipe.value;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.url.Url;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A loaded page, apart from its bytes.
 *
 * @param link how it was asked for, before any redirect
 * @param finalUrl where it was found: {@code $url}, and the base of its links
 * @param headers gives the values of the response's header with a name
 * @param file set if its query has {@code as: file}; keeps the downloaded body, and describes it
 * @param loaded set if the bytes are a browser's DOM; the responses that the page has got, for
 *     {@code response}
 */
public record Page(
    Link link,
    Url finalUrl,
    @Nullable String contentType,
    int status,
    Function<String, List<String>> headers,
    @Nullable Supplier<JsonNode> file,
    @Nullable List<Loaded> loaded) {

  /** The body of a request that a rendered page has made. */
  @SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
  public record Loaded(Url url, @Nullable String contentType, byte[] body) {}

  /** A page that came with a 200 and no other header. */
  public Page(Link link, Url finalUrl, @Nullable String contentType) {
    this(link, finalUrl, contentType, 200, name -> List.of(), null, null);
  }

  /** The same page, under other spellings of its URLs. */
  public Page at(Link asked, Url found) {
    return new Page(asked, found, contentType, status, headers, file, loaded);
  }

  public Page typed(@Nullable String type) {
    return new Page(link, finalUrl, type, status, headers, file, loaded);
  }

  public Page savedAs(Supplier<JsonNode> saved) {
    return new Page(link, finalUrl, contentType, status, headers, saved, loaded);
  }
}
