/**
 * What all inputs share: an {@link Entry} is one event with its place in a file. {@code source}
 * opens what the user names, and {@code format} parses it.
 */
@NullMarked
package dev.weir.input;

import org.jspecify.annotations.NullMarked;
