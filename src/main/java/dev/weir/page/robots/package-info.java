/** The rules of robots.txt, by RFC 9309. */
@NullMarked
package dev.weir.page.robots;

import org.jspecify.annotations.NullMarked;
