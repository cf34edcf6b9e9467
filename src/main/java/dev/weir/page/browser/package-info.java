/**
 * Renders a page in Chromium, which has no network and gets every response from Weir. {@link
 * PageRun} does the actions, waits until the page is ready, and checks that it is complete.
 */
@NullMarked
package dev.weir.page.browser;

import org.jspecify.annotations.NullMarked;
