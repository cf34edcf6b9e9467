/** The groups of options that several commands share. */
@NullMarked
package dev.weir.cli.options;

import org.jspecify.annotations.NullMarked;
