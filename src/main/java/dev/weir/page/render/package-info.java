/** Takes a page through the browser, and sends the browser's requests down the chain. */
@NullMarked
package dev.weir.page.render;

import org.jspecify.annotations.NullMarked;
