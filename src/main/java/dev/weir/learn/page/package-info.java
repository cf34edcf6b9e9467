/** The pages to learn from, on which the engine itself tries each query. */
@NullMarked
package dev.weir.learn.page;

import org.jspecify.annotations.NullMarked;
