/** Holds a response's body in memory or on disk, and undoes its compression. */
@NullMarked
package dev.weir.fetch.body;

import org.jspecify.annotations.NullMarked;
