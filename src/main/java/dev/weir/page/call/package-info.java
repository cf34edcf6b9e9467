/**
 * What goes down a chain of interceptors ({@link Call}) and what comes back ({@link Fetched}), with
 * the secrets that a call may carry.
 */
@NullMarked
package dev.weir.page.call;

import org.jspecify.annotations.NullMarked;
