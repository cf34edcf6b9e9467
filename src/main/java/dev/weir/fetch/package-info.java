/** Turns one request into one response or failure, behind the address guard. */
@NullMarked
package dev.weir.fetch;

import org.jspecify.annotations.NullMarked;
