/**
 * Stores responses, on disk or in memory, and says which requests each one may answer. The
 * interceptor {@code Caching} uses it.
 */
@NullMarked
package dev.weir.page.cache;

import org.jspecify.annotations.NullMarked;
