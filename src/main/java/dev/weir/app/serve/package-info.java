/** The use that scrapes until it is stopped, with its health checks and metrics. */
@NullMarked
package dev.weir.app.serve;

import org.jspecify.annotations.NullMarked;
