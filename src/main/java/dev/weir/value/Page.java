package dev.weir.value;

import dev.weir.url.Url;
import org.jspecify.annotations.Nullable;

/**
 * A loaded page, apart from its bytes.
 *
 * @param link how it was asked for, before any redirect
 * @param finalUrl where it was found: {@code $url}, and the base of its links
 */
public record Page(Link link, Url finalUrl, @Nullable String contentType) {}
