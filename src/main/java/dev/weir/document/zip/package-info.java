/** ZIP files, with limits on what they unpack to. */
@NullMarked
package dev.weir.document.zip;

import org.jspecify.annotations.NullMarked;
