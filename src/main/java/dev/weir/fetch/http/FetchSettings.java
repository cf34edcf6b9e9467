package dev.weir.fetch.http;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What holds for all requests of an instance.
 *
 * @param maxBody the decoded size of a document that is loaded whole
 * @param allowNetworks CIDR ranges or single addresses that the address guard lets pass
 * @param trustProxy whether a proxy may be given names that the address guard could not check
 * @param scratch a folder of this instance's own, for bodies that do not fit in memory
 */
public record FetchSettings(
    Duration timeout,
    long maxBody,
    FileHandleLimits limits,
    String userAgent,
    List<String> allowNetworks,
    boolean trustProxy,
    @Nullable Path cacert,
    Path scratch) {}
