package dev.weir.output.database;

/**
 * The command that fills a table. Its stored position means nothing to any other.
 *
 * @param tail true for {@code tail}, and false for {@code run}
 * @param source what a tail reads, in words for the user; or the random id of a run
 */
public record TableOwner(boolean tail, String source) {}
