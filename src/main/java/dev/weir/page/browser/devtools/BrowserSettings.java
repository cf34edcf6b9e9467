package dev.weir.page.browser.devtools;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How an instance renders.
 *
 * @param program null to look for one
 * @param pages how many may be open at once
 * @param timeout for one page in the browser, unless its request or its site has another
 */
public record BrowserSettings(
    @Nullable Path program, int pages, boolean sandbox, Duration timeout) {
  /** A page uses about a core while it loads, and waits for the network as long again. */
  public static int usualPages() {
    return Math.min(16, 2 * Runtime.getRuntime().availableProcessors());
  }
}
