/** Writes HTML as CommonMark, with the tables of GitHub. */
@NullMarked
package dev.weir.value.markdown;

import org.jspecify.annotations.NullMarked;
