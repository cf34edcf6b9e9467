/** Writes results as rows of a SQLite or PostgreSQL table, together with the reader's position. */
@NullMarked
package dev.weir.output.database;

import org.jspecify.annotations.NullMarked;
