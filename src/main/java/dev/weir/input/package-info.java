/** Turns arguments and files, as people save them, into events and recipes. */
@NullMarked
package dev.weir.input;

import org.jspecify.annotations.NullMarked;
