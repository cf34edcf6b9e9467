package dev.weir.cli.options;

/** A size in bytes, as an option gives it. */
public record Size(long bytes) {}
