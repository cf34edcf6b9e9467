/** The process's own concerns: its log, signals, exit codes and temporary folders. */
@NullMarked
package dev.weir.cli.process;

import org.jspecify.annotations.NullMarked;
