package dev.weir.app;

import dev.weir.output.terminal.Terminal;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * The standard streams of one command. It closes none of them.
 *
 * @param in what the input named {@code -} reads
 * @param out where results go if the settings name no output
 * @param err for notices, and for failures if the settings name no file for them
 */
public record Console(InputStream in, OutputStream out, Terminal err) {}
