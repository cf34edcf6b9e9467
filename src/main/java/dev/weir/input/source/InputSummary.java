package dev.weir.input.source;

import java.util.List;
import java.util.OptionalLong;

/**
 * What a pass over the input found before any request.
 *
 * @param total the number of entries, unknown if a pipe is among the inputs
 * @param keepNames every key under {@code keep}, in the order first seen
 * @param fingerprint of the arguments and the files' bytes; with a pipe it never repeats
 */
public record InputSummary(OptionalLong total, List<String> keepNames, String fingerprint) {}
