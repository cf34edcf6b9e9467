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
    Path folder,
    long maxBytes,
    Duration freshFor,
    boolean offline,
    Path keyFile,
    LastGood lastGood) {

  /** What is done about each page's {@link LastGoodCopy}. */
  public enum LastGood {
    /** A replaced response becomes that copy if the query finds more in it than in the new one. */
    KEEP_IF_BETTER,
    /** Any replaced response becomes that copy, since the caller has judged it already. */
    KEEP,
    /** A replaced response becomes that copy if there is none, since no query can judge it. */
    KEEP_IF_FIRST,
    /** That copy is given in place of the latest response. Only for an offline cache. */
    READ
  }

  public CacheSettings(
      Path folder, long maxBytes, Duration freshFor, boolean offline, Path keyFile) {
    this(folder, maxBytes, freshFor, offline, keyFile, LastGood.KEEP_IF_BETTER);
  }

  public CacheSettings with(LastGood use, boolean onlyStored) {
    return new CacheSettings(folder, maxBytes, freshFor, offline || onlyStored, keyFile, use);
  }
}
