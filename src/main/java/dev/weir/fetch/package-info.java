/** The ways in which a request can fail. The subpackages make the requests. */
@NullMarked
package dev.weir.fetch;

import org.jspecify.annotations.NullMarked;
