/**
 * The interceptors that a request passes, one policy each. The one for logins has its own package.
 */
@NullMarked
package dev.weir.page.chain;

import org.jspecify.annotations.NullMarked;
