/** The plug-in interface for Java steps, and how steps are found. */
@NullMarked
package dev.weir.step;

import org.jspecify.annotations.NullMarked;
