/** Decides what follows a failure: a retry, a probe of the host, a wait, or the end of the page. */
@NullMarked
package dev.weir.page.retry;

import org.jspecify.annotations.NullMarked;
