/**
 * The HTTP API. It reads requests, calls {@code app.jobs} and writes responses, and keeps no state.
 */
@NullMarked
package dev.weir.web;

import org.jspecify.annotations.NullMarked;
