/** The uses of a service that runs elsewhere: send, tail, status, cancel and forget. */
@NullMarked
package dev.weir.app.client;

import org.jspecify.annotations.NullMarked;
