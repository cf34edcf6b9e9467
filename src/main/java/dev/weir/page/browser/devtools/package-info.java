/** Starts Chromium, and drives its tabs over the DevTools protocol. */
@NullMarked
package dev.weir.page.browser.devtools;

import org.jspecify.annotations.NullMarked;
