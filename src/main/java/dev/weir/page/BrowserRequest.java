package dev.weir.page;

import dev.weir.fetch.net.Proxies;
import java.util.Map;

/**
 * What sets a request of a rendered page apart from a page's own.
 *
 * @param isPage it replaces the page, and so obeys robots.txt, the delay and {@code loggedIn}
 * @param headers the browser's, which go to any origin
 * @param mayTrust false if it must pass the address guard, whatever the user has named
 * @param proxies the page's, for a host that has none of its own
 */
record BrowserRequest(
    boolean isPage,
    Map<String, String> headers,
    boolean mayTrust,
    Runnable onSent,
    Proxies proxies) {}
