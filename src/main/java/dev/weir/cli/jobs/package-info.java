/** The commands that show a service's jobs, and steer them. */
@NullMarked
package dev.weir.cli.jobs;

import org.jspecify.annotations.NullMarked;
