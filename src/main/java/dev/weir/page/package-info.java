/** Takes one page from its first request to its records. Start with {@link PageLoad}. */
@NullMarked
package dev.weir.page;

import org.jspecify.annotations.NullMarked;
