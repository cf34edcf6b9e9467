/** Measures a page's elements, so that they can be compared by their structure and content. */
@NullMarked
package dev.weir.learn.outline;

import org.jspecify.annotations.NullMarked;
