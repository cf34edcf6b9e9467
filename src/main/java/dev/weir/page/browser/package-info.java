/** Loads a page in Chromium, which has no network and gets every response from its caller. */
@NullMarked
package dev.weir.page.browser;

import org.jspecify.annotations.NullMarked;
