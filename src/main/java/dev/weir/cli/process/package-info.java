/** The process's own concerns: its log, signals and exit codes. */
@NullMarked
package dev.weir.cli.process;

import org.jspecify.annotations.NullMarked;
