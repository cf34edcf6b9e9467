package dev.weir.learn.pick;

/**
 * What a click has made of a query.
 *
 * @param field the one that it has added, changed or met
 * @param note a sentence for the user, or empty
 */
public record Picked(FieldLayout layout, String field, String note) {}
