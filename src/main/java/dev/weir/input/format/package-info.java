/** Reads the entries of one file: URL lists, JSON, YAML or CSV. */
@NullMarked
package dev.weir.input.format;

import org.jspecify.annotations.NullMarked;
