/** Sends, follows and steers the jobs of a service, for the commands and the HTTP API alike. */
@NullMarked
package dev.weir.app.jobs;

import org.jspecify.annotations.NullMarked;
