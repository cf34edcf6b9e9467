/**
 * What Weir can be asked to do, apart from how it is asked. Each use takes settings, returns values
 * and throws typed errors: an {@code InputException}, a {@code Fault} or a {@code SetupException}
 * for what the user must change, and a {@link ClusterException}, an {@code OutputException} or a
 * {@code DatabaseException} for what has broken. A use writes only to the {@link Console} that it
 * is given, and leaves signals and exit codes to its caller, so one process may run several at
 * once.
 */
@NullMarked
package dev.weir.app;

import org.jspecify.annotations.NullMarked;
