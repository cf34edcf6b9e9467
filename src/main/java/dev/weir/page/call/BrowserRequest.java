package dev.weir.page.call;

import dev.weir.recipe.value.Link;
import java.util.Map;

/**
 * What sets a request of a rendered page apart from the page's own.
 *
 * @param link what the browser asks for
 * @param headers the browser's, which go to any origin
 * @param mayTrust false if it must pass the address guard, whatever the user has named
 * @param onSent runs once the request has had its turn
 */
public record BrowserRequest(
    Link link, Map<String, String> headers, boolean mayTrust, Runnable onSent) {}
