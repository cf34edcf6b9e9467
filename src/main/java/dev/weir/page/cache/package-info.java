/** Keeps responses on disk as WARC files, and says which requests each one may answer. */
@NullMarked
package dev.weir.page.cache;

import org.jspecify.annotations.NullMarked;
