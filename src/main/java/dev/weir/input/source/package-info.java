/** Turns the files, URLs and ranges that a user names into events. */
@NullMarked
package dev.weir.input.source;

import org.jspecify.annotations.NullMarked;
