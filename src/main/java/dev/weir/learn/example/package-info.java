/** Learns the queries that give the values which a user has named. */
@NullMarked
package dev.weir.learn.example;

import org.jspecify.annotations.NullMarked;
