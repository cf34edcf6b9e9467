/** The connection to a service that runs elsewhere, and the commands that read its answers. */
@NullMarked
package dev.weir.app.client;

import org.jspecify.annotations.NullMarked;
