/** Finds the main content of an HTML page, and copies it without the menus and banners. */
@NullMarked
package dev.weir.document.content;

import org.jspecify.annotations.NullMarked;
