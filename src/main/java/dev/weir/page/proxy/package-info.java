/** Chooses each request's proxy, and lets the proxies that fail rest. */
@NullMarked
package dev.weir.page.proxy;

import org.jspecify.annotations.NullMarked;
