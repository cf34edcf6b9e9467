/** The requests of a rendered page, and which of them could change its answer. */
@NullMarked
package dev.weir.page.browser.traffic;

import org.jspecify.annotations.NullMarked;
