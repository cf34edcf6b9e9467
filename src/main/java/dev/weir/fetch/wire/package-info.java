/** Open connections, and the two versions of HTTP on them. */
@NullMarked
package dev.weir.fetch.wire;

import org.jspecify.annotations.NullMarked;
