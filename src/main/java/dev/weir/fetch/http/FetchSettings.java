package dev.weir.fetch.http;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What holds for all requests of an instance.
 *
 * @param maxBody the decoded size of a document that is loaded whole
 * @param allowNetworks CIDR ranges or single addresses that the address guard lets pass
 * @param proxy as curl spells it; empty for none, and null to leave that to the environment
 * @param environment the variables of the process
 * @param scratch a folder of this instance's own, for bodies that do not fit in memory
 */
public record FetchSettings(
    Duration timeout,
    long maxBody,
    FetchLimits limits,
    String userAgent,
    List<String> allowNetworks,
    @Nullable String proxy,
    Map<String, String> environment,
    @Nullable Path cacert,
    Path scratch) {

  /** Leaves out the proxy and the environment, which may hold a password. */
  @Override
  public String toString() {
    return "timeout " + timeout + ", maxBody " + maxBody + ", " + limits;
  }
}
