/** The rules of robots.txt, by RFC 9309. */
@NullMarked
package dev.weir.robots;

import org.jspecify.annotations.NullMarked;
