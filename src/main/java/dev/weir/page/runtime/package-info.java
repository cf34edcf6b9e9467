/** What page loads and steps have in common: settings, threads, metrics and the crash guard. */
@NullMarked
package dev.weir.page.runtime;

import org.jspecify.annotations.NullMarked;
