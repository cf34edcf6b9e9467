/**
 * Learns and repairs recipes: reads the user's files, loads the pages as a try does, and proposes a
 * recipe. It prints nothing.
 */
@NullMarked
package dev.weir.app.learn;

import org.jspecify.annotations.NullMarked;
