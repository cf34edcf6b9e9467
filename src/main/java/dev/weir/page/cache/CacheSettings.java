package dev.weir.page.cache;

import java.nio.file.Path;
import java.time.Duration;

/**
 * What the cache's options say.
 *
 * @param maxBytes the size at which the responses that were used longest ago are deleted
 * @param freshFor how old a response may be that is used without asking; zero to ask each time
 * @param offline no request is made, and nothing is written
 * @param keyFile holds the key of the {@link Fingerprints}
 */
public record CacheSettings(
    Path folder, long maxBytes, Duration freshFor, boolean offline, Path keyFile) {}
