/**
 * Takes one page from its first request to its records. {@link PageLoader} lists the chains that a
 * request passes, and {@link PageLoad} owns a page until it ends.
 */
@NullMarked
package dev.weir.page;

import org.jspecify.annotations.NullMarked;
